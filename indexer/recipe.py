"""The choices behind a recording's networks."""

from dataclasses import dataclass
from enum import StrEnum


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
class Recipe:
    """How a recording's networks are built. It is stored with the recording."""

    language: str = "en"
    selection: Selection = Selection.AUTO
    unit: Unit | None = None
    """Forces one unit throughout."""
