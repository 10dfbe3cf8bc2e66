"""From the reference's words to the bins."""

import numpy as np

from indexer.arrays import Floats, Ints


def by_bin(scores: Floats, firsts: Ints, lasts: Ints, bins: int) -> Floats:
    """Each bin has its word's score. Between two words it has the higher."""
    places = np.arange(bins)
    before = np.maximum(np.searchsorted(firsts, places, "right") - 1, 0)
    after = np.minimum(np.searchsorted(lasts, places), len(scores) - 1)
    return np.maximum(scores[before], scores[after])
