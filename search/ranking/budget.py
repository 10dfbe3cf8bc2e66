"""How far from the query to look, so that the second stage's work stays in proportion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, sqrt

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.languages import Phonemes
from saidwhen.search.blocks import Block, Scope
from saidwhen.search.scan.lanes import LANES
from saidwhen.search.scan.matches import count_ends

# About 15 hours. Up to this size an archive is counted whole, and a larger one is judged by a sample of this size.
SAMPLE_BINS = 600_000
# The candidate bins allowed to a query's first reading in an archive of that size. It grows with the square root of
# the size: one place among many thousands that match as well is not worth ranking.
ALLOWED_ENDS = 800
OTHER_READINGS_SHARE = 1 / 3


def most_edits(length: int) -> int:
    """Beyond this, a match says next to nothing."""
    return min((length - 1) // 2, int(0.4 * length) + 1)


@dataclass(frozen=True)
class Budget:
    """For the blocks of one language."""

    scopes: Sequence[Scope]

    @cached_property
    def bins(self) -> int:
        return sum(int(np.diff(block.track.bin_offsets)[wanted].sum()) for block, wanted in self.scopes)

    @cached_property
    def _sample(self) -> tuple[list[tuple[Block, int]], float]:
        """Blocks with how far to scan each stripe, and what to multiply their counts by."""
        sample, covered = [], 0
        for block in sorted((scope.block for scope in self.scopes), key=lambda block: -block.bins):
            if covered < SAMPLE_BINS:
                is_whole = block.bins <= SAMPLE_BINS
                sample.append((block, block.bins if is_whole else ceil(SAMPLE_BINS / LANES)))
                covered += min(block.bins, SAMPLE_BINS)
        return sample, self.bins / covered

    def expected_ends(self, phonemes: Phonemes, edits: int) -> float:
        sample, scale = self._sample
        return scale * sum(count_ends(block.planes, block.encode(phonemes), edits, reach) for block, reach in sample)

    def edits(self, readings: Sequence[Phonemes], ranks: Ints) -> tuple[list[int], float]:
        """The edits to allow each reading, and about how many candidates that gives in all."""
        allowed = ALLOWED_ENDS * sqrt(max(1, self.bins / SAMPLE_BINS))
        chosen = [
            self._edits(phonemes, allowed * (OTHER_READINGS_SHARE if rank else 1))
            for phonemes, rank in zip(readings, ranks.tolist(), strict=True)
        ]
        return [edits for edits, _ in chosen], sum(ends / (1 + edits) for edits, ends in chosen)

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
