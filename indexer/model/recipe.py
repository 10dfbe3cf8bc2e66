"""The choices behind a recording's networks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from saidwhen.indexer.errors import InputError


class Unit(StrEnum):
    PHONEME = "phoneme"
    SYLLABLE = "syllable"
    WORD = "word"


UNITS = tuple(Unit)


class Selection(StrEnum):
    AUTO = "auto"
    NONE = "none"
    ARC = "arc"
    UNIT = "unit"
    BOTH = "both"


@dataclass(frozen=True)
class Thresholds:
    arc_share: float
    """The paper's N, for `arc` and `both`: the share of the words at each end of the OOV scores that may lose arcs."""
    unit_threshold: float
    """The paper's θ, for `unit` and `both`: an utterance whose scores are all under it is in syllables."""
    auto_unit_threshold: float
    """A word whose score is under it is in syllables."""
    auto_arc_threshold: float
    """A word whose score is under it loses its outvoted arcs and, if its neighbours' are too, its subwords."""


def check_thresholds(thresholds: Mapping[str, float]) -> None:
    known = [it.name for it in fields(Thresholds)]
    if not all(name in known and 0 <= value <= 1 for name, value in dict(thresholds).items()):
        raise InputError(f"The thresholds are {', '.join(known)}, each from 0 to 1.")


@dataclass(frozen=True)
class Recipe:
    """How a recording's networks are built. It is stored with the recording."""

    language: str = "en"
    selection: Selection = Selection.AUTO
    unit: Unit | None = None
    """Forces one unit throughout."""
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """The fields of Thresholds that the user set."""
    model: str | None = None
    """The digest of the user's own classifier, which is stored apart. Without one, the shipped one is used."""
    diarizer: str | None = None
    """The recognizer whose speakers the user has named. No other's labels then take the place of its own."""

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Recipe":
        known = cls(**fields)
        return replace(known, selection=Selection(known.selection), unit=known.unit and Unit(known.unit))
