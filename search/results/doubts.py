"""The candidates whose marks would teach most."""

from collections.abc import Collection

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.search.blocks import BlockSet
from saidwhen.search.ranking.heard import heard_keys
from saidwhen.search.ranking.places import SOUND, Places

MOST_DOUBTS, LEAST_ERRORS = 3, 0.3
# The ranker is too sure about words that it has not met, so its odds are raised to this power.
HUMILITY = 0.2


def doubts(blocks: BlockSet, places: Places, marked: Collection[str]) -> Ints:
    """One for each of the spellings, not yet `marked`, that are expected to hold most errors in one recording.

    A spelling that stands for a name comes mostly where the name is spoken, so one that comes everywhere counts less.
    """
    keys = heard_keys(blocks, places)
    chosen = np.flatnonzero((places.kinds == SOUND) & ~np.isin(keys, list(marked)))
    chosen = chosen[np.argsort(-places.scores[chosen], kind="stable")]
    right, wrong = places.scores[chosen] ** HUMILITY, (1 - places.scores[chosen]) ** HUMILITY
    errors = np.where(places.accepted[chosen], wrong, right) / (right + wrong)
    _, spellings, everywhere = np.unique(keys[chosen], return_inverse=True, return_counts=True)
    homes = spellings * len(blocks.members) + blocks.recordings_of(places.firsts[chosen])
    _, bests, groups, at_home = np.unique(homes, return_index=True, return_inverse=True, return_counts=True)
    gains = np.bincount(groups, errors) * np.sqrt(at_home / everywhere[spellings[bests]])
    bests = bests[np.argsort(-gains, kind="stable")[: np.count_nonzero(gains >= LEAST_ERRORS)]]
    return chosen[bests[np.sort(np.unique(spellings[bests], return_index=True)[1])[:MOST_DOUBTS]]]
