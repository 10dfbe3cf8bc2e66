"""Aligning a query with a short stretch of a network, by confusion costs, votes and word edges."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import allocating_helper, helper, kernel
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.blocks.tables import WordTable, words_over
from saidwhen.search.blocks.varints import mixed
from saidwhen.search.ranking.costs import NOTHING, CostTable
from saidwhen.search.scan.matches import BREAK, Track

# A best path has one vote. A rival word or a lower rank has its confidence, or this where it has no word nearby.
MINOR_VOTE = 0.2
LEAST_VOTE = 0.005
# For beginning or ending inside a word.
EDGE_COST = 2.5
MARGIN_BINS = 4
BEGINS_WORD, ENDS_WORD = 1, 2
DELETED = -1

# A move is its kind in the low two bits, and whether the alignment begins with it.
MATCH, SKIP, DELETE, KIND, BEGINS = range(5)


class Window(NamedTuple):
    """The bins around one candidate."""

    origin: int
    bins: int
    sources: int
    cells: Ints
    """It may have more rows and columns."""
    key: int
    """A hash of its arcs, words and votes."""
    voters: int
    """How many of the sources are best paths."""
    first_path: int
    edges: Ints
    """BEGINS_WORD and ENDS_WORD, for each bin and best path."""
    votes: Floats
    """For each bin and each source that is not a best path."""


class Pricing(NamedTuple):
    """What it costs to find a query, or one of its readings, in one block."""

    symbols: Ints
    """The phonemes, as the block numbers them."""
    rows: Ints
    """Their rows in the table."""
    offsets: Ints
    """Where each of the query's readings begins."""
    columns: Ints
    """The block's symbols' columns."""
    table: CostTable


class Fit(NamedTuple):
    """Where in its window a candidate aligns best, and how well."""

    low: int
    high: int
    cost: float
    worth: float
    """What the whole reading is worth."""


class Work(NamedTuple):
    """Arrays for aligning, used again for each candidate."""

    cells: Ints
    edges: Ints
    votes: Floats
    joining: Floats
    """The cost of each query phoneme in each bin."""
    passing: Floats
    """For each bin, the cost of skipping it, of beginning at it and of ending after it."""
    totals: Floats
    moves: Ints
    places: Ints
    """Each query phoneme's bin, or DELETED."""
    edits: Ints


@allocating_helper
def make_work(phonemes: int, longest: int, sources: int) -> Work:
    """For spans of up to `longest` bins, and their margins."""
    bins = longest + 2 * MARGIN_BINS
    return Work(
        np.empty((bins, sources), np.uint16),
        np.empty((bins, sources), np.uint8),
        np.empty((bins, sources)),
        np.empty((bins, phonemes)),
        np.empty((bins, 3)),
        np.empty(phonemes + 1),
        np.empty((bins, phonemes + 1), np.uint8),
        np.empty(phonemes, np.int64),
        np.empty(phonemes + 1, np.int64),
    )


@allocating_helper
def pricing_of(whole: Pricing, reading: int) -> Pricing:
    start, stop = whole.offsets[reading], whole.offsets[reading + 1]
    return Pricing(whole.symbols[start:stop], whole.rows[start:stop], whole.offsets, whole.columns, whole.table)


@helper
def worth_of(pricing: Pricing) -> float:
    worth = 0.0
    for row in pricing.rows:
        worth += pricing.table.worth[row]
    return worth


