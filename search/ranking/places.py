"""Spans of bins as arrays: candidates as they are retrieved, and places once they are scored."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.ranking.features.names import FEATURES
from saidwhen.search.scan.matches import best_of

_COLUMNS = {name: column for column, name in enumerate(FEATURES)}

UNMEASURED = -1.0
"""The distance of a candidate that the scan did not find, until it is described."""


class HitKind(StrEnum):
    EXACT = "exact"
    FORM = "form"
    SOUND = "sound"


KINDS = tuple(HitKind)
EXACT, FORM, SOUND = range(len(KINDS))


class Candidates(NamedTuple):
    """In the order of their bins. The last three fields are empty until they are described."""

    firsts: Ints
    lasts: Ints
    readings: Ints
    distances: Floats
    text_matches: Ints
    """0, TEXT_MATCH or PIVOT_TEXT_MATCH."""
    is_form: Bools
    """Whether the text match is another form of the query."""
    rival_odds: Floats
    phrases: Ints = np.empty(0, np.int64)
    """A hash of what the pivot wrote."""
    features: Floats = np.empty(0)
    fits: Floats = np.empty(0)
    """To the posteriors."""

    @classmethod
    def joined(cls, parts: Sequence["Candidates"]) -> "Candidates":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def has_posteriors(self) -> Bools:
        return self.fits[:, 0] > 0

    def feature(self, name: str) -> Floats:
        return self.features[:, _COLUMNS[name]]

    def take(self, chosen: Ints | Bools) -> "Candidates":
        return Candidates(*(field[chosen] for field in self))  # type: ignore[arg-type]


class Places(NamedTuple):
    """Hits as arrays. Only those that are read become objects."""

    firsts: Ints
    lasts: Ints
    scores: Floats
    accepted: Bools
    distances: Floats
    kinds: Ints
    """Positions in KINDS."""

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


NOWHERE = Places(*(np.empty(0, kind) for kind in (np.int64, np.int64, float, np.bool_, float, np.int8)))
