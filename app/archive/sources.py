"""What can be given to be indexed, and the choices that go with it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypedDict

import orjson

from saidwhen.app.archive.preparing import IndexOptions
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.finding import File, Found, find
from saidwhen.indexer.files.text import check_encoding
from saidwhen.indexer.formats import native
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.model.transcript import Kind, Transcript

Indexable = str | PathLike[str] | File | Transcript
"""The path of a file or folder, a file's name and bytes, or a transcript."""


class IndexChoices(TypedDict, total=False):
    recording: str | None
    """The id for what is given in memory, unless that names its own."""
    language: str | None
    encoding: str | None
    selection: Selection | str | None
    unit: Unit | str | None
    kind: Mapping[str, Kind | str]
    """By recognizer, for those that don't write words."""
    replace: bool


class IndexPlan(NamedTuple):
    found: Found
    """What is on disk."""
    in_memory: list[File]
    choices: IndexChoices


def plan(sources: Sequence[Indexable], exclude: Sequence[str], choices: IndexChoices) -> IndexPlan:
    """All that can be checked with no database. Transcripts become a file, so that they are read like any other."""
    options = IndexOptions().overridden(choices)
    language, recording = get_language(options.language).code if options.language else None, options.recording
    if options.encoding is not None:
        check_encoding(options.encoding)
    paths = [Path(it) for it in sources if not isinstance(it, File | Transcript)]
    files = [it for it in sources if isinstance(it, File)]
    if transcripts := [it for it in sources if isinstance(it, Transcript)]:
        if recording is None and not all(it.recording for it in transcripts):
            raise InputError("A transcript needs a `recording`: the id to store it under.")
        files.append(
            File("<transcripts>", orjson.dumps(native.to_json(transcripts), option=orjson.OPT_SERIALIZE_NUMPY))
        )
    found = find(paths, [exclude] if isinstance(exclude, str) else exclude)
    if recording is not None and (len(found.groups) + bool(files) > 1 or found.media):
        raise InputError("`recording` names one recording's transcripts. The files give their own ids to several.")
    if found.media and language not in (None, "en"):
        raise InputError(f"{found.media[0]}: only English audio can be transcribed. Index a transcript of it instead.")
    return IndexPlan(found, files, choices)
