"""Bit planes: for each symbol, one bit per bin that says whether the bin has that arc.

The bins are cut into tiles, so that a filter can leave some unread, and each tile into 512 stripes. Step t of a tile is
a vector holding bin t of its every stripe. Each stripe begins with the last OVERLAP bins of the one before, on which
the scan warms up.
"""

from collections.abc import Sequence

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import ABSENT
from saidwhen.search.scan.lanes import LANES, WORDS

OVERLAP = 32
# A tile then holds about six hours, and the overlap costs a sixteenth.
LONGEST_STRIPE = 512


def empty_planes(symbols: int, bins: int) -> Ints:
    tiles = max(1, -(-bins // (LANES * LONGEST_STRIPE)))
    return np.zeros((symbols, tiles, OVERLAP + max(OVERLAP, -(-bins // (LANES * tiles))), WORDS), np.uint64)


@kernel
def stripes_of(planes: Ints, offsets: Ints, wanted: Bools) -> Ints:
    """For each tile, a vector of the stripes that hold some of the wanted parts, which begin at these offsets."""
    length, stripes = planes.shape[2] - OVERLAP, np.zeros((planes.shape[1], WORDS), np.uint64)
    for part in range(len(wanted)):
        for stripe in range(offsets[part] // length, (offsets[part + 1] + length - 1) // length if wanted[part] else 0):
            stripes[stripe // LANES, stripe % LANES >> 6] |= np.uint64(1) << np.uint64(stripe & 63)
    return stripes


def all_stripes(planes: Ints) -> Ints:
    return np.full((planes.shape[1], WORDS), ~np.uint64(0))


def to_planes(symbols: int, grids: Sequence[Ints]) -> Ints:
    """Of networks' grids, laid end to end. Nothing matches where a source is absent."""
    offsets = to_offsets([len(grid) for grid in grids])
    planes = empty_planes(symbols, int(offsets[-1]))
    for grid, first in zip(grids, offsets, strict=False):
        mark_cells(planes, np.ascontiguousarray(grid), first)
    planes[ABSENT] = 0
    return planes


@helper
def _mark(planes: Ints, plane: int, stripe: int, step: int) -> None:
    length, after = planes.shape[2] - OVERLAP, stripe + 1
    planes[plane, stripe // LANES, OVERLAP + step, stripe % LANES >> 6] |= np.uint64(1) << np.uint64(stripe & 63)
    if step >= length - OVERLAP and after < planes.shape[1] * LANES:
        planes[plane, after // LANES, OVERLAP + step - length, after % LANES >> 6] |= np.uint64(1) << np.uint64(
            after & 63
        )


@kernel
def mark_cells(planes: Ints, cells: Ints, first_bin: int) -> None:
    """Mark a network's arcs, each in its symbol's plane."""
    length = planes.shape[2] - OVERLAP
    for place in range(len(cells)):
        stripe, step = divmod(first_bin + place, length)
        for source in range(cells.shape[1]):
            if source == 0 or cells[place, source] != cells[place, 0]:
                _mark(planes, cells[place, source], stripe, step)


@kernel
def mark_bins(planes: Ints, plane: int, bins: Ints) -> None:
    length = planes.shape[2] - OVERLAP
    for place in bins:
        stripe, step = divmod(place, length)
        _mark(planes, plane, stripe, step)
