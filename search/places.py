"""Where a ranking looks, and what it finds there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.blocks import Block


class Scope(NamedTuple):
    """A block, and which of its networks to search."""

    block: Block
    wanted: Bools

    @classmethod
    def whole(cls, block: Block) -> "Scope":
        return cls(block, np.ones(len(block.members), np.bool_))


class Places(NamedTuple):
    """Hits as arrays. Only those that are shown become objects."""

    firsts: Ints
    lasts: Ints
    scores: Floats
    accepted: Bools
    distances: Floats

    @classmethod
    def joined(cls, parts: Sequence["Places"]) -> "Places":
        return cls(*(np.concatenate(field) for field in zip(NOWHERE, *parts, strict=True)))

    def take(self, chosen: Ints | Bools | slice) -> "Places":
        return Places(*(field[chosen] for field in self))  # type: ignore[arg-type]


NOWHERE = Places(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0, np.bool_), np.empty(0))


class Found(NamedTuple):
    """A ranking's answer, block by block. A block may come more than once."""

    blocks: Sequence[Block]
    places: Sequence[Places]
    order: Sequence[Floats]
    """Places are listed from the lowest of these on."""
    unseen: int = 0
    """About how many more there are, where the search stopped once it had enough."""
