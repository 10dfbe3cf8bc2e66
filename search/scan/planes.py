"""Bit planes: for each symbol, one bit per bin that says whether the bin has that arc.

The bins are cut into 512 stripes, and step t of a plane is a vector holding bin t of every stripe. Each stripe begins
with the last OVERLAP bins of the one before, on which the scan warms up.
"""

from collections.abc import Sequence

import numpy as np

from saidwhen.indexer.arrays import Ints, to_offsets
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import ABSENT
from saidwhen.search.scan.lanes import LANES, WORDS

OVERLAP = 32


def empty_planes(symbols: int, bins: int) -> Ints:
    return np.zeros((symbols, OVERLAP + max(OVERLAP, -(-bins // LANES)), WORDS), np.uint64)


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
    length = planes.shape[1] - OVERLAP
    planes[plane, OVERLAP + step, stripe >> 6] |= np.uint64(1) << np.uint64(stripe & 63)
    if step >= length - OVERLAP and stripe + 1 < LANES:
        planes[plane, OVERLAP + step - length, (stripe + 1) >> 6] |= np.uint64(1) << np.uint64((stripe + 1) & 63)


@kernel
def mark_cells(planes: Ints, cells: Ints, first_bin: int) -> None:
    """Mark a network's arcs, each in its symbol's plane."""
    length = planes.shape[1] - OVERLAP
    for place in range(len(cells)):
        stripe, step = divmod(first_bin + place, length)
        for source in range(cells.shape[1]):
            if source == 0 or cells[place, source] != cells[place, 0]:
                _mark(planes, cells[place, source], stripe, step)


@kernel
def mark_bins(planes: Ints, plane: int, bins: Ints) -> None:
    length = planes.shape[1] - OVERLAP
    for place in bins:
        stripe, step = divmod(place, length)
        _mark(planes, plane, stripe, step)
