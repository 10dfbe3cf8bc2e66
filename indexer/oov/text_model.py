"""Where rare words lie, as learnt from text, which holds far more of them than transcribed speech does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints

SHIPPED_TEXT_MODEL = Path(__file__).with_name("text_model.npz")

# Each n-gram's length, and where it begins as seen from the phoneme.
GRAMS = (
    *((2, start) for start in range(-3, 3)),
    *((3, start) for start in range(-5, 4)),
    *((4, start) for start in range(-3, 1)),
    *((5, start) for start in (-4, -2, 0)),
)
HASH_BITS = 18
STEPS_PER_NAT = 32


@dataclass(frozen=True, eq=False)
class TextModel:
    language: str
    phonemes: Sequence[str]
    weights: Ints
    """A logistic regression on the n-grams around a phoneme, by the hash of each n-gram and its place."""
    leads: Mapping[str, float]
    """For common words, the log of how much likelier than usual the next word is to be rare."""

    def numbers(self, names: Sequence[str]) -> Ints:
        listed = {name: number for number, name in enumerate(self.phonemes, 1)}
        return np.array([listed.get(name, 0) for name in names])

    def log_odds(self, numbers: Ints) -> Floats:
        """That each phoneme lies in a rare word, up to a constant."""
        total = np.zeros(len(numbers))
        for hashes in context_hashes(numbers):
            total += self.weights[hashes]
        return total / STEPS_PER_NAT

    @classmethod
    def from_file(cls, path: Path) -> "TextModel":
        with np.load(path) as arrays:
            leads = dict(zip(arrays["words"].tolist(), arrays["leads"].tolist(), strict=True))
            return cls(str(arrays["language"]), arrays["phonemes"].tolist(), arrays["weights"], leads)


@cache
def shipped_text_model() -> TextModel:
    return TextModel.from_file(SHIPPED_TEXT_MODEL)


def context_hashes(numbers: Ints) -> Iterator[Ints]:
    reach = max(max(-start, start + length) for length, start in GRAMS)
    padded = np.pad(numbers.astype(np.uint64), reach)
    for gram, (length, start) in enumerate(GRAMS):
        keys = np.full(len(numbers), gram + 1, np.uint64)
        for first in range(reach + start, reach + start + length):
            keys = keys << np.uint64(8) | padded[first : first + len(numbers)]
        yield (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - HASH_BITS)).astype(np.int32)
