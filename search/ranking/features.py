"""What the ranker knows of a candidate. Nothing here depends on a recognizer's name or on the rest of the archive."""

from typing import NamedTuple

import numpy as np

from indexer.arrays import Floats, Ints
from indexer.compiled import helper, kernel
from indexer.network import DROPPED, EPSILON, FIRST_SYMBOL
from search.blocks.block import Block, Times, WordTable
from search.context import pause_before
from search.ranking.costs import NOTHING, Confusions, CostTable
from search.ranking.heard import HEARD_FEATURES, SPARE_LETTERS, UNKNOWN, Room, describe_heard
from search.ranking.weighted import (
    BEGINS_WORD,
    DELETED,
    ENDS_WORD,
    MARGIN_BINS,
    Window,
    Work,
    cheapest,
    edge_share,
    make_work,
    open_window,
    price,
)
from search.ranking.wording import Wording
from search.scan.matches import Track

QUERY_FEATURES = (
    *("phonemes", "words", "worth", "reading_rank", "reading_length_ratio"),
    *("rarest_word", "commonest_word", "rarest_word_phonemes"),
)
SOUND_FEATURES = (
    *("cost", "cost_per_phoneme", "evidence", "distance", "deletions", "insertions", "misses"),
    *("first_phoneme_cost", "last_phoneme_cost", "worst_phoneme_cost", "first_word_cost", "last_word_cost"),
    *("worst_word_cost", "best_word_cost", "rarest_word_cost", "begins_word", "ends_word", "inner_edges"),
)
PLACE_FEATURES = (
    *("voters", "usual_unrest", "unrest", "unrest_at_misses", "unrest_beside", "silent_share", "dropped_share"),
    *("ticks_per_phoneme", "longest_pause", "pause_before", "pause_after"),
)
PATH_FEATURES = ("best_path_cost", "best_path_cost_per_phoneme", "mean_path_cost", "reference_cost", "perfect_paths")
FEATURES = (*QUERY_FEATURES, *SOUND_FEATURES, *PLACE_FEATURES, *PATH_FEATURES, *HEARD_FEATURES)

SOUND_AT = len(QUERY_FEATURES)
PLACE_AT = SOUND_AT + len(SOUND_FEATURES)
PATH_AT = PLACE_AT + len(PLACE_FEATURES)
HEARD_AT = PATH_AT + len(PATH_FEATURES)
FEATURE_COUNT = len(FEATURES)

# A longer query's sums are scaled down to this length, since training has few that are longer.
LONGEST_USUAL = 24
# A candidate is not looked at further if its cost is above this share of what the whole query is worth.
HOPELESS = 0.6


SPELLED, SPELLED_BY_REFERENCE = 1, 2


class Candidates(NamedTuple):
    """In the order of their bins."""

    firsts: Ints
    lasts: Ints
    readings: Ints
    distances: Floats
    spelled: Ints
    """0, SPELLED or SPELLED_BY_REFERENCE."""


def describe(
    block: Block, wording: Wording, symbols: Ints, confusions: Confusions, candidates: Candidates
) -> tuple[Floats, Ints, Ints]:
    """The features of the hopeful candidates, their positions, and hashes of what the reference heard at each.

    Moves each candidate's bins to where it aligns best.
    """
    bins = int((candidates.lasts - candidates.firsts).max(initial=0)) + 1 + 2 * MARGIN_BINS
    work = make_work(wording.longest, bins, block.most_sources)
    arrays = block.track, block.words, block.times
    return _describe(*arrays, wording, symbols, confusions.columns_of(block), confusions.table, candidates, work)


