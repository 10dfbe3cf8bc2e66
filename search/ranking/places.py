"""What a ranking finds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.scan.matches import best_of


class Places(NamedTuple):
    """Hits as arrays. Only those that are read become objects."""

    firsts: Ints
    lasts: Ints
    scores: Floats
    accepted: Bools
    distances: Floats

    @classmethod
    def joined(cls, parts: Sequence["Places"]) -> "Places":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen: Ints | Bools | slice) -> "Places":
        return Places(*(field[chosen] for field in self))  # type: ignore[arg-type]

    def apart(self, costs: Floats) -> "Places":
        """Of places that overlap, the cheapest."""
        if (self.firsts[1:] > self.lasts[:-1]).all():
            return self
        return self.take(best_of([(self.firsts, self.lasts, costs)]))


NOWHERE = Places(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0, np.bool_), np.empty(0))
