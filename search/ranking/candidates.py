"""One block's candidates for a query, with their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.languages import Phonemes
from saidwhen.search.places import Scope
from saidwhen.search.ranking.costs import Confusions
from saidwhen.search.ranking.features import SPELLED, Candidates, describe
from saidwhen.search.ranking.spelled import find_spelled
from saidwhen.search.ranking.wording import Wording
from saidwhen.search.scan.matches import Matches, best_of, find_matches


@dataclass(frozen=True)
class Plan:
    """How a query is searched in one language."""

    wording: Wording
    phonemes: Phonemes
    """Those of all the readings, one after another."""
    edits: Sequence[int]
    """The most that each reading may have."""


class Described(NamedTuple):
    firsts: Ints
    lasts: Ints
    networks: Ints
    distances: Floats
    spelled: Ints
    rival_odds: Floats
    heard: Ints
    """A hash of what the reference heard."""
    features: Floats


def find_candidates(plan: Plan, confusions: Confusions, scope: Scope) -> Described:
    block = scope.block
    symbols = block.encode(plan.phonemes)
    found = _one_for_each_place(scope, plan, symbols)
    features, kept, heard = describe(block, plan.wording, symbols, confusions, found)
    firsts = found.firsts[kept]
    return Described(
        firsts,
        found.lasts[kept],
        block.networks_of(firsts),
        found.distances[kept],
        found.spelled[kept],
        found.rival_odds[kept],
        heard,
        features,
    )


def _one_for_each_place(scope: Scope, plan: Plan, symbols: Ints) -> Candidates:
    """A place that spells the query comes before one that sounds like it, and then the reading that matches most."""
    block, wanted = scope
    parts, ranks, spellings = [], [], {}
    for reading, limit in enumerate(plan.edits):
        own = symbols[plan.wording.phonemes_of(reading)]
        near = find_matches(block.track, block.planes, own, limit, wanted)
        firsts, lasts, edits = near
        zeros = np.zeros(len(firsts), np.int64)
        parts.append((firsts, lasts, zeros + reading, edits / len(own), zeros, zeros * 0.0))
        ranks.append((firsts, lasts, 2.0 * edits - len(own)))
        letters = plan.wording.letters_of(reading)
        if not len(letters):
            continue
        if (key := letters.tobytes()) not in spellings:
            spellings[key] = find_spelled(block.words, block.times, letters, wanted)
        firsts, lasts, by_reference, pauses, rival_odds = spellings[key]
        if len(firsts):
            spelled = SPELLED + by_reference
            parts.append((firsts, lasts, np.full(len(firsts), reading), np.zeros(len(firsts)), spelled, rival_odds))
            # In `no, no no`, the phrase `no no` is the pair that has no pause in it.
            ranks.append(
                (firsts, lasts, -1e6 * spelled + pauses - rival_odds + _misfits(near, firsts, lasts) - len(own) / 1e4)
            )
    if len(parts) == 1:
        return Candidates(*parts[0])
    best = best_of(ranks)
    return Candidates(*(np.concatenate(field)[best] for field in zip(*parts, strict=True)))


def _misfits(near: Matches, firsts: Ints, lasts: Ints) -> Floats:
    """From 0 to 1, how badly a reading matches at each span."""
    if not len(near.lasts):
        return np.ones(len(firsts))
    found = np.minimum(np.searchsorted(near.lasts, firsts), len(near.lasts) - 1)
    overlaps = (near.lasts[found] >= firsts) & (near.firsts[found] <= lasts)
    return np.where(overlaps, near.edits[found] / (near.edits[found] + 1), 1)
