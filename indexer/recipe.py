"""The choices behind a recording's networks."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any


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

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Recipe":
        return cls(fields["language"], Selection(fields["selection"]), fields["unit"] and Unit(fields["unit"]))
