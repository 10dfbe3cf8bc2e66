"""Which recording each audio file is of."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from saidwhen.app.archive.report import IndexReport
from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.errors import ConflictError
from saidwhen.indexer.files import names
from saidwhen.indexer.files.finding import File, Found, Skipped

UNMATCHED = "it lies among transcripts, but none of its name was read. To transcribe it, name it or give --recognizers"


class AudioSource(NamedTuple):
    path: Path
    recording: str
    has_transcript: bool
    """Whether the user gave one with it. The audio then never takes its place."""


def match_audio(
    found: Found, transcripts: Mapping[str, str], recording: str | None, listens_to_all: bool
) -> tuple[list[AudioSource], IndexReport]:
    """`transcripts` has a file of each recording that was just read, and `recording` is the id that the user gave."""
    report, claims, stray = IndexReport(), defaultdict(list), set(found.media_among_transcripts)
    for path in dict.fromkeys([*found.media, *found.media_among_transcripts]):
        ids = [recording] if recording else [path.stem, names.parse(path.name).recording, path.name]
        id = next((it for it in ids if it in transcripts), ids[0])
        if id in transcripts or path not in stray or listens_to_all:
            claims[id].append(path)
        else:
            report.skipped.append(Skipped(str(path), UNMATCHED))
    for id, paths in claims.items():
        if id in transcripts:
            paths.sort(key=lambda path: -_shared_folders(path, transcripts[id]))
            report.skipped += [Skipped(str(it), f"{id} takes {paths[0]}") for it in paths[1:]]
        else:
            cause = f"has the same name as {paths[0]}, and the name is the recording's id. Rename one"
            report.failures += [ConflictError(f"{it}: {cause}") for it in paths if not it.samefile(paths[0])]
    return [AudioSource(paths[0], id, id in transcripts) for id, paths in claims.items()], report


def waiting_place(folder: Path, recording: str, audio: Path | None = None) -> Path:
    """Where the transcripts of a recording's audio wait until they are stored."""
    names = [recording.encode(errors="replace"), *([bytes(audio.resolve())] if audio else [])]
    return folder.joinpath(*(short_digest(name) for name in names))


def info_beside(audio: Path) -> list[File]:
    return [File(str(it), it) for it in map(audio.with_name, names.info_files_of(audio.name)) if it.is_file()]


def _shared_folders(audio: Path, transcript: str) -> int:
    return len(set(audio.absolute().parents) & set(Path(transcript).absolute().parents))
