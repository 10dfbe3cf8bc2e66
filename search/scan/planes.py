"""Bit planes, which say with a bit for each bin whether it has an arc.

The bins are cut into tiles, so that a filter can leave some unread, and each tile into 256 stripes. Step t of a tile is
a vector holding bin t of its every stripe. Each stripe begins with the last OVERLAP bins of the one before, on which
the scan warms up.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import EPSILON
from saidwhen.search.scan.lanes import LANES, WORDS

OVERLAP = 32
# A tile then holds about six hours, and the overlap costs 3%.
LONGEST_STRIPE = 1024


class Planes(NamedTuple):
    bits: Ints
    codes: Ints
    """For each symbol, two planes. A bin that has it is marked in both. They may be the same."""

    def frozen(self) -> "Planes":
        """As a block's are, so that the scan is compiled only once."""
        for array in self:
            array.setflags(write=False)
        return self


def own_codes(symbols: int) -> Ints:
    """With a plane for each symbol."""
    return np.arange(symbols).repeat(2).reshape(-1, 2)


def empty_planes(codes: Ints, bins: int) -> Planes:
    tiles = max(1, -(-bins // (LANES * LONGEST_STRIPE)))
    steps = OVERLAP + max(OVERLAP, 2 * -(-bins // (2 * LANES * tiles)))
    return Planes(np.zeros((codes.max() + 1, tiles, steps, WORDS), np.uint64), codes)


def to_planes(codes: Ints, grids: Sequence[Ints]) -> Planes:
    """Of networks' grids, laid end to end."""
    offsets = to_offsets([len(grid) for grid in grids])
    planes = empty_planes(codes, int(offsets[-1]))
    for grid, first in zip(grids, offsets, strict=False):
        _mark_cells(planes, np.ascontiguousarray(grid), first)
    return planes.frozen()


@kernel
def stripes_of(bits: Ints, offsets: Ints, wanted: Bools) -> Ints:
    """For each tile, a vector of the stripes that hold some of the wanted parts, which begin at these offsets."""
    length, stripes = bits.shape[2] - OVERLAP, np.zeros((bits.shape[1], WORDS), np.uint64)
    for part in range(len(wanted)):
        for stripe in range(offsets[part] // length, (offsets[part + 1] + length - 1) // length if wanted[part] else 0):
            stripes[stripe // LANES, stripe % LANES >> 6] |= np.uint64(1) << np.uint64(stripe & 63)
    return stripes


def all_stripes(bits: Ints) -> Ints:
    return np.full((bits.shape[1], WORDS), ~np.uint64(0))


@helper
def _mark(bits: Ints, plane: int, stripe: int, step: int) -> None:
    length, after = bits.shape[2] - OVERLAP, stripe + 1
    bits[plane, stripe // LANES, OVERLAP + step, stripe % LANES >> 6] |= np.uint64(1) << np.uint64(stripe & 63)
    if step >= length - OVERLAP and after < bits.shape[1] * LANES:
        bits[plane, after // LANES, OVERLAP + step - length, after % LANES >> 6] |= np.uint64(1) << np.uint64(
            after & 63
        )


@kernel
def _mark_cells(planes: Planes, cells: Ints, first_bin: int) -> None:
    """Nothing matches where a source is absent, or has lost its arc."""
    bits, codes = planes
    for place in range(len(cells)):
        stripe, step = divmod(first_bin + place, bits.shape[2] - OVERLAP)
        for source in range(cells.shape[1]):
            cell = cells[place, source]
            for side in range(2 if cell >= EPSILON and (source == 0 or cell != cells[place, 0]) else 0):
                _mark(bits, codes[cell, side], stripe, step)


@kernel
def mark_bins(bits: Ints, plane: int, bins: Ints) -> None:
    length = bits.shape[2] - OVERLAP
    for place in bins:
        stripe, step = divmod(place, length)
        _mark(bits, plane, stripe, step)
