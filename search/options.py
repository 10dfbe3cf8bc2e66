"""The choices behind a search. The command line imports this at start, so it imports nothing heavy."""

from dataclasses import dataclass
from enum import StrEnum

from saidwhen.indexer.errors import InputError

SCORE, TIME, SPEAKER = "score", "time", "speaker"
DEFAULT_PAGE_URL = "http://127.0.0.1:8000/"


class Ranking(StrEnum):
    MODEL = "model"
    DISTANCE = "distance"


@dataclass(frozen=True)
class SearchOptions:
    ranking: Ranking = Ranking.MODEL
    all: bool = False
    """Also list candidates that are not accepted."""
    forms: bool = True
    """Also find the term's inflections and compounds."""
    min_score: float | None = None
    """List the hits that score this or more, in place of the accepted ones."""
    offset: int = 0
    limit: int | None = None
    """The most hits to list. The search may stop once it has them."""
    explain: bool = False
    timeline: bool = False
    doubts: bool = False
    sort: str = SCORE
    """Or TIME, a field, or a field after a minus sign."""
    count_by: str | None = None
    """SPEAKER or a field."""
    page_url: str = DEFAULT_PAGE_URL
    """Where a hit's link leads if its recording has no URL."""

    def __post_init__(self) -> None:
        if self.ranking not in list(Ranking):
            raise InputError(f"The ranking is {' or '.join(Ranking)}, not {self.ranking!r}.")
        if min(self.offset, self.limit or 0) < 0:
            raise InputError("The offset and the limit can't be negative.")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise InputError(f"The least score is from 0 to 1, not {self.min_score}.")

    @property
    def lists_weaker(self) -> bool:
        return self.all or self.min_score is not None

    @property
    def needs_all(self) -> bool:
        """Whether even a first page needs every hit."""
        return self.timeline or self.count_by is not None or self.sort != SCORE

    @property
    def page(self) -> slice:
        return slice(self.offset, None if self.limit is None else self.offset + self.limit)


@dataclass(frozen=True)
class Filter:
    """Which hits are listed. It never changes a score."""

    recordings: frozenset[str] | None = None
    where: tuple[str, ...] = ()
    speakers: tuple[str, ...] | None = None


NO_FILTER = Filter()
