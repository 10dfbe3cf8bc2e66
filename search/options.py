"""The choices behind a search."""

from dataclasses import dataclass
from enum import StrEnum


class Ranking(StrEnum):
    MODEL = "model"
    DISTANCE = "distance"


@dataclass(frozen=True)
class SearchOptions:
    ranking: Ranking = Ranking.MODEL
    weaker: bool = False
    """Also list candidates that are not accepted."""
    needed: int | None = None
    """How many of the best hits will be read, if not all. The search may stop once it has them."""
