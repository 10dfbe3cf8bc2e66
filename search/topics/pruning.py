"""ENWN's pruning: remove the sequence with the highest I, find the nearest wrong topics again, and repeat.

I_i is the sum over conversations C of (C_i - R_i)^2 - (C_i - F_i)^2, where R is the right topic and F the nearest wrong
one. It changes only when some F does, so it is updated and never summed again.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import kernel

CHUNK = 128

_Arrays = tuple[np.ndarray, ...]


class _Sparse(NamedTuple):
    offsets: Ints
    indices: Ints
    values: Floats


def removal_order(frequencies: sparse.csr_array, centres: Floats, classes: Bools, most: int, early: bool) -> Ints:
    """The first `most` sequences to go. With `early`, pruning also stops once every I is negative.

    A conversation with several right topics counts once for each.
    """
    has_wrong = ~classes.all(axis=1)
    frequencies, classes = frequencies[has_wrong], classes[has_wrong]
    squares = centres**2
    norms, dots = squares.sum(axis=1), np.ascontiguousarray(frequencies @ centres.T)
    nearest = np.where(classes, np.inf, norms - 2 * dots).argmin(axis=1)
    shares = classes.sum(axis=1).astype(np.float64)
    signs = classes.astype(np.float64)
    signs[np.arange(len(signs)), nearest] -= shares
    harms = signs.sum(axis=0) @ squares - 2 * ((frequencies.T @ signs).T * centres).sum(axis=0)
    rows, columns = (
        _Sparse(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
        for matrix in (frequencies, frequencies.tocsc())
    )
    centres, classes = np.ascontiguousarray(centres), np.ascontiguousarray(classes)
    return _prune(rows, columns, (centres, classes, shares), (norms, dots, nearest, harms), most, early)


@kernel
def _prune(rows: _Sparse, columns: _Sparse, fixed: _Arrays, updated: _Arrays, most: int, early: bool) -> Ints:
    """A conversation's squared distance to a topic is norms - 2 dots, but for a term that all topics share."""
    (centres, classes, shares), (norms, dots, nearest, harms) = fixed, updated
    removed = np.empty(most, np.int64)
    peaks = np.empty(-(-len(harms) // CHUNK))
    # The norms have moved against each other by no more than `drift`. Until that uses up a conversation's margin, or
    # one of its own sequences goes, its nearest wrong topic stays.
    drift, safe_until = 0.0, np.zeros(len(nearest))
    changed = True
    for step in range(most):
        if changed:
            for chunk in range(len(peaks)):
                peaks[chunk] = harms[chunk * CHUNK : (chunk + 1) * CHUNK].max()
        chunk = int(peaks.argmax())
        own = harms[chunk * CHUNK : (chunk + 1) * CHUNK]
        worst = chunk * CHUNK + own.argmax()
        if early and harms[worst] < 0:
            return removed[:step]
        removed[step], harms[worst] = worst, -np.inf
        peaks[chunk] = own.max()

        centre = centres[:, worst].copy()
        norms -= centre**2
        drift += centre.max() ** 2
        for cell in range(columns.offsets[worst], columns.offsets[worst + 1]):
            for topic in range(len(norms)):
                dots[columns.indices[cell], topic] -= columns.values[cell] * centre[topic]
            safe_until[columns.indices[cell]] = 0
        changed = False
        for row in range(len(nearest)):
            if safe_until[row] > drift:
                continue
            new, least, second = -1, np.inf, np.inf
            for topic in range(len(norms)):
                if not classes[row, topic]:
                    distance = norms[topic] - 2 * dots[row, topic]
                    second = min(second, max(least, distance))
                    if distance < least:
                        new, least = topic, distance
            safe_until[row] = drift + second - least
            if new != nearest[row]:
                before, after = centres[nearest[row]], centres[new]
                for sequence in range(len(harms)):
                    harms[sequence] += shares[row] * (before[sequence] ** 2 - after[sequence] ** 2)
                for cell in range(rows.offsets[row], rows.offsets[row + 1]):
                    sequence = rows.indices[cell]
                    harms[sequence] -= 2 * shares[row] * rows.values[cell] * (before[sequence] - after[sequence])
                nearest[row], changed = new, True
    return removed
