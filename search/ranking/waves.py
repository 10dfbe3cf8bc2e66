"""A very common query is ranked in waves, a part of the archive at a time, so that its first page need not wait."""

from math import ceil, sqrt

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.search.blocks import BlockSet
from saidwhen.search.ranking.budget import SAMPLE_BINS
from saidwhen.search.ranking.places import SOUND, Places

# The candidates of one wave in an archive of the sample's size. Like the budget, it grows with the square root.
WAVE_CANDIDATES = 1000
LEAST_WAVE_CANDIDATES = 8000
# Hits from this score up are as good as each other, and a page lists them as their waves come.
SURE = 0.9


def split_into_waves(blocks: BlockSet, searched: Bools, candidates: float) -> Ints:
    """Each network's wave, or -1 if it is not searched. They go by recording, however the networks are stored."""
    bins = blocks.bins_in(searched)
    in_a_wave = max(LEAST_WAVE_CANDIDATES, WAVE_CANDIDATES * sqrt(bins / SAMPLE_BINS))
    if candidates <= in_a_wave:
        return searched - 1
    sizes = np.empty_like(blocks.sizes)
    sizes[blocks.ranks] = blocks.sizes * searched
    return np.where(searched, to_offsets(sizes)[blocks.ranks] // ceil(bins * in_a_wave / candidates), -1)


def is_sure(places: Places) -> Bools:
    """The model is never very sure of a word as short as `the`, so it is enough that the pivot spells it."""
    return (places.scores >= SURE) | (places.accepted & (places.kinds != SOUND))


def page_tiers(places: Places, waves: Ints) -> Ints:
    """An order that later waves can't disturb, so that pages neither skip nor repeat a hit."""
    return np.where(is_sure(places), waves, waves.max(initial=0) + 1)
