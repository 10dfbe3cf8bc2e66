"""What users have said of hits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from saidwhen.indexer.languages.spelling import normalize
from saidwhen.search.marks.ids import HitId, SpellingId, to_id


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"


class Mark(NamedTuple):
    subject: HitId | SpellingId
    heard: str
    """How it was written when it was marked."""
    verdict: Verdict

    @property
    def id(self) -> str:
        return to_id(*self.subject)


Marks = Mapping[str, Sequence[Mark]]
"""By `term_key`."""

NO_MARKS: Marks = {}


def term_key(term: str) -> str:
    return " ".join(normalize(term).split())


def by_term(marks: Iterable[Mark]) -> Marks:
    grouped = defaultdict(list)
    for mark in marks:
        grouped[term_key(mark.subject.term)].append(mark)
    return dict(grouped)
