"""A very common query is ranked in waves, a part of the archive at a time, so that its first page need not wait."""

from math import ceil, sqrt

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.search.blocks import BlockSet
from saidwhen.search.ranking.budget import SAMPLE_BINS
from saidwhen.search.ranking.places import SOUND, Places
from saidwhen.search.ranking.planning import LARGE_BINS

# The candidates of one wave in an archive of SAMPLE_BINS. Like the budget, it grows with the square root.
WAVE_CANDIDATES = 1000
LEAST_WAVE_CANDIDATES = 8000
# Each step scores the sample again, so a search that can't stop early takes this many waves in one.
WAVES_AT_ONCE = 8
# Hits from this score up are as good as each other, and a page lists them as their waves come.
SURE = 0.9


def wave_bins(bins: int, candidates: float) -> int:
    """Of so many bins with so many candidates, those of one wave."""
    in_a_wave = max(LEAST_WAVE_CANDIDATES, WAVE_CANDIDATES * sqrt(bins / SAMPLE_BINS))
    return ceil(bins * in_a_wave / max(candidates, in_a_wave))


def split_into_waves(blocks: BlockSet, networks: Bools, bins: int) -> Ints:
    """Each network's wave, or -1 for the others. They go by recording, however the networks are stored."""
    if blocks.bins_in(networks) <= bins:
        return networks - 1
    sizes = np.empty_like(blocks.sizes)
    sizes[blocks.ranks] = blocks.sizes * networks
    return np.where(networks, to_offsets(sizes)[blocks.ranks] // bins, -1)


def sample_of(blocks: BlockSet, searched: Bools, bins: int) -> Bools:
    """The networks beside whose candidates all others are weighed: the first by id, up to a wave of so many bins."""
    return split_into_waves(blocks, searched, min(bins, LARGE_BINS)) == 0


def is_sure(places: Places) -> Bools:
    """The model is never very sure of a word as short as `the`, so it is enough that the pivot spells it."""
    return (places.scores >= SURE) | (places.accepted & (places.kinds != SOUND))


def page_tiers(places: Places, waves: Ints) -> Ints:
    """An order that later waves can't disturb, so that pages neither skip nor repeat a hit."""
    return np.where(is_sure(places), waves, waves.max(initial=0) + 1)
