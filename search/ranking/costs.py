"""What it costs to hear one phoneme for another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import FIRST_SYMBOL
from saidwhen.search.blocks import Block

# The table's first rows and columns. A phoneme that it does not list counts as any consonant or any vowel.
NOTHING, ANY_CONSONANT, ANY_VOWEL = range(3)
FIRST_LISTED = 3


class CostTable(NamedTuple):
    """In nats, relative to hearing a phoneme right. Rows are what was said, and columns what was heard."""

    costs: Floats
    odds: Floats
    """exp(-costs)"""
    worth: Floats
    """How much hearing each phoneme right tells."""


@dataclass(frozen=True, eq=False)
class Confusions:
    language: str
    phonemes: Sequence[str]
    costs: Floats
    worth: Floats

    @cached_property
    def table(self) -> CostTable:
        return CostTable(self.costs, np.exp(-self.costs), self.worth)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.phonemes, FIRST_LISTED)}

    def rows_of(self, phonemes: Sequence[str], code: str) -> Ints:
        listed, is_vowel = self._rows if code == self.language else {}, get_language(code).is_vowel
        return np.array([listed.get(name) or ANY_CONSONANT + is_vowel(name) for name in phonemes], np.int64)

    def columns_of(self, block: Block) -> Ints:
        """The column of each of a block's symbols."""
        return _columns(self, tuple(block.symbols), block.language)

    def to_json(self) -> dict[str, Any]:
        rounded = {"costs": self.costs.round(3).tolist(), "worth": self.worth.round(3).tolist()}
        return {"language": self.language, "phonemes": list(self.phonemes)} | rounded

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Confusions":
        phonemes = [str(name) for name in fields["phonemes"]]
        size = FIRST_LISTED + len(phonemes)
        costs = np.array(fields["costs"], float).reshape(size, size)
        worth = np.array(fields["worth"], float).reshape(size)
        if not (np.isfinite(costs).all() and np.isfinite(worth).all()):
            raise ValueError("its costs are not all numbers")
        return cls(str(fields["language"]), phonemes, costs, worth)


@lru_cache(maxsize=256)
def _columns(confusions: Confusions, symbols: tuple[str, ...], code: str) -> Ints:
    return np.append([NOTHING] * FIRST_SYMBOL, confusions.rows_of(symbols[FIRST_SYMBOL:], code))
