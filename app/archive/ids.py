"""Recordings' ids, as users write them in a table."""

from collections.abc import Collection

from rapidfuzz import fuzz, process

from saidwhen.app.archive.preparing import MAX_NAME_CHARACTERS
from saidwhen.indexer.errors import quoted
from saidwhen.indexer.files.names import is_media, is_transcript, parse
from saidwhen.search.names import Spellings


class TypedIds:
    """An id may differ in letter case or spacing, or be its file's name, so long as that leaves no doubt."""

    def __init__(self, ids: Collection[str]) -> None:
        self._ids, self._spellings = ids, Spellings(ids)

    def find(self, typed: str) -> str | None:
        if (id := self._spellings[typed]) in self._ids:
            return id
        id = self._spellings[parse(typed).recording] if is_media(typed) or is_transcript(typed) else id
        return id if id in self._ids else None

    def absence(self, typed: str) -> str:
        nearest = process.extractOne(typed[:MAX_NAME_CHARACTERS], list(self._ids), scorer=fuzz.ratio, score_cutoff=70)
        return f"there is no recording {quoted(typed)}" + (f" (the nearest is {quoted(nearest[0])})" if nearest else "")
