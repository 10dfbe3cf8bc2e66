"""Sharing planes. The phonemes stand in a table, which has a plane for each row and one for each column.

A bin with arcs in two rows and two columns then seems to have the other two corners too, and the scan passes more on
to be verified. So the fewer rival arcs a block has, the more rows it can afford, and the fewer planes it needs.
"""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.scan.planes import own_codes

# For each true arc of a phoneme.
MOST_FALSE_ARCS = 0.03
JUDGED_BINS = 20_000


def shared_codes(order: Ints, grids: Sequence[Ints]) -> Ints:
    """`order` has the phonemes' symbols, with those that are often each other's rivals together."""
    stride = 1 + sum(map(len, grids)) // JUDGED_BINS
    parts = [grid[::stride] for grid in grids]
    has_arc = np.zeros((sum(map(len, parts)), FIRST_SYMBOL + len(order)), np.bool_)
    bins = np.arange(len(has_arc)).repeat(np.concatenate([np.full(len(part), part.shape[1]) for part in parts]))
    has_arc[bins, np.concatenate(parts, axis=None)] = True
    has_arc = has_arc[:, order]
    arcs = has_arc.sum(axis=1)
    has_arc, codes = has_arc[arcs > 1], own_codes(FIRST_SYMBOL + len(order))
    for rows in range(2, isqrt(len(order)) + 1):
        columns = -(-len(order) // rows)
        table = np.pad(has_arc, [(0, 0), (0, rows * columns - len(order))]).reshape(-1, rows, columns)
        seeming = table.any(axis=2).sum(axis=1) @ table.any(axis=1).sum(axis=1)
        if seeming - has_arc.sum() <= MOST_FALSE_ARCS * arcs.sum() and rows + columns < codes.max():
            codes = _codes(order, rows, columns)
    return codes


def _codes(order: Ints, rows: int, columns: int) -> Ints:
    codes = np.empty((FIRST_SYMBOL + len(order), 2), np.int64)
    codes[order] = np.stack(np.divmod(np.arange(len(order)), columns), axis=1) + np.array([0, rows])
    # A symbol that the block lacks gets two rows, which few bins have both of.
    codes[:EPSILON], codes[EPSILON] = (0, rows - 1), rows + columns
    return codes
