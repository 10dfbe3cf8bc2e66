"""Choosing one proposal for each place."""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import allocating_helper, count_up_to, helper
from saidwhen.indexer.model.network import LONG_SILENCE_TICKS
from saidwhen.search.blocks.chunks import Runs
from saidwhen.search.blocks.tables import Times, longest_pause
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.places import UNMEASURED
from saidwhen.search.ranking.proposals import Proposal
from saidwhen.search.ranking.text_matches import LONGEST_PAUSE_TICKS
from saidwhen.search.ranking.weighted import Pricing, pricing_of
from saidwhen.search.scan.matches import Track, one_per_place, plain_edits


@allocating_helper
def choose(
    proposals: np.ndarray,
    order: Ints,
    unpacked: tuple[Runs, Track, Times],
    query: EncodedQuery,
    pricing: Pricing,
    is_phrase: bool,
) -> Ints:
    """Their positions. `order` sorts them by their last bins, and all are unpacked."""
    spans, costs = np.empty((3, len(order)), np.int64), np.empty(len(order))
    chosen, firsts, lasts, column = spans[0], spans[1], spans[2], np.empty(query.longest + 1, np.int64)
    limit, possible, count = LONGEST_PAUSE_TICKS if is_phrase else LONG_SILENCE_TICKS, 0, 0
    for position in order:
        own: Proposal = proposals[position]
        costs[possible] = (
            _cost(own, unpacked, query, pricing, limit, column) if own.text_match or own.has_words else own.cost
        )
        chosen[possible], firsts[possible], lasts[possible] = position, own.first, own.last
        possible += costs[possible] < np.inf
    for at, is_kept in enumerate(one_per_place(firsts[:possible], lasts[:possible], costs[:possible])):
        chosen[count], firsts[count], lasts[count] = chosen[at], firsts[at], lasts[at]
        count += is_kept
    # What the scan alone found may be dropped as hopeless, but not where a spelling points to the same place.
    for other in proposals:
        at = count_up_to(lasts[:count], other.first - 1) if other.cost > 0 else count
        if at < count and firsts[at] <= other.last:
            proposals[chosen[at]].distance = UNMEASURED
    return chosen[:count]


@helper
def _cost(
    own: Proposal, unpacked: tuple[Runs, Track, Times], query: EncodedQuery, pricing: Pricing, limit: int, column: Ints
) -> float:
    """Infinite if it has too long a pause. A text match takes the reading of its spelling that sounds most like it."""
    runs, track, times = unpacked
    run = count_up_to(runs.origins, own.first) - 1
    shift = runs.origins[run] - runs.bin_offsets[run]
    span = own.first - shift, own.last - shift
    pause = longest_pause(times, span[0], span[1]) if own.has_words else 0
    if pause > limit or not own.text_match:
        return np.inf if pause > limit else float(own.cost)
    spelling, least = query.spelled_as[own.reading], 1.0
    for reading in range(len(query.spelled_as) if len(query.spelled_as) > 1 else 0):
        if query.spelled_as[reading] == spelling:
            symbols = pricing_of(pricing, reading).symbols
            edits = plain_edits(track, run, span, symbols, column)
            if edits / (edits + 1) - len(symbols) / 1e4 < least:
                own.reading, least = reading, edits / (edits + 1) - len(symbols) / 1e4
    # In `no, no no`, the phrase `no no` is the pair that has no pause in it.
    return float(own.cost + pause + least)
