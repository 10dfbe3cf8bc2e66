"""From the kernel's candidate bins to exact distances and spans, one for each place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import ABSENT, EPSILON, FIRST_SYMBOL
from saidwhen.search.scan.kernel import scan
from saidwhen.search.scan.planes import Planes, all_stripes

BREAK = 1
"""The flag of a bin that no match may reach from the bin before."""

# A cell of the table is edits << SPAN_BITS | bins spanned, so that the least is the shortest of the best.
SPAN_BITS = 32
ONE_EDIT = 1 << SPAN_BITS
FAR = 1 << 60
# Up to so many, filling in every row is quicker than branching.
SHORT_ROWS = 16


class Track(NamedTuple):
    """Networks laid end to end, with their bins numbered throughout."""

    cells: Ints
    flags: Ints
    bin_offsets: Ints
    cell_offsets: Ints
    sources: Ints
    """How many cells a bin has, in each network."""
    symbols: int

    def grid(self, network: int) -> Ints:
        """Its bins by its sources."""
        cells = self.cells[self.cell_offsets[network] : self.cell_offsets[network + 1]]
        return cells.reshape(-1, self.sources[network])


class Matches(NamedTuple):
    """In the order of their last bins."""

    firsts: Ints
    lasts: Ints
    edits: Ints


def find_matches(track: Track, planes: Planes, query: Ints, edits: int) -> Matches:
    return verify(track, query, edits, candidate_ends(planes, all_stripes(planes.bits), query, edits))


def candidate_ends(planes: Planes, stripes: Ints, query: Ints, edits: int) -> Ints:
    ends = np.empty(1024 + 8 * planes.bits.shape[1] * planes.bits.shape[2], np.int64)
    count = scan(planes, stripes, _tail(query, edits), edits, ends)
    if count > len(ends):
        ends = np.empty(count, np.int64)
        scan(planes, stripes, _tail(query, edits), edits, ends)
    ends = ends[:count]
    ends.sort()
    return ends


def count_ends(planes: Planes, query: Ints, edits: int) -> int:
    """With no edits, they are those of the whole query."""
    return scan(planes, all_stripes(planes.bits), _tail(query, edits) if edits else query, edits, np.empty(0, np.int64))


def _tail(query: Ints, edits: int) -> Ints:
    """A match's tail is a match of the query's tail, and one this long seldom occurs by chance."""
    return query[-(2 * edits + 7) :]


@kernel
def verify(track: Track, query: Ints, edits: int, ends: Ints) -> Matches:
    """Of the matches that end at these sorted bins, the best at each place."""
    firsts, lasts, errors = np.empty(len(ends), np.int64), np.empty(len(ends), np.int64), np.empty(len(ends), np.int64)
    costs, column, seen_at = (
        np.empty(len(ends)),
        np.empty(len(query) + 1, np.int64),
        np.full(track.symbols, -1, np.int64),
    )
    found, count = _verify(track, query, edits, ends, (column, seen_at), (firsts, lasts, costs)), 0
    for match, is_kept in enumerate(one_per_place(firsts[:found], lasts[:found], costs[:found])):
        firsts[count], lasts[count], errors[count] = firsts[match], lasts[match], costs[match]
        count += is_kept
    return Matches(firsts[:count], lasts[:count], errors[:count])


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


@helper
def _verify(
    track: Track, query: Ints, edits: int, ends: Ints, spare: tuple[Ints, Ints], out: tuple[Ints, Ints, Floats]
) -> int:
    """Fill in the table, with spans and breaks, over just the bins that lead up to each candidate."""
    (cells, flags, bin_offsets, cell_offsets, sources, _), (column, seen_at), (firsts, lasts, costs) = track, spare, out
    rows, limit = len(query), (edits + 1) << SPAN_BITS
    count = network = deepest = 0
    done = -2
    for end in ends:
        if end >= len(flags):
            break
        while bin_offsets[network + 1] <= end:
            network += 1
        width = sources[network]
        origin = cell_offsets[network] - bin_offsets[network] * width

        # A match covers at most rows + edits bins that have no epsilon arc.
        start, room = end, rows + edits
        while start > done + 1 and not flags[start] & BREAK:
            solid = True
            for source in range(width):
                solid &= cells[np.uint64(origin + start * width + source)] != EPSILON
            room -= solid
            if room == 0:
                break
            start -= 1

        for place in range(start, end + 1):
            if place != done + 1 or flags[place] & BREAK:
                deepest = min(edits, rows)
                for row in range(rows + 1):
                    column[row] = row << SPAN_BITS if row <= deepest else FAR
            for source in range(width):
                seen_at[cells[np.uint64(origin + place * width + source)]] = place
            seen_at[ABSENT] = -1
            skip = 1 if seen_at[EPSILON] == place else ONE_EDIT + 1
            diagonal = above = 0
            # Below the deepest cell within the limit, only its diagonal neighbour can come within it.
            deepest = min(rows, deepest + 1) if rows > SHORT_ROWS else rows
            for row in range(deepest):
                step = 1 if seen_at[np.uint64(query[row])] == place else ONE_EDIT + 1
                joined, diagonal = diagonal + step, column[row + 1]
                above = column[row + 1] = min(joined, diagonal + skip, above + ONE_EDIT)
            while rows > SHORT_ROWS and column[deepest] >= limit:
                column[deepest] = FAR
                deepest -= 1
            done = place
        if deepest == rows and column[rows] < limit:
            firsts[count], lasts[count] = end + 1 - (column[rows] & (ONE_EDIT - 1)), end
            costs[count] = column[rows] >> SPAN_BITS
            count += 1
    return count


@helper
def plain_edits(track: Track, network: int, span: tuple[int, int], query: Ints, column: Ints) -> int:
    """The fewest, without a limit, of a match between a first and a last bin."""
    for row in range(len(query) + 1):
        column[row] = row
    least, width = len(query), track.sources[network]
    origin = track.cell_offsets[network] + (span[0] - track.bin_offsets[network]) * width
    for start in range(origin, origin + (span[1] + 1 - span[0]) * width, width):
        arcs = track.cells[start : start + width]
        diagonal, skip = 0, not has_arc(arcs, EPSILON)
        for row in range(1, len(query) + 1):
            joined = diagonal + (query[row - 1] < FIRST_SYMBOL or not has_arc(arcs, query[row - 1]))
            diagonal, column[row] = column[row], min(joined, column[row] + skip, column[row - 1] + 1)
        least = min(least, column[len(query)])
    return least


@helper
def has_arc(cells: Ints, symbol: int) -> bool:
    for cell in cells:  # noqa: SIM110  # Numba has no generator expressions
        if cell == symbol:
            return True
    return False
