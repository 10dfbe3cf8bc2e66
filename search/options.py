"""The choices behind a search."""

from dataclasses import dataclass
from enum import StrEnum


class Ranking(StrEnum):
    DISTANCE = "distance"


@dataclass(frozen=True)
class SearchOptions:
    ranking: Ranking = Ranking.DISTANCE
    weaker: bool = False
    """Also list candidates that are not accepted."""
