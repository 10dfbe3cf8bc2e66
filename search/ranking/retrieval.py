"""Retrieval: a query's candidates in one block, by sound and by spelling, with their features."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.languages import Phonemes
from saidwhen.search.blocks import Scope
from saidwhen.search.query import Query, phonemes_of
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.costs import Confusions
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.features.describing import describe
from saidwhen.search.ranking.places import Candidates
from saidwhen.search.ranking.text_matches import TEXT_MATCH, find_text_matches
from saidwhen.search.ranking.weighted import Pricing
from saidwhen.search.scan.matches import Matches, best_of, find_matches


class Plan(NamedTuple):
    """How a query is searched in one language."""

    query: EncodedQuery
    phonemes: Phonemes
    """Those of all the readings, one after another."""
    edits: Sequence[int]
    """The most that each reading may have."""


def make_plans(query: Query, budgets: Mapping[str, Budget], confusions: Confusions) -> tuple[dict[str, Plan], float]:
    """A plan for each language, and about how many candidates they give in all."""
    plans, expected = {}, 0.0
    for code in query.readings.keys() & budgets.keys():
        encoded = EncodedQuery.from_query(query, code, confusions)
        readings = list(map(phonemes_of, query.readings[code]))
        edits, count = budgets[code].edits(readings, encoded.ranks)
        plans[code], expected = Plan(encoded, sum(readings, ()), edits), expected + count
    return plans, expected


def find_candidates(plans: Mapping[str, Plan], confusions: Confusions, scope: Scope) -> Candidates:
    block, plan = scope.block, plans[scope.block.language]
    symbols = block.encode(plan.phonemes)
    pricing = Pricing(symbols, plan.query.rows, confusions.columns_of(block), confusions.table)
    return describe(block, plan.query, pricing, _one_for_each_place(scope, plan, symbols))


def _one_for_each_place(scope: Scope, plan: Plan, symbols: Ints) -> Candidates:
    """A place that spells the query comes before one that sounds like it, and then the reading that matches most."""
    block, wanted = scope
    parts, ranks, spellings = [], [], {}
    for reading, limit in enumerate(plan.edits):
        own = symbols[plan.query.phonemes_of(reading)]
        near = find_matches(block.track, block.planes, own, limit, wanted)
        firsts, lasts, edits = near
        zeros = np.zeros(len(firsts), np.int64)
        parts.append((firsts, lasts, zeros + reading, edits / len(own), zeros, zeros * 0.0))
        ranks.append((firsts, lasts, 2.0 * edits - len(own)))
        letters = plan.query.letters_of(reading)
        if not len(letters):
            continue
        if (key := letters.tobytes()) not in spellings:
            spellings[key] = find_text_matches(block.words, block.times, letters, wanted)
        firsts, lasts, by_pivot, pauses, rival_odds = spellings[key]
        if len(firsts):
            kinds = TEXT_MATCH + by_pivot
            parts.append((firsts, lasts, np.full(len(firsts), reading), np.zeros(len(firsts)), kinds, rival_odds))
            # In `no, no no`, the phrase `no no` is the pair that has no pause in it.
            costs = -1e6 * kinds + pauses - rival_odds + _misfits(near, firsts, lasts) - len(own) / 1e4
            ranks.append((firsts, lasts, costs))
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
