"""Places that sound like the query: the scan's matches, less those that no alignment could make hopeful."""

from collections.abc import Iterator, Sequence

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import allocating_helper, helper, kernel
from saidwhen.indexer.model.network import EPSILON
from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.chunks import Chunks
from saidwhen.search.blocks.scanning import scan_block, verify_ends
from saidwhen.search.ranking.costs import NOTHING
from saidwhen.search.ranking.planning import Scan
from saidwhen.search.ranking.proposals import Proposals, in_block_bins, make_proposals, propose
from saidwhen.search.ranking.weighted import MARGIN_BINS, Pricing, margin_for, pricing_of, widened, worth_of
from saidwhen.search.scan.matches import Matches, Track, verify

# For sums that are rounded otherwise than the alignment's.
LEEWAY = 0.001


def propose_by_sound(scope: Scope, scans: Sequence[Scan], pricing: Pricing, hopeless: float) -> Iterator[np.ndarray]:
    for scan in scans:
        start, stop = pricing.offsets[scan.readings[0] : scan.readings[0] + 2]
        if len(ends := scan_block(scope, pricing.symbols[start:stop], scan.edits)):
            yield _propose(scope.block.chunks, scope.wanted, ends, scan, pricing, hopeless)


@kernel
def _propose(chunks: Chunks, wanted: Bools, ends: Ints, scan: Scan, whole: Pricing, hopeless: float) -> np.ndarray:
    """Of places that sound like the query, the one with the reading that matches most comes first."""
    leading = pricing_of(whole, scan.readings[0]).symbols
    runs, track, matches = verify_ends(chunks, wanted, ends, leading, scan.edits, scan.slack + MARGIN_BINS)
    beside = _beside(matches.lasts, scan.slack, len(track.flags))
    proposals = make_proposals(len(beside) * len(scan.readings), len(track.flags))
    for position, reading in enumerate(scan.readings):
        pricing = pricing_of(whole, reading)
        if position:
            matches = verify(track, pricing.symbols, min(scan.edits, (len(pricing.symbols) - 1) // 2), beside)
        prices = np.empty((track.symbols + 3, len(pricing.symbols) + 1), np.float32)
        _propose_hopeful(track, matches, pricing, prices, hopeless * worth_of(pricing), reading, proposals)
    return in_block_bins(proposals, runs)


@allocating_helper
def _beside(bins: Ints, slack: int, total: int) -> Ints:
    near, count, done = np.empty(len(bins) * (2 * slack + 1), np.int64), 0, 0
    for place in bins:
        for other in range(max(done, place - slack), min(total, place + slack + 1)):
            near[count], count, done = other, count + 1, other + 1
    return near[:count]


@helper
def _propose_hopeful(
    track: Track, matches: Matches, pricing: Pricing, prices: Floats, most: float, reading: int, proposals: Proposals
) -> None:
    count, costs = len(pricing.symbols), pricing.table.costs
    for symbol in range(track.symbols):
        prices[symbol, count] = costs[NOTHING, pricing.columns[symbol]]
        for row in range(count):
            prices[symbol, row] = costs[pricing.rows[row], pricing.columns[symbol]] * (symbol != pricing.symbols[row])
    run = 0
    for match in range(len(matches.firsts)):
        first, last, edits = matches.firsts[match], matches.lasts[match], matches.edits[match]
        while track.bin_offsets[run + 1] <= last:
            run += 1
        if (
            not edits
            or _least_cost(track, run, widened(track, first, last, margin_for(count)), prices) <= most + LEEWAY
        ):
            propose(proposals, first, last, 2.0 * edits - count, reading).distance = edits / count


@helper
def _least_cost(track: Track, run: int, span: tuple[int, int], prices: Floats) -> float:
    """No more than that of the weighted alignment: each bin has its cheapest arc, and word edges are free.

    A row of `prices` has what a symbol costs for each phoneme, and then for none. The last rows are spare.
    """
    count, width, cells = prices.shape[1] - 1, track.sources[run], track.cells
    mixture, totals, deleting = len(prices) - 1, prices[-2], prices[EPSILON]
    least = np.float32(0)
    for row in range(count):
        least = totals[row] = least + deleting[row]
    origin = track.cell_offsets[run] + (span[0] - track.bin_offsets[run]) * width
    for start in range(origin, origin + (span[1] + 1 - span[0]) * width, width):
        chosen = int(np.int64(cells[start]))
        for cell in cells[start + 1 : start + width]:
            if cell != cells[start] and cell >= EPSILON:
                for row in range(count + 1):
                    prices[mixture, row] = min(prices[chosen, row], prices[cell, row])
                chosen = mixture
        joining, diagonal, above = prices[chosen], np.float32(0), np.float32(0)
        for row in range(count):
            cost = min(diagonal + joining[row], totals[row] + joining[count])
            diagonal, above = totals[row], min(cost, above + deleting[row])
            totals[row] = above
        least = min(least, above)
    return float(least)