@kernel
def _describe(
    track: Track,
    words: WordTable,
    times: Times,
    wording: Wording,
    symbols: Ints,
    columns: Ints,
    table: CostTable,
    candidates: Candidates,
    work: Work,
) -> tuple[Floats, Ints, Ints]:
    count = len(candidates.firsts)
    features = np.empty((count, FEATURE_COUNT), np.float32)
    hopeful, heard = np.empty(count, np.int64), np.empty(count, np.int64)
    spans = np.empty((work.edges.shape[1], 2), np.int64)
    room = Room(
        np.empty(2 * len(wording.letters) + SPARE_LETTERS, np.uint8),
        np.empty(len(wording.letters) + 1, np.int64),
        np.empty(len(wording.commonness), np.uint8),
    )
    kept = network = 0
    for candidate in range(count):
        first, last, reading = candidates.firsts[candidate], candidates.lasts[candidate], candidates.readings[candidate]
        while track.bin_offsets[network + 1] <= last:
            network += 1
        start = wording.phoneme_offsets[wording.word_offsets[reading]]
        stop = wording.phoneme_offsets[wording.word_offsets[reading + 1]]
        own, rows = symbols[start:stop], wording.rows[start:stop]
        is_spelled = candidates.spelled[candidate] > 0
        margin = 0 if is_spelled else min(MARGIN_BINS, len(own) // 2)
        window = open_window(track, words, network, first, last, margin, work)
        price(window, 0, window.cells.shape[1], own, rows, columns, table, work)
        cost, low, high = cheapest(len(window.cells), rows, table, work)
        worth = 0.0
        for row in rows:
            worth += table.worth[row]
        if is_spelled:
            cost, low, high = min(cost, worth), 0, last - first
            candidates.distances[candidate] = _plain_edits(window, own, work.totals) / len(own) if cost else 0.0
        elif cost > HOPELESS * worth:
            continue
        candidates.firsts[candidate], candidates.lasts[candidate] = window.origin + low, window.origin + high

        out = features[kept]
        _query(wording, reading, worth, out)
        _sound(window, low, high, wording, reading, own, table, work, cost, worth, out[SOUND_AT:])
        out[SOUND_AT + 3] = candidates.distances[candidate]
        _place(window, low, high, own, work.places, track, times, network, words.unrest[network], out[PLACE_AT:])
        _paths(window, low, high, own, rows, columns, table, work, spans, worth, out[PATH_AT:])
        # Subwords have no spelling to hash, but the same sounds have the same cost.
        heard[kept] = describe_heard(words, window, spans, wording, reading, room, out[HEARD_AT:]) + int(
            1e4 * out[PATH_AT + 3]
        )
        hopeful[kept] = candidate
        kept += 1
    return features[:kept], hopeful[:kept], heard[:kept]


@helper
def _query(wording: Wording, reading: int, worth: float, out: Floats) -> None:
    low, high, offsets = wording.word_offsets[reading], wording.word_offsets[reading + 1], wording.phoneme_offsets
    count, rarest = offsets[high] - offsets[low], wording.rarest[reading]
    out[0] = min(count, LONGEST_USUAL)
    out[1] = min(high - low, 5)
    out[2] = worth * min(1, LONGEST_USUAL / count)
    out[3] = min(wording.ranks[reading], 3)
    out[4] = count / offsets[wording.word_offsets[1]] if wording.ranks[reading] else 1
    out[5] = wording.commonness[rarest]
    out[6] = UNKNOWN
    for word in range(low, high):
        out[6] = max(out[6], wording.commonness[word])
    out[7] = min(offsets[rarest + 1] - offsets[rarest], 15)


@helper
def _has(window: Window, place: int, symbol: int) -> bool:
    for source in range(window.cells.shape[1]):  # noqa: SIM110  # Numba has no generator expressions
        if window.cells[place, source] == symbol:
            return True
    return False


@helper
def _plain_edits(window: Window, symbols: Ints, column: Floats) -> float:
    """The paper's edit distance, for a candidate that was found by its spelling and not by the scan."""
    for row in range(len(symbols) + 1):
        column[row] = row
    least = column[len(symbols)]
    for place in range(len(window.cells)):
        diagonal, skip = 0.0, not _has(window, place, EPSILON)
        for row in range(1, len(symbols) + 1):
            joined = diagonal + (symbols[row - 1] < FIRST_SYMBOL or not _has(window, place, symbols[row - 1]))
            diagonal, column[row] = column[row], min(joined, column[row] + skip, column[row - 1] + 1)
        least = min(least, column[len(symbols)])
    return float(least)


@helper
def _sound(
    window: Window,
    low: int,
    high: int,
    wording: Wording,
    reading: int,
    symbols: Ints,
    table: CostTable,
    work: Work,
    cost: float,
    worth: float,
    out: Floats,
) -> None:
    count, scale = len(symbols), min(1, LONGEST_USUAL / len(symbols))
    first_word, stop_word = wording.word_offsets[reading], wording.word_offsets[reading + 1]
    origin, rarest = wording.phoneme_offsets[first_word], wording.rarest[reading]
    deletions = insertions = misses = 0
    worst_phoneme = worst_word = inner_edges = 0.0
    best_word, previous = np.inf, -1
    for word in range(first_word, stop_word):
        start, stop = wording.phoneme_offsets[word] - origin, wording.phoneme_offsets[word + 1] - origin
        word_cost = 0.0
        for phoneme in range(start, stop):
            place = work.places[phoneme]
            if place == DELETED:
                own = table.costs[wording.rows[origin + phoneme], NOTHING]
                deletions += 1
            else:
                own = work.joining[place, phoneme]
                misses += not _has(window, place, symbols[phoneme])
                for skipped in range(previous + 1 if previous >= 0 else place, place):
                    word_cost += work.passing[skipped, 0]
                    insertions += not _has(window, skipped, EPSILON)
                if phoneme == start and word > first_word:
                    inner_edges += edge_share(window, place, BEGINS_WORD, 0, window.voters)
                previous = place
            word_cost += own
            worst_phoneme = max(worst_phoneme, own)
            out[8] = own
            if phoneme == 0:
                out[7] = own
        word_cost /= stop - start
        worst_word, best_word = max(worst_word, word_cost), min(best_word, word_cost)
        out[11] = word_cost
        if word == first_word:
            out[10] = word_cost
        if word == rarest:
            out[14] = word_cost
    out[0], out[1], out[2] = cost * scale, cost / count, (worth - cost) * scale
    out[4], out[5], out[6] = deletions * scale, insertions * scale, misses * scale
    out[9], out[12], out[13] = worst_phoneme, worst_word, best_word
    out[15] = edge_share(window, low, BEGINS_WORD, 0, window.voters)
    out[16] = edge_share(window, high, ENDS_WORD, 0, window.voters)
    out[17] = inner_edges / (stop_word - first_word - 1) if stop_word - first_word > 1 else UNKNOWN


@helper
def _dissent(window: Window, place: int) -> float:
    """The share of the other best paths that differ from the reference in a bin."""
    differing = 0
    for voter in range(1, window.voters):
        differing += window.cells[place, voter] != window.cells[place, 0]
    return differing / max(1, window.voters - 1)


@helper
def _place(
    window: Window,
    low: int,
    high: int,
    symbols: Ints,
    places: Ints,
    track: Track,
    times: Times,
    network: int,
    usual_unrest: float,
    out: Floats,
) -> None:
    inside = beside = at_misses = 0.0
    silent = dropped = misses = pause = 0
    for place in range(len(window.cells)):
        if not low <= place <= high:
            beside += _dissent(window, place)
            continue
        inside += _dissent(window, place)
        for voter in range(window.voters):
            silent += window.cells[place, voter] < DROPPED
            dropped += window.cells[place, voter] == DROPPED
        if place > low:
            pause = max(pause, pause_before(times, window.origin + place))
    for phoneme in range(len(symbols)):
        if places[phoneme] != DELETED and window.cells[places[phoneme], 0] != symbols[phoneme]:
            misses += 1
            at_misses += _dissent(window, places[phoneme])
    bins, first, last = high + 1 - low, window.origin + low, window.origin + high
    is_alone = window.voters == 1
    out[0] = min(window.voters, 7)
    out[1] = UNKNOWN if is_alone else usual_unrest
    out[2] = UNKNOWN if is_alone else inside / bins
    out[3] = UNKNOWN if is_alone or not misses else at_misses / misses
    out[4] = UNKNOWN if is_alone or bins == len(window.cells) else beside / (len(window.cells) - bins)
    out[5], out[6] = silent / (bins * window.voters), dropped / (bins * window.voters)
    out[7] = min(30, (times.starts[last] + times.lengths[last] - times.starts[first]) / len(symbols))
    out[8] = min(100, pause)
    out[9] = min(100, pause_before(times, first)) if first > track.bin_offsets[network] else 100
    out[10] = min(100, pause_before(times, last + 1)) if last + 1 < track.bin_offsets[network + 1] else 100


@helper
def _paths(
    window: Window,
    low: int,
    high: int,
    symbols: Ints,
    rows: Ints,
    columns: Ints,
    table: CostTable,
    work: Work,
    spans: Ints,
    worth: float,
    out: Floats,
) -> None:
    """Align with each recognizer's own path, and note in `spans` the bins that each alignment covers."""
    best, total, reference, perfect, present = worth, 0.0, worth, 0, 0
    for voter in range(window.voters):
        repeats, symbols_heard, is_whole = voter > 0, 0, True
        for place in range(len(window.cells)):
            cell = window.cells[place, voter]
            repeats = (
                repeats and cell == window.cells[place, 0] and window.edges[place, voter] == window.edges[place, 0]
            )
            symbols_heard += low <= place <= high and cell >= FIRST_SYMBOL
            is_whole = is_whole and not (low <= place <= high and cell == DROPPED)
        spans[voter, 0], spans[voter, 1] = low, high
        if not symbols_heard or not is_whole:
            continue
        if repeats:
            cost, spans[voter, 0], spans[voter, 1] = reference, spans[0, 0], spans[0, 1]
        else:
            price(window, voter, voter + 1, symbols, rows, columns, table, work)
            cost, spans[voter, 0], spans[voter, 1] = cheapest(len(window.cells), rows, table, work)
            cost = min(cost, worth)
        if voter == 0:
            reference = cost
        best, total, perfect, present = min(best, cost), total + cost, perfect + (cost == 0), present + 1
    count = len(symbols)
    out[0], out[1] = best * min(1, LONGEST_USUAL / count), best / count
    out[2], out[3], out[4] = (
        (total / present if present else worth) / count,
        reference / count,
        perfect / max(1, present),
    )
