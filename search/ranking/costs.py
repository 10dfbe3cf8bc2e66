"""What it costs to hear one phoneme for another, or to write one letter for another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.languages import get_language

# The table's first rows and columns. A symbol that it does not list counts as any consonant or any vowel.
NOTHING, ANY_CONSONANT, ANY_VOWEL = range(3)
FIRST_LISTED = 3
SHARED = "*"
"""The language of a table for those that have none of their own."""
VOWEL_LETTERS = frozenset("aeiouyаеёиіоуыэюяαεηιουω")
CODE_POINTS = 1 << 16


class CostTable(NamedTuple):
    """In nats, relative to hearing a symbol right. Rows are what was said, and columns what was heard."""

    costs: Floats
    worth: Floats
    """How much hearing each symbol right tells."""


class Alphabet(NamedTuple):
    rows: Ints
    """By code point, less any multiple of CODE_POINTS."""
    table: CostTable


@dataclass(frozen=True, eq=False)
class Confusions:
    language: str
    symbols: Sequence[str]
    costs: Floats
    worth: Floats

    @cached_property
    def table(self) -> CostTable:
        return CostTable(self.costs, self.worth)

    @cached_property
    def alphabet(self) -> Alphabet:
        """Where the symbols are letters."""
        rows = np.full(CODE_POINTS, ANY_CONSONANT, np.uint8)
        for letter, row in (dict.fromkeys(VOWEL_LETTERS, ANY_VOWEL) | self._rows).items():
            rows[ord(letter) % CODE_POINTS] = row
        return Alphabet(rows, self.table)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.symbols, FIRST_LISTED)}

    def rows_of(self, phonemes: Sequence[str], code: str) -> Ints:
        listed, is_vowel = self._rows if self.language in (code, SHARED) else {}, get_language(code).is_vowel
        return np.array([listed.get(name) or ANY_CONSONANT + is_vowel(name) for name in phonemes], np.int64)

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in self.__dataclass_fields__}

    def to_json(self, symbols: str) -> dict[str, Any]:
        rounded = {"costs": self.costs.round(2).tolist(), "worth": self.worth.round(2).tolist()}
        return {"language": self.language, symbols: list(self.symbols)} | rounded

    @classmethod
    def from_json(cls, fields: dict[str, Any], symbols: str) -> "Confusions":
        names = [str(name) for name in fields[symbols]]
        size = FIRST_LISTED + len(names)
        costs = np.array(fields["costs"], float).reshape(size, size)
        worth = np.array(fields["worth"], float).reshape(size)
        if not (np.isfinite(costs).all() and np.isfinite(worth).all()):
            raise ValueError("its costs are not all numbers")
        if symbols == "letters" and (size > 255 or any(len(name) != 1 for name in names)):
            raise ValueError("its letters are not an alphabet")
        return cls(str(fields["language"]), names, costs, worth)


EVEN_LETTERS = Confusions(SHARED, [], np.ones((FIRST_LISTED, FIRST_LISTED)), np.ones(FIRST_LISTED))


@dataclass(frozen=True, eq=False)
class CostModel:
    """Tables by language. The first of each kind serves the languages that have none."""

    phonemes: Sequence[Confusions]
    letters: Sequence[Confusions]

    def of(self, code: str) -> tuple[Confusions, Confusions]:
        phonemes, letters = (
            next((it for it in tables if it.language == code), tables[0]) for tables in (self.phonemes, self.letters)
        )
        return phonemes, letters

    def to_json(self) -> dict[str, Any]:
        return {
            "confusions": [it.to_json("phonemes") for it in self.phonemes],
            "letter_confusions": [it.to_json("letters") for it in self.letters],
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "CostModel":
        """The first release's files have one table, of phonemes."""
        tables = fields["confusions"] if isinstance(fields["confusions"], list) else [fields["confusions"]]
        if not tables:
            raise ValueError("it has no costs")
        letters = [Confusions.from_json(it, "letters") for it in fields.get("letter_confusions", [])]
        return cls([Confusions.from_json(it, "phonemes") for it in tables], letters or [EVEN_LETTERS])
