"""Retrieval: a query's candidates in one block, by sound, through the vocabulary and in the posteriors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.blocks import Scope
from saidwhen.search.ranking.features.describing import describe
from saidwhen.search.ranking.features.names import FEATURES
from saidwhen.search.ranking.places import UNMEASURED, Candidates
from saidwhen.search.ranking.planning import Plan, Plans
from saidwhen.search.ranking.posterior_matches import FITS, find_posterior_matches
from saidwhen.search.ranking.text_matches import TEXT_MATCH, find_text_matches
from saidwhen.search.ranking.weighted import Pricing
from saidwhen.search.ranking.word_matches import OTHER_FORM, Kin, find_kin, find_near_words, find_word_matches
from saidwhen.search.scan.matches import Matches, best_of, find_matches

# What a place that is spelled costs, against any that only sounds alike. The pivot's spelling counts twice.
SPELLED = -1e6


class Proposals(NamedTuple):
    """Places that one way of looking has found."""

    firsts: Ints
    lasts: Ints
    costs: Floats
    """Of those that overlap, the cheapest is kept."""
    readings: int = 0
    distances: Floats | float = UNMEASURED
    text_matches: Ints | int = 0
    is_form: Bools | bool = False
    rival_odds: Floats | float = 0.0


def find_candidates(plans: Plans, scope: Scope) -> Candidates:
    block, plan = scope.block, plans[scope.block.language]
    sounds, _ = plan.confusions
    symbols, kin = block.encode(plan.phonemes), find_kin(block, plan.slots)
    proposals = [*_by_reading(scope, plan, symbols), *_by_vocabulary(scope, plan, kin), *_by_posteriors(scope, plan)]
    if not (proposals := [it for it in proposals if len(it.firsts)]):
        return NO_CANDIDATES
    pricing = Pricing(symbols, plan.query.rows, sounds.columns_of(block), sounds.table)
    return describe(block, plan, pricing, kin, _one_for_each_place(proposals))


def _by_reading(scope: Scope, plan: Plan, symbols: Ints) -> Iterator[Proposals]:
    """Of places that sound like the query, the one with the reading that matches most comes first."""
    block, wanted = scope
    spellings = {}
    for reading, limit in enumerate(plan.edits):
        own = symbols[plan.query.phonemes_of(reading)]
        near = find_matches(block.track, block.planes, own, limit, wanted)
        yield Proposals(near.firsts, near.lasts, 2.0 * near.edits - len(own), reading, near.edits / len(own))
        letters = plan.query.letters_of(reading)
        if not len(letters):
            continue
        if (key := letters.tobytes()) not in spellings:
            spellings[key] = find_text_matches(block.words, block.times, letters, len(plan.slots) > 1, wanted)
        firsts, lasts, by_pivot, pauses, rival_odds = spellings[key]
        if len(firsts):
            kinds = TEXT_MATCH + by_pivot
            # In `no, no no`, the phrase `no no` is the pair that has no pause in it.
            costs = SPELLED * kinds + pauses - rival_odds + _misfits(near, firsts, lasts) - len(own) / 1e4
            yield Proposals(firsts, lasts, costs, reading, UNMEASURED, kinds, False, rival_odds)


def _by_vocabulary(scope: Scope, plan: Plan, kin: Kin) -> Iterator[Proposals]:
    block, wanted = scope
    kin = kin if plan.query.takes_forms else kin.without_forms()
    # Words in Latin letters that are spelled just as the query is have been found already.
    if plan.word_edits or OTHER_FORM in kin.kinds or not all(slot.spelling.isascii() for slot in plan.slots):
        firsts, lasts, by_pivot, edits, is_form = find_word_matches(block, kin, plan.rarest, plan.word_edits, wanted)
        kinds = (TEXT_MATCH + by_pivot) * (edits == 0)
        costs = np.where(edits, edits - by_pivot / 2 - 1e4, SPELLED * (kinds - 0.25 - 0.25 * is_form))
        yield Proposals(firsts, lasts, costs, plan.usual, UNMEASURED, kinds, is_form & (edits == 0))
    if plan.letter_edits:
        firsts, lasts = find_near_words(scope, plan.query.letters_of(plan.usual), plan.letter_edits)
        yield Proposals(firsts, lasts, 1 + 1 / (1 + lasts - firsts), plan.usual)


def _by_posteriors(scope: Scope, plan: Plan) -> Iterator[Proposals]:
    if scope.block.frames and plan.posterior_edits >= 0:
        letters = plan.query.letters_of(plan.usual)
        firsts, lasts = find_posterior_matches(scope, scope.block.frames, letters, plan.posterior_edits)
        yield Proposals(firsts, lasts, 2 + 1 / (1 + lasts - firsts), plan.usual)


def _one_for_each_place(proposals: list[Proposals]) -> Candidates:
    fields = [np.empty(sum(len(it.firsts) for it in proposals), kind) for kind in _FIELD_TYPES]
    start = 0
    for part in proposals:
        for field, values in zip(fields, part, strict=True):
            field[start : start + len(part.firsts)] = values
        start += len(part.firsts)
    firsts, lasts, costs, *rest = fields
    best = best_of([(firsts, lasts, costs)])
    found = Candidates(*(field[best] for field in (firsts, lasts, *rest)))
    # What the scan alone found may be dropped as hopeless, but not where a spelling points to the same place.
    if len(spelled := np.flatnonzero(costs > 0)):
        found.distances[found.lasts.searchsorted(firsts[spelled]).clip(max=len(best) - 1)] = UNMEASURED
    return found


_FIELD_TYPES = (np.int64, np.int64, float, np.int64, float, np.int64, np.bool_, float)
NO_CANDIDATES = Candidates._make(
    [np.empty(0, kind) for kind in (*_FIELD_TYPES[:2], *_FIELD_TYPES[3:], np.int64)]
    + [np.empty((0, len(names)), np.float32) for names in (FEATURES, FITS)]
)


def _misfits(near: Matches, firsts: Ints, lasts: Ints) -> Floats:
    """From 0 to 1, how badly a reading matches at each span."""
    if not len(near.lasts):
        return np.ones(len(firsts))
    found = np.minimum(np.searchsorted(near.lasts, firsts), len(near.lasts) - 1)
    overlaps = (near.lasts[found] >= firsts) & (near.firsts[found] <= lasts)
    return np.where(overlaps, near.edits[found] / (near.edits[found] + 1), 1)
