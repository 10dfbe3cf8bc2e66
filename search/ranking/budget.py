"""How far from the query to look, so that the second stage's work stays in proportion."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from operator import itemgetter
from zlib import crc32

import numpy as np

from saidwhen.indexer.arrays import Ints, Numbering
from saidwhen.indexer.compiled import note_types
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.network import ABSENT, FIRST_SYMBOL, RESERVED_SYMBOLS
from saidwhen.search.blocks import Block, Scope
from saidwhen.search.scan.matches import count_ends
from saidwhen.search.scan.planes import Planes, own_codes, to_planes

# About 15 hours. Up to this size an archive is counted whole, and a larger one is judged by a sample of this size.
SAMPLE_BINS = 600_000
LEAST_PART_BINS = 10_000
# The candidate bins allowed to a query's first reading in an archive of that size. It grows with the square root of
# the size: one place among many thousands that match as well is not worth ranking.
ALLOWED_ENDS = 800


def most_edits(length: int) -> int:
    """Beyond this, a match says next to nothing."""
    return min((length - 1) // 2, int(0.4 * length) + 1)


@dataclass(frozen=True)
class Budget:
    """For the blocks of one language."""

    scopes: Sequence[Scope]

    @cached_property
    def bins(self) -> int:
        return sum(scope.bins for scope in self.scopes)

    @cached_property
    def has_subwords(self) -> bool:
        return any((block.has_subwords & wanted).any() for block, wanted in self.scopes)

    @cached_property
    def _sample(self) -> tuple[Planes, dict[str, int], int]:
        """Bit planes, their symbols' numbers and their bins. What they hold depends on no block and on no order."""
        networks = [
            (crc32("\0".join(block.members[network][:2]).encode()), block.members[network][:2], block, network)
            for block, wanted in self.scopes
            for network in np.flatnonzero(wanted).tolist()
        ]
        numbers = Numbering[str](zip(RESERVED_SYMBOLS, range(FIRST_SYMBOL), strict=True))
        renumbered = {block: np.array([numbers[it] for it in block.symbols]) for block, _ in self.scopes}
        renumbered = {block: it.astype(np.min_scalar_type(len(numbers))) for block, it in renumbered.items()}
        most = SAMPLE_BINS if self.bins <= SAMPLE_BINS else max(LEAST_PART_BINS, SAMPLE_BINS // max(1, len(networks)))
        chosen, places, bins = defaultdict[Block, list[int]](list), [], 0
        for *_, block, network in sorted(networks, key=itemgetter(0, 1)):
            if bins >= SAMPLE_BINS:
                break
            chosen[block].append(network)
            places.append((block, network))
            bins += min(most, int(block.sizes[network]))
        grids: dict[tuple[Block, int], Ints] = {}
        for block, own in chosen.items():
            firsts = block.bin_offsets[own := sorted(own)]
            track = block.around(firsts, firsts + block.sizes[own].clip(max=most) - 1).track
            grids |= {(block, it): renumbered[block][track.grid(run)[:most]] for run, it in enumerate(own)}
        planes = to_planes(own_codes(len(numbers)), [grids[it] for it in places])
        note_types(planes, self)
        return planes, dict(numbers), bins

    def expected_ends(self, phonemes: Phonemes, edits: int) -> float:
        planes, numbers, bins = self._sample
        symbols = np.array([numbers.get(name, ABSENT) for name in phonemes], np.int64)
        return self.bins / max(1, bins) * count_ends(planes, symbols, edits)

    def edits(self, phonemes: Phonemes, share: float) -> tuple[int, float]:
        """The edits to allow a reading that has this share of the budget, and about how many candidates that gives."""
        allowed = ALLOWED_ENDS * sqrt(max(1, self.bins / SAMPLE_BINS))
        edits, ends = self._edits(phonemes, allowed * share)
        return edits, ends / (1 + edits)

    def _edits(self, phonemes: Phonemes, allowed: float) -> tuple[int, float]:
        exact = None
        for edits in range(most_edits(len(phonemes)), 0, -1 - len(phonemes) // 40):
            ends = self.expected_ends(phonemes, edits)
            if ends > allowed and exact is None:
                exact = self.expected_ends(phonemes, 0)
            # A term that is often said must not use up the budget for finding its mishearings.
            if ends <= allowed + (3 * edits + 1) * (exact or 0):
                return edits, ends
        return 0, self.expected_ends(phonemes, 0) if exact is None else exact
