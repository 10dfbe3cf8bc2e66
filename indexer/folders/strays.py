"""Plain text that is out of place among a recognizer's files, judged by paths alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import TypeVar

from indexer.folders import names

AnyPath = TypeVar("AnyPath", bound=PurePath)

_PLAIN = frozenset({"txt", "text"})


def stray_texts(paths: Iterable[AnyPath]) -> dict[AnyPath, AnyPath]:
    """Each such text, with one of the recognizer's files beside it. `paths` are transcripts and media.

    A recognizer writes one format for all its recordings. Text without it is still a recording if a file elsewhere has
    its stem, if it is numbered like the others, or if such texts are most of the folder.
    """
    folders: dict[PurePath, dict[AnyPath, str]] = defaultdict(dict)
    for path in paths:
        folders[path.parent][path] = names.parse(path.name).recording
    uses = Counter(stem for stems in folders.values() for stem in stems.values())
    strays: dict[AnyPath, AnyPath] = {}
    for stems in folders.values():
        written = [path for path in stems if _is_timed(path.name)]
        recordings = {stems[path] for path in written}
        by_format = defaultdict(set)
        for path in written:
            by_format[names.extension(path.name)].add(stems[path])
        example = next(
            (path for path in written if len(by_format[names.extension(path.name)]) == len(recordings)), None
        )
        texts = [path for path in stems if names.extension(path.name) in _PLAIN and not names.is_notes(path.name)]
        texts = [path for path in texts if stems[path] not in recordings]
        if example and len(texts) <= len(recordings):
            patterns = set(map(_pattern, recordings))
            strays |= {it: example for it in texts if uses[stems[it]] == 1 and _pattern(stems[it]) not in patterns}
    return strays


def _is_timed(file_name: str) -> bool:
    return names.extension(file_name) in names.TRANSCRIPTS - _PLAIN and not file_name.lower().endswith(".info.json")


def _pattern(stem: str) -> str:
    return re.sub(r"[0-9]+", "0", stem.casefold())