@helper
def margin_for(phonemes: int) -> int:
    return min(MARGIN_BINS, phonemes // 2)


@helper
def widened(track: Track, first: int, last: int, margin: int) -> tuple[int, int]:
    for _ in range(margin):
        first -= not track.flags[first] & BREAK
        last += last + 1 < len(track.flags) and not track.flags[last + 1] & BREAK
    return first, last


@allocating_helper
def open_window(track: Track, words: WordTable, network: int, first: int, last: int, margin: int, work: Work) -> Window:
    first, last = widened(track, first, last, margin)
    width, bins, voters, first_path = (
        track.sources[network],
        last + 1 - first,
        words.voters[network],
        words.path_offsets[network],
    )
    cell, key = track.cell_offsets[network] + (first - track.bin_offsets[network]) * width, width << 16 | voters
    for place in range(bins):
        arcs = 0
        for source in range(width):
            work.cells[place, source], work.edges[place, source] = track.cells[cell], 0
            arcs, cell = arcs * 65599 + track.cells[cell], cell + 1
        key = mixed(key, arcs)
    for voter in range(voters):
        low, high = words_over(words, first_path + voter, first, last)
        for word in range(low, high):
            start, stop = words.firsts[word] - first, words.firsts[word] + words.spans[word] - first
            key = mixed(mixed(key, words.entries[word] << 16 | voter), start << 32 ^ stop)
            if start >= 0:
                work.edges[start, voter] |= BEGINS_WORD
            if stop < bins:
                work.edges[stop, voter] |= ENDS_WORD
    for source in range(voters, width):
        low, high = words_over(words, first_path + source, first, last)
        for place in range(bins):
            low += low + 1 < high and words.firsts[low + 1] <= first + place
            work.votes[place, source] = max(LEAST_VOTE, words.confidences[low] / 100) if low < high else MINOR_VOTE
            key = mixed(key, int(1000 * work.votes[place, source]))
    return Window(first, bins, width, work.cells, key, voters, first_path, work.edges, work.votes)


@helper
def _fill(values: Floats | Ints, value: float) -> None:
    for position in range(len(values)):
        values[position] = value


@helper
def edge_share(window: Window, place: int, edge: int, low: int, high: int) -> float:
    """The share of the best paths low:high that are between words before a bin (BEGINS_WORD) or after it."""
    present = between = 0
    step = 1 if edge == BEGINS_WORD else -1
    for voter in range(low, high):
        near = place
        while 0 <= near + step < window.bins and window.cells[near, voter] == EPSILON:
            near += step
        if window.cells[near, voter] >= FIRST_SYMBOL or window.edges[near, voter]:
            present += 1
            between += window.edges[near, voter] & edge != 0
    return between / present if present else 0.5


@helper
def price(window: Window, low: int, high: int, pricing: Pricing, work: Work) -> None:
    """Fill in the costs as the sources low:high see them."""
    symbols, rows, _, columns, table = pricing
    cells, joining, passing = window.cells, work.joining, work.passing
    for place in range(window.bins):
        votes, agreed, is_unanimous = 0.0, 0, True
        for source in range(low, high):
            if cells[place, source] >= EPSILON:
                is_unanimous = is_unanimous and (not votes or cells[place, source] == agreed)
                agreed = cells[place, source]
                votes += 1.0 if source < window.voters else window.votes[place, source]
        if is_unanimous:
            for phoneme in range(len(symbols)):
                joining[place, phoneme] = table.costs[rows[phoneme], columns[agreed]] * (agreed != symbols[phoneme])
            passing[place, 0] = table.costs[NOTHING, columns[agreed]]
        else:
            _fill(joining[place, : len(symbols)], 0.0)
            skipping = 0.0
            for source in range(low, high):
                cell = cells[place, source]
                if cell >= EPSILON:
                    vote = (1.0 if source < window.voters else window.votes[place, source]) / votes
                    skipping += vote * table.odds[NOTHING, columns[cell]]
                    for phoneme in range(len(symbols)):
                        odds = 1.0 if cell == symbols[phoneme] else table.odds[rows[phoneme], columns[cell]]
                        joining[place, phoneme] += vote * odds
            for phoneme in range(len(symbols)):
                joining[place, phoneme] = -np.log(np.float32(joining[place, phoneme]))
            passing[place, 0] = -np.log(np.float32(skipping))
        if not votes:
            _fill(joining[place, : len(symbols)], np.inf)
        passing[place, 1] = EDGE_COST * (1 - edge_share(window, place, BEGINS_WORD, low, min(high, window.voters)))
        passing[place, 2] = EDGE_COST * (1 - edge_share(window, place, ENDS_WORD, low, min(high, window.voters)))


@helper
def cheapest(bins: int, pricing: Pricing, work: Work) -> tuple[float, int, int]:
    """The least cost at the prices in `work`, with its first and last bins. Fills in `work.places`."""
    rows, table = pricing.rows, pricing.table
    count, totals, moves, places = len(rows), work.totals, work.moves, work.places
    _fill(totals[: count + 1], np.inf)
    best, last = np.inf, 0
    for place in range(bins):
        skip = work.passing[place, 0]
        # The cost of beginning at this bin, with the phonemes so far deleted.
        fresh = work.passing[place, 1]
        diagonal, is_fresh = (fresh, True) if fresh <= totals[0] else (totals[0], False)
        above = totals[0] = diagonal + skip
        moves[place, 0] = SKIP | (BEGINS if is_fresh else 0)
        for row in range(1, count + 1):
            deleting = table.costs[rows[row - 1], NOTHING]
            cost, move = diagonal + work.joining[place, row - 1], MATCH | (BEGINS if is_fresh else 0)
            fresh += deleting
            diagonal, is_fresh = (fresh, True) if fresh < totals[row] else (totals[row], False)
            if totals[row] + skip < cost:
                cost, move = totals[row] + skip, SKIP
            if above + deleting < cost:
                cost, move = above + deleting, DELETE
            above = totals[row] = cost
            moves[place, row] = move
        if above + work.passing[place, 2] < best:
            best, last = above + work.passing[place, 2], place

    _fill(places[:count], DELETED)
    place, row = last, count
    while best < np.inf:
        move = moves[place, row]
        if move & KIND == MATCH:
            places[row - 1] = place
        row -= move & KIND != SKIP
        if move & BEGINS:
            break
        place -= move & KIND != DELETE
    return best, place, last


@kernel
def align_between(track: Track, words: WordTable, span: tuple[int, int, int], pricing: Pricing, work: Work) -> float:
    """The least cost of a query in a (network, first bin, last bin). Fills in `work.places`."""
    window = open_window(track, words, span[0], span[1], span[2], 0, work)
    price(window, 0, window.sources, pricing, work)
    return cheapest(window.bins, pricing, work)[0]
