"""Places that sound like the query: the scan's matches, less those that no alignment could make hopeful."""

from collections.abc import Iterator

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.chunks import Chunks
from saidwhen.search.blocks.scanning import scan_block, verify_ends
from saidwhen.search.blocks.tables import GROUP_START, UNIT_SHIFT
from saidwhen.search.ranking.planning import Plan, Scan
from saidwhen.search.ranking.proposals import Proposals, in_block_bins, make_proposals, propose
from saidwhen.search.ranking.weighted import EDGE_COST, MARGIN_BINS, Pricing, margin_for, prices_of, pricing_of, widened
from saidwhen.search.scan.matches import Matches, Track, verify

# For sums that are rounded otherwise than the alignment's.
LEEWAY = 0.001
# In nats.
USUAL_EDIT_COST = 3.0

Hopeless = tuple[float, float]
"""As in Tolerance: anywhere, and where the words are trusted."""


def propose_by_sound(scope: Scope, plan: Plan, pricing: Pricing) -> Iterator[np.ndarray]:
    hopeless = plan.tolerance.hopeless, plan.tolerance.hopeless_if_trusted
    for scan in plan.scans:
        start, stop = pricing.offsets[scan.readings[0] : scan.readings[0] + 2]
        if len(ends := scan_block(scope, pricing.symbols[start:stop], scan.edits)):
            yield _propose(scope.block.chunks, scope.wanted, ends, scan, pricing, hopeless)


@kernel
def _propose(chunks: Chunks, wanted: Bools, ends: Ints, scan: Scan, whole: Pricing, hopeless: Hopeless) -> np.ndarray:
    """Of places that sound like the query, the one with the reading that matches most comes first."""
    pricing = pricing_of(whole, scan.readings[0])
    runs, track, matches = verify_ends(chunks, wanted, ends, pricing.symbols, scan.edits, scan.slack + MARGIN_BINS)
    beside, spare = np.empty(len(matches.lasts) * (2 * scan.slack + 1), np.int64), np.empty((2, len(whole.symbols)))
    proposals, count = make_proposals(len(beside) * len(scan.readings), len(track.flags)), 0
    for reading in scan.readings:
        pricing, is_first = pricing_of(whole, reading), reading == scan.readings[0]
        if not is_first:
            matches = verify(track, pricing.symbols, min(scan.edits, (len(pricing.symbols) - 1) // 2), beside[:count])
        excesses = np.empty(len(matches.lasts))
        _propose_hopeful(track, matches, pricing, hopeless, reading, spare, excesses, proposals)
        if is_first and len(scan.readings) > 1:
            count = _note_beside(matches.lasts, excesses, scan.slack, len(track.flags), beside)
    return in_block_bins(proposals, runs)


@helper
def _note_beside(lasts: Ints, excesses: Floats, slack: int, bins: int, out: Ints) -> int:
    """The bins at which a reading that is so many edits away may have a hopeful match. Returns their number."""
    count = done = 0
    for match, last in enumerate(lasts):
        if excesses[match] <= slack * USUAL_EDIT_COST:
            for place in range(max(done, last - slack), min(bins, last + slack + 1)):
                out[count], count, done = place, count + 1, place + 1
    return count


@helper
def _propose_hopeful(
    track: Track,
    matches: Matches,
    pricing: Pricing,
    hopeless: Hopeless,
    reading: int,
    spare: Floats,
    excesses: Floats,
    proposals: Proposals,
) -> None:
    """Fills in by how much, at the least, each is past hope."""
    count, run = len(pricing.symbols), 0
    for match in range(len(matches.firsts)):
        first, last, edits = matches.firsts[match], matches.lasts[match], matches.edits[match]
        while track.bin_offsets[run + 1] <= last:
            run += 1
        cost = _least_cost(track, run, widened(track, first, last, margin_for(count)), pricing, spare)
        excesses[match] = cost - hopeless[_is_trusted(track, first, last)] * pricing.worth
        if excesses[match] <= LEEWAY:
            propose(proposals, first, last, 2.0 * edits - count, reading).distance = edits / count


@helper
def _is_trusted(track: Track, first: int, last: int) -> int:
    """1 if none of the bins was kept in phonemes."""
    for place in range(first, last + 1):
        if not track.flags[place] >> UNIT_SHIFT:
            return 0
    return 1


@helper
def _least_cost(track: Track, run: int, span: tuple[int, int], pricing: Pricing, spare: Floats) -> float:
    """No more than that of the weighted alignment: a bin has its cheapest arc, and any syllable may be a word."""
    count, width, (deleting, _) = len(pricing.symbols), track.sources[run], prices_of(pricing, EPSILON)
    mixture, totals, least, opening = spare[0], spare[1], 0.0, 0.0
    for row in range(count):
        least = totals[row] = least + deleting[row]
    cells = track.cells[track.cell_offsets[run] + (span[0] - track.bin_offsets[run]) * width :]
    flags, least = track.flags[span[0] : span[1] + 1], np.inf
    for place in range(len(flags)):
        pivots = cells[np.uint64(place * width)]
        joining, skipping = prices_of(pricing, pivots)
        is_inside = place + 1 < len(flags) and not flags[place + 1] & GROUP_START
        for source in range(width):
            cell = cells[np.uint64(place * width + source)]
            is_inside = is_inside and min(cell, cells[np.uint64((place + 1) * width + source)]) >= FIRST_SYMBOL
            if cell != pivots and cell >= EPSILON:
                others, other_skipping = prices_of(pricing, cell)
                for row in range(count):
                    mixture[row] = min(joining[row], others[row])
                joining, skipping = mixture, min(skipping, other_skipping)
        diagonal, opening = opening, min(opening + skipping, EDGE_COST * is_inside)
        above = opening
        for row in range(count):
            cost = min(diagonal + joining[row], totals[row] + skipping)
            diagonal, above = totals[row], min(cost, above + deleting[row])
            totals[row] = above
        least = min(least, above + EDGE_COST * is_inside)
    return least
