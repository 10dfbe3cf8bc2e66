"""Array types, and helpers for ragged arrays: a flat array with the offsets of its parts."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return len(self) - 1


def to_offsets(lengths: Sequence[int] | Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """For each element, the part that holds it."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def gather(values: Ints, offsets: Ints, parts: Ints) -> tuple[Ints, Ints]:
    """The ragged array made of the chosen parts."""
    lengths = offsets[parts + 1] - offsets[parts]
    chosen = to_offsets(lengths)
    return values[np.arange(chosen[-1]) + np.repeat(offsets[parts] - chosen[:-1], lengths)], chosen


def to_ragged(parts: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    return np.array([value for part in parts for value in part], np.int32), to_offsets([len(part) for part in parts])
