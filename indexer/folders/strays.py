"""Plain text that is out of place among a recognizer's files, judged by paths and sizes alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import TypeVar

from saidwhen.indexer.folders import names

AnyPath = TypeVar("AnyPath", bound=PurePath)

_PLAIN = frozenset({"txt", "text"})
# A transcript that is skipped does more harm than a note that is indexed.
LEAST_TIMED_PER_TEXT = 3
MOST_STRAY_BYTES = 1000


def stray_texts(paths: Iterable[AnyPath], size: Callable[[AnyPath], int]) -> dict[AnyPath, str]:
    """Each such text, with the reason. `paths` are transcripts and media.

    A recognizer writes one format for all its recordings. Text without it is still a recording if a file elsewhere has
    its stem, if it is numbered like the others, if it is long, or if such texts are not far outnumbered.
    """
    folders: dict[PurePath, dict[AnyPath, str]] = defaultdict(dict)
    for path in paths:
        folders[path.parent][path] = names.parse(path.name).recording
    uses = Counter(stem for stems in folders.values() for stem in stems.values())
    strays: dict[AnyPath, str] = {}
    for stems in folders.values():
        written = [path for path in stems if _is_timed(path.name)]
        recordings = {stems[path] for path in written}
        by_format = defaultdict(set)
        for path in written:
            by_format[names.extension(path.name)].add(stems[path])
        shared = [ending for ending, own in by_format.items() if own == recordings]
        texts = [path for path in stems if names.extension(path.name) in _PLAIN and not names.is_notes(path.name)]
        texts = [path for path in texts if stems[path] not in recordings]
        if shared and LEAST_TIMED_PER_TEXT * len(texts) <= len(recordings):
            patterns = set(map(_pattern, recordings))
            for text in texts:
                if uses[stems[text]] == 1 and _pattern(stems[text]) not in patterns and size(text) <= MOST_STRAY_BYTES:
                    strays[text] = f"plain text among a recognizer's .{min(shared)} files"
    return strays


def _is_timed(file_name: str) -> bool:
    return names.extension(file_name) in names.TRANSCRIPTS - _PLAIN and not file_name.lower().endswith(".info.json")


def _pattern(stem: str) -> str:
    return re.sub(r"[0-9]+", "0", stem.casefold())
