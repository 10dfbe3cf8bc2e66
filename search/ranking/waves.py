"""The default ranking from start to end.

A very common query is ranked in waves, a part of the archive at a time, so that its first page need not wait.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats
from saidwhen.search.distance import WEAKEST_DISTANCE, edits_within
from saidwhen.search.options import SearchOptions
from saidwhen.search.places import Found, Places, Scope
from saidwhen.search.query import Query
from saidwhen.search.ranking.budget import SAMPLE_BINS, Budget
from saidwhen.search.ranking.candidates import find_candidates
from saidwhen.search.ranking.ranker import Ranker
from saidwhen.search.ranking.scoring import make_plans, score, with_unranked
from saidwhen.search.rounds import Call, Search

# The candidates of one wave in an archive of the sample's size. Like the budget, it grows with the square root.
WAVE_CANDIDATES = 1000
LEAST_WAVE_CANDIDATES = 8000
# Hits from this score up are as good as each other, and a page lists them as their waves come.
SURE = 0.9
# With a ranked candidate less likely than this, only its distance keeps it among the weaker ones.
NOTEWORTHY = 0.001
# Up to this many unranked places are listed even for a page that does not reach them, so that the total is exact.
CHEAP_ENDS = 100_000


class Wave(NamedTuple):
    scopes: list[Scope]
    bins: int


class Part(NamedTuple):
    """What one wave lists from one block."""

    scope: Scope
    places: Places
    wave: int


def rank_by_model(
    budgets: Mapping[str, Budget], shown: Sequence[Scope], query: Query, ranker: Ranker, options: SearchOptions
) -> Search:
    """Scores draw on all that the budgets cover, so they do not change when fewer recordings are `shown`."""
    plans, expected = make_plans(query, budgets, ranker.confusions)
    finders = {code: partial(find_candidates, plan, ranker.confusions) for code, plan in plans.items()}
    masks = dict(shown)
    waves = [
        wave
        for wave in _waves([budgets[code] for code in sorted(plans)], expected)
        if any(block in masks and (masks[block] & wanted).any() for block, wanted in wave.scopes)
    ]
    parts: list[Part] = []
    sure = done = 0
    while done < len(waves) and (options.needed is None or sure < options.needed):
        scopes, bins = waves[done]
        found = yield [Call(scope, finders[scope.block.language]) for scope in scopes]
        for (block, wanted), places in zip(scopes, score(scopes, found, ranker, bins), strict=True):
            if block in masks:
                scope = Scope(block, wanted & masks[block])
                parts.append(Part(scope, _listed(scope, places, options.weaker), done))
                sure += int(np.count_nonzero(parts[-1].places.scores >= SURE))
        done += 1

    count = sum(len(part.places.firsts) for part in parts)
    unseen = count * sum(wave.bins for wave in waves[done:]) / max(1, sum(wave.bins for wave in waves[:done]))
    if options.weaker:
        ends = _weak_ends(budgets, shown, query) if options.needed is not None and count >= options.needed else 0
        if done < len(waves) or ends > CHEAP_ENDS:
            unseen = max(unseen, ends / 2, 1)
        else:
            more = yield [Call(part.scope, partial(with_unranked, query, part.places)) for part in parts]
            parts = [part._replace(places=places) for part, places in zip(parts, more, strict=True)]
    order = [-part.places.scores if options.needed is None else _page_order(part, len(waves)) for part in parts]
    return Found([part.scope.block for part in parts], [part.places for part in parts], order, ceil(unseen))


def _listed(scope: Scope, places: Places, weaker: bool) -> Places:
    listed = places.accepted
    if weaker:
        listed = listed | (places.scores >= NOTEWORTHY) | (places.distances <= WEAKEST_DISTANCE)
    places = places.take(listed)
    return places if scope.wanted.all() else places.take(scope.wanted[scope.block.networks_of(places.firsts)])


def _page_order(part: Part, waves: int) -> Floats:
    """An order that later waves can't disturb, so that pages neither skip nor repeat a hit."""
    scores = part.places.scores
    return np.where(scores >= SURE, part.wave - waves - 1, -scores)


def _waves(budgets: Sequence[Budget], candidates: float) -> Iterator[Wave]:
    """Runs of whole networks."""
    scopes, bins = [scope for budget in budgets for scope in budget.scopes], sum(budget.bins for budget in budgets)
    size = max(LEAST_WAVE_CANDIDATES, WAVE_CANDIDATES * sqrt(bins / SAMPLE_BINS))
    if candidates <= size:
        yield Wave(scopes, bins)
        return
    wave: list[Scope] = []
    filled = 0
    for block, wanted in scopes:
        sizes = np.diff(block.track.bin_offsets) * wanted
        turns = (filled + np.cumsum(sizes) - sizes) // ceil(bins * size / candidates)
        for turn in np.unique(turns):
            if turn and filled:
                yield Wave(wave, filled)
                wave, filled = [], 0
            wave.append(Scope(block, wanted & (turns == turn)))
            filled += int(sizes[turns == turn].sum())
    yield Wave(wave, filled)


def _weak_ends(budgets: Mapping[str, Budget], shown: Sequence[Scope], query: Query) -> float:
    ends = sum(
        budgets[code].expected_ends(phonemes, edits_within(WEAKEST_DISTANCE, len(phonemes)))
        for code, phonemes in query.pronunciations()
        if code in budgets
    )
    return ends * Budget(shown).bins / max(1, sum(budget.bins for budget in budgets.values()))
