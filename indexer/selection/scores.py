"""Spreading the scores of the pivot's words."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from saidwhen.indexer.alignment.combine import Alignment
from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.model.network import ABSENT


def with_neighbours(scores: Floats) -> Floats:
    """The highest of each three. The edge of a name is often heard as a common word."""
    return np.asarray(sliding_window_view(np.pad(scores, 1), 3).max(axis=1))


def by_bin(scores: Floats, firsts: Ints, lasts: Ints, bins: int) -> Floats:
    """Each bin has its word's score. Between two words it has the higher."""
    places = np.arange(bins)
    before = np.maximum(np.searchsorted(firsts, places, "right") - 1, 0)
    after = np.minimum(np.searchsorted(lasts, places), len(scores) - 1)
    return np.maximum(scores[before], scores[after])


def bin_scores(alignment: Alignment, scores: Floats) -> Floats:
    """Anything may hide in a passage that the pivot dropped."""
    spread = by_bin(scores, *alignment.word_bins(0), len(alignment.starts))
    return np.where(alignment.grid.cells[:, 0] == ABSENT, 1, spread)
