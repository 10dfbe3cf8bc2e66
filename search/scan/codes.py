"""Sharing planes. The phonemes stand in a table, which has a plane for each row and one for each column.

A bin with arcs in two rows and two columns then seems to have the other two corners too, and the scan passes more on
to be verified. So the fewer rival arcs a block has, the more rows it can afford, and the fewer planes it needs.
"""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.scan.planes import own_codes

# For each true arc of a phoneme.
MOST_FALSE_ARCS = 0.03
JUDGED_BINS = 20_000


def shared_codes(symbols: int, grids: Sequence[Ints]) -> Ints:
    stride, phonemes = 1 + sum(map(len, grids)) // JUDGED_BINS, symbols - FIRST_SYMBOL
    parts = [grid[::stride] for grid in grids]
    has_arc = np.zeros((sum(map(len, parts)), symbols), np.bool_)
    bins = np.arange(len(has_arc)).repeat(np.concatenate([np.full(len(part), part.shape[1]) for part in parts]))
    has_arc[bins, np.concatenate(parts, axis=None)] = True
    arcs = has_arc[:, FIRST_SYMBOL:].sum(axis=1)
    rivals = has_arc[arcs > 1, FIRST_SYMBOL:]
    together = rivals.T.astype(np.float32) @ rivals * ~np.eye(phonemes, dtype=np.bool_)
    for rows in range(isqrt(phonemes), 1, -1):
        order = _ordered(together, columns := -(-phonemes // rows))
        table = np.pad(rivals[:, order], [(0, 0), (0, rows * columns - phonemes)]).reshape(-1, rows, columns)
        seeming = table.any(axis=2).sum(axis=1) @ table.any(axis=1).sum(axis=1)
        if seeming - rivals.sum() <= MOST_FALSE_ARCS * arcs.sum():
            return _codes(order + FIRST_SYMBOL, rows, columns)
    return own_codes(symbols)


def _ordered(together: Floats, columns: int) -> Ints:
    """Row by row, with phonemes that are often each other's rivals in the same one."""
    order, left, weights = list[int](), np.ones(len(together), np.bool_), (1 + together.sum(axis=1)) ** -0.5
    for position in range(len(together)):
        row = order[position - position % columns :]
        pulls = together[:, row].sum(axis=1) * weights if row else together[:, left].sum(axis=1)
        order.append(int(np.where(left, pulls, -1).argmax()))
        left[order[-1]] = False
    return np.array(order)


def _codes(order: Ints, rows: int, columns: int) -> Ints:
    codes = np.empty((FIRST_SYMBOL + len(order), 2), np.int64)
    codes[order] = np.stack(np.divmod(np.arange(len(order)), columns), axis=1) + np.array([0, rows])
    # A symbol that the block lacks gets two rows, which few bins have both of.
    codes[:EPSILON], codes[EPSILON] = (0, rows - 1), rows + columns
    return codes
