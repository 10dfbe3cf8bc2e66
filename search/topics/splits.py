"""Dividing examples for held-out estimates."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints


def with_background(about: Bools) -> Bools:
    """One more column for the recordings that are about no topic, if there are any."""
    background = ~about.any(axis=1)
    return np.column_stack([about, background]) if background.any() else about


def folds(about: Bools, count: int) -> Ints:
    """Each recording's fold. A topic's examples are dealt out in a shuffled order that is always the same."""
    order = np.lexsort((np.random.default_rng(0).random(len(about)), with_background(about).argmax(axis=1)))
    dealt = np.empty(len(about), np.int64)
    dealt[order] = np.arange(len(about)) % count
    return dealt
