"""Kernel ridge regression, whose held-out outputs need no refitting."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import linalg

from saidwhen.indexer.arrays import Floats

# How far a topic's share of the archive is above an equal one, where the origin begins to move and where it has moved.
PLAINLY_FILLED = (0.05, 0.2)


class Regression(NamedTuple):
    coefficients: Floats
    origin: Floats
    """Is subtracted from every output."""
    held_out: Floats
    """Each row's outputs, had it been left out."""
    strangers: Floats
    """Outputs such as a recording about no topic would have."""


def regress(kernel: Floats, targets: Floats, ridges: Floats) -> Regression:
    """An intercept is fitted and then left out, so that a recording like no example has outputs near 0."""
    inverse = kernel.copy()
    inverse[np.diag_indices(len(ridges))] += ridges
    inverse = linalg.inv(inverse, overwrite_a=True, check_finite=False)
    sums = inverse.sum(axis=0)
    inverse -= np.outer(sums, sums / sums.sum())
    coefficients = inverse @ targets.astype(inverse.dtype)
    fitted = kernel @ coefficients
    own_pulls = np.einsum("ij,ij->i", kernel, inverse) / np.diag(inverse)
    held_out = fitted - own_pulls[:, None] * coefficients
    origin = _origin(held_out, targets)
    held_out, fitted = held_out - origin, fitted - origin

    def strangers() -> Iterator[Floats]:
        topics, likeliest = targets.shape[1], targets.argmax(axis=1)
        for topic in range(topics):
            rows = np.flatnonzero((likeliest == topic) & (targets[:, topic] > 0.5))
            if len(rows) > 1:
                # The topic's rows, less what they have in common.
                yield (held_out[rows] - held_out[rows].mean(axis=0)) * np.sqrt(len(rows) / (len(rows) - 1))
            if topics > 2:
                # The topic's rows, had the topic never been labelled. That needs two others to tell apart.
                residuals = np.linalg.solve(inverse[np.ix_(rows, rows)], coefficients[rows])
                outputs = fitted[rows] - kernel[rows] @ (inverse[:, rows] @ residuals)
                outputs[:, topic] = -np.inf
                yield outputs

    return Regression(coefficients, origin, held_out, np.concatenate([held_out[:0], *strangers()]))


def _origin(outputs: Floats, targets: Floats) -> Floats:
    """Outputs are measured from the archive's mean, from which a topic that fills the archive does not stand out.

    As far as one plainly does fill it, they are measured from the mean of equally large classes.
    """
    background = np.maximum(1 - targets.sum(axis=1), 0)
    classes = np.column_stack([targets, background]) if background.any() else targets
    sizes = classes.sum(axis=0)
    origin = (classes.T @ outputs / sizes[:, None]).mean(axis=0)
    gap = np.average(outputs, weights=targets) - np.average(outputs, weights=1 - targets)
    error = outputs.std() * np.sqrt((1 / np.maximum(sizes, 1)).sum()) / len(sizes)
    trust = np.interp(-origin.min() - error, np.array(PLAINLY_FILLED) * max(gap, outputs.std()), [0, 1])
    # A background is neutral already, so no topic needs to stand further from it.
    return trust * (np.minimum(origin, 0) if background.any() else origin)
