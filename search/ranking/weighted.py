"""Aligning a query with a short stretch of a network, by confusion costs, votes and word edges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints, to_offsets
from saidwhen.indexer.compiled import allocating_helper, helper, kernel
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.tables import WordTable, words_over
from saidwhen.search.blocks.varints import mixed
from saidwhen.search.ranking.costs import NOTHING, Confusions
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
    """BEGINS_WORD and ENDS_WORD, for each bin and best path. Above them, two bits for each once settled."""
    votes: Floats
    """For each bin and each source that is not a best path."""


class Pricing(NamedTuple):
    """What it costs to find a query, or one of its readings, in blocks that have the same symbols."""

    symbols: Ints
    """The phonemes, as the blocks number them."""
    start: int
    """Where they begin among those of all the readings."""
    worth: float
    """What hearing them all right tells."""
    costs: Floats
    """A row for each symbol: what it costs for each phoneme of every reading, and last for none."""
    odds: Floats
    offsets: Ints
    """Where each reading begins."""
    worths: Floats

    @classmethod
    def from_readings(cls, readings: Sequence[Phonemes], block: Block, confusions: Confusions) -> "Pricing":
        phonemes, offsets = sum(readings, ()), to_offsets(list(map(len, readings)))
        symbols, rows = block.encode(phonemes), confusions.rows_of(phonemes, block.language)
        columns = [NOTHING] * FIRST_SYMBOL + confusions.rows_of(block.symbols[FIRST_SYMBOL:], block.language).tolist()
        costs = confusions.costs.T[columns].take([*rows.tolist(), NOTHING], axis=1)
        known = np.flatnonzero(symbols >= FIRST_SYMBOL)
        costs[symbols[known], known] = 0
        worths = np.add.reduceat(confusions.worth[rows], offsets[:-1])
        return cls(symbols, 0, float(worths.sum()), costs, np.exp(-costs), offsets, worths)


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
    symbols, worth = whole.symbols[start:stop], whole.worths[reading]
    return Pricing(symbols, start, worth, whole.costs, whole.odds, whole.offsets, whole.worths)


@helper
def prices_of(pricing: Pricing, symbol: int) -> tuple[Floats, float]:
    """For each of the reading's phonemes, and for none. Those of EPSILON are for deleting the phonemes."""
    return pricing.costs[symbol, pricing.start : pricing.start + len(pricing.symbols)], pricing.costs[symbol, -1]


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
def settle_edges(window: Window) -> None:
    """Note for each bin what holds at the path's nearest arc that is not an epsilon, on from it and back from it."""
    for voter in range(window.voters):
        ahead = behind = 0
        for place in range(window.bins):
            other = window.bins - 1 - place
            if window.cells[place, voter] != EPSILON or not place:
                behind = _state(window, place, voter, ENDS_WORD)
            if window.cells[other, voter] != EPSILON or not place:
                ahead = _state(window, other, voter, BEGINS_WORD)
            window.edges[place, voter] |= behind << 2 * ENDS_WORD
            window.edges[other, voter] |= ahead << 2 * BEGINS_WORD


@helper
def _state(window: Window, place: int, voter: int, edge: int) -> int:
    """Whether the path is present, and whether it has that edge << 1."""
    own = window.edges[place, voter] & (BEGINS_WORD | ENDS_WORD)
    return int((window.cells[place, voter] >= FIRST_SYMBOL) | (own != 0) | (own & edge != 0) << 1)


@helper
def edge_share(window: Window, place: int, edge: int, low: int, high: int) -> float:
    """The share of the best paths low:high that are between words before a bin (BEGINS_WORD) or after it."""
    present = between = 0
    for state in window.edges[place, low:high]:
        present, between = present + (state >> 2 * edge & 1), between + (state >> 2 * edge + 1 & 1)
    return between / present if present else 0.5


@helper
def price(window: Window, low: int, high: int, pricing: Pricing, work: Work) -> None:
    """Fill in the costs as the sources low:high see them. The edges must be settled."""
    cells, passing, count = window.cells, work.passing, len(pricing.symbols)
    for place in range(window.bins):
        votes, agreed, is_unanimous, joining = 0.0, 0, True, work.joining[place, :count]
        for source in range(max(0, low), high):
            if cells[place, source] >= EPSILON:
                is_unanimous = is_unanimous and (not votes or cells[place, source] == agreed)
                agreed = cells[place, source]
                votes += 1.0 if source < window.voters else window.votes[place, source]
        if is_unanimous:
            costs, passing[place, 0] = prices_of(pricing, agreed)
            for phoneme in range(count):
                joining[phoneme] = costs[phoneme] if votes else np.inf
        else:
            _fill(joining, 0.0)
            skipping = 0.0
            for source in range(low, high):
                if cells[place, source] >= EPSILON:
                    vote = (1.0 if source < window.voters else window.votes[place, source]) / votes
                    odds = pricing.odds[cells[place, source], pricing.start :]
                    skipping += vote * odds[-1]
                    for phoneme in range(count):
                        joining[phoneme] += vote * odds[phoneme]
            for phoneme in range(count):
                joining[phoneme] = -np.log(np.float32(joining[phoneme]))
            passing[place, 0] = -np.log(np.float32(skipping))
        passing[place, 1] = EDGE_COST * (1 - edge_share(window, place, BEGINS_WORD, low, min(high, window.voters)))
        passing[place, 2] = EDGE_COST * (1 - edge_share(window, place, ENDS_WORD, low, min(high, window.voters)))


@helper
def cheapest(bins: int, pricing: Pricing, work: Work) -> tuple[float, int, int]:
    """The least cost at the prices in `work`, with its first and last bins. Fills in `work.places`."""
    deletions, _ = prices_of(pricing, EPSILON)
    count, totals, moves, places = len(deletions), work.totals, work.moves, work.places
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
            deleting = deletions[row - 1]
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
    settle_edges(window)
    price(window, 0, window.sources, pricing, work)
    return cheapest(window.bins, pricing, work)[0]
