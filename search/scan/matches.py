"""From the kernel's candidate bins to exact distances and spans, one for each place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import kernel
from saidwhen.indexer.model.network import ABSENT, EPSILON
from saidwhen.search.scan.kernel import scan
from saidwhen.search.scan.planes import all_stripes, stripes_of

BREAK = 1
"""The flag of a bin that no match may reach from the bin before."""

# A cell of the table is edits << SPAN_BITS | bins spanned, so that the least is the shortest of the best.
SPAN_BITS = 32
ONE_EDIT = 1 << SPAN_BITS
FAR = 1 << 60


class Track(NamedTuple):
    """Networks laid end to end, with their bins numbered throughout."""

    cells: Ints
    flags: Ints
    bin_offsets: Ints
    cell_offsets: Ints
    sources: Ints
    """How many cells a bin has, in each network."""
    symbols: int


class Matches(NamedTuple):
    """In the order of their last bins."""

    firsts: Ints
    lasts: Ints
    edits: Ints


def find_matches(track: Track, planes: Ints, query: Ints, edits: int, wanted: Bools) -> Matches:
    """The matches in the `wanted` networks of a track that has a plane for every symbol."""
    ends = candidate_ends(planes, stripes_of(planes, track.bin_offsets, wanted), EPSILON, query, edits)
    return verify(track, query, edits, ends, wanted)


def candidate_ends(planes: Ints, stripes: Ints, epsilon: int, query: Ints, edits: int) -> Ints:
    ends = np.empty(1024 + 16 * planes.shape[1] * planes.shape[2], np.int64)
    count = scan(planes, stripes, epsilon, _tail(query, edits), edits, ends)
    if count > len(ends):
        ends = np.empty(count, np.int64)
        scan(planes, stripes, epsilon, _tail(query, edits), edits, ends)
    ends = ends[:count]
    ends.sort()
    return ends


def count_ends(planes: Ints, query: Ints, edits: int) -> int:
    return scan(planes, all_stripes(planes), EPSILON, _tail(query, edits), edits, np.empty(0, np.int64))


def _tail(query: Ints, edits: int) -> Ints:
    """A match's tail is a match of the query's tail, and one this long seldom occurs by chance."""
    return query[-(2 * edits + 7) :]


def verify(track: Track, query: Ints, edits: int, ends: Ints, wanted: Bools) -> Matches:
    if not len(ends):
        return Matches(ends, ends, ends)
    firsts, lasts, costs = _verify(*track, query, edits, ends, wanted)
    keep = one_per_place(firsts, lasts, costs)
    return Matches(firsts[keep], lasts[keep], costs[keep].astype(np.int64))


def best_of(found: Sequence[tuple[Ints, Ints, Floats]]) -> Ints:
    """Of several lists of (firsts, lasts, costs), the positions in their concatenation that are best at their place."""
    firsts, lasts, costs = (np.concatenate(parts) for parts in zip(*found, strict=True))
    order = np.argsort(lasts, kind="stable")
    return order[one_per_place(firsts[order], lasts[order], costs[order].astype(np.float64))]


@kernel
def one_per_place(firsts: Ints, lasts: Ints, costs: Floats) -> Bools:
    """Take spans from the cheapest on, the earlier of equals first, passing over any that overlaps one taken."""
    keep = np.zeros(len(lasts), np.bool_)
    open_ = np.ones(len(lasts), np.bool_)
    stop = len(lasts)
    while stop:
        # One cluster of overlapping spans.
        start, reach = stop - 1, firsts[stop - 1]
        while start and lasts[start - 1] >= reach:
            start -= 1
            reach = min(reach, firsts[start])
        longest = 0
        for span in range(start, stop):
            longest = max(longest, lasts[span] - firsts[span])
        # A pass for each distinct cost, of which there are few.
        while True:
            cheapest = np.inf
            for span in range(start, stop):
                if open_[span]:
                    cheapest = min(cheapest, costs[span])
            if cheapest == np.inf:
                break
            for span in range(start, stop):
                if open_[span] and costs[span] == cheapest:
                    keep[span] = True
                    other = span
                    while other >= start and lasts[other] >= firsts[span]:
                        open_[other] = False
                        other -= 1
                    other = span + 1
                    while other < stop and lasts[other] - longest <= lasts[span]:
                        if firsts[other] <= lasts[span]:
                            open_[other] = False
                        other += 1
        stop = start
    return keep


@kernel
def _verify(
    cells: Ints,
    flags: Ints,
    bin_offsets: Ints,
    cell_offsets: Ints,
    sources: Ints,
    symbols: int,
    query: Ints,
    edits: int,
    ends: Ints,
    wanted: Bools,
) -> tuple[Ints, Ints, Floats]:
    """Fill in the table, with spans and breaks, over just the bins that lead up to each candidate."""
    rows, limit = len(query), (edits + 1) << SPAN_BITS
    column = np.empty(rows + 1, np.int64)
    seen_at = np.full(symbols, -1, np.int64)
    firsts, lasts, costs = np.empty(len(ends), np.int64), np.empty(len(ends), np.int64), np.empty(len(ends))
    count = network = deepest = 0
    done = -2
    for end in ends:
        if end >= len(flags):
            break
        while bin_offsets[network + 1] <= end:
            network += 1
        if not wanted[network]:
            continue
        width = sources[network]
        origin = cell_offsets[network] - bin_offsets[network] * width

        # A match covers at most rows + edits bins that have no epsilon arc.
        start, room = end, rows + edits
        while start > done + 1 and not flags[start] & BREAK:
            solid = 1
            for cell in range(origin + start * width, origin + (start + 1) * width):
                if cells[cell] == EPSILON:
                    solid = 0
            room -= solid
            if room == 0:
                break
            start -= 1

        for place in range(start, end + 1):
            if place != done + 1 or flags[place] & BREAK:
                deepest = min(edits, rows)
                for row in range(rows + 1):
                    column[row] = row << SPAN_BITS if row <= deepest else FAR
            for cell in range(origin + place * width, origin + (place + 1) * width):
                seen_at[cells[cell]] = place
            seen_at[ABSENT] = -1
            skip = 1 if seen_at[EPSILON] == place else ONE_EDIT + 1
            diagonal = above = 0
            row = 1
            # Below the deepest cell within the limit, only its diagonal neighbour can come within it.
            while row <= min(rows, deepest + 1) or (row <= rows and above + ONE_EDIT < limit):
                step = 1 if seen_at[query[row - 1]] == place else ONE_EDIT + 1
                above = min(diagonal + step, column[row] + skip, above + ONE_EDIT)
                diagonal, column[row] = column[row], above
                row += 1
            deepest = row - 1
            while column[deepest] >= limit:
                column[deepest] = FAR
                deepest -= 1
            done = place
        if deepest == rows:
            firsts[count], lasts[count] = end + 1 - (column[rows] & (ONE_EDIT - 1)), end
            costs[count] = column[rows] >> SPAN_BITS
            count += 1
    return firsts[:count], lasts[:count], costs[:count]
