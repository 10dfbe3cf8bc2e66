"""What the ranker knows of a candidate. Nothing here depends on a recognizer's name or on the rest of the archive."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.search.blocks.block import Block, Times, WordTable
from saidwhen.search.ranking.costs import Confusions, CostTable
from saidwhen.search.ranking.heard import HEARD_FEATURES, SPARE_LETTERS, UNKNOWN, Room, describe_heard
from saidwhen.search.ranking.place import PLACE_FEATURES, describe_place
from saidwhen.search.ranking.sound import (
    LONGEST_USUAL,
    PATH_FEATURES,
    SOUND_FEATURES,
    describe_paths,
    describe_sound,
    plain_edits,
)
from saidwhen.search.ranking.weighted import (
    MARGIN_BINS,
    Work,
    cheapest,
    make_work,
    open_window,
    price,
)
from saidwhen.search.ranking.wording import Wording
from saidwhen.search.scan.matches import Track

QUERY_FEATURES = (
    *("phonemes", "words", "worth", "reading_rank", "reading_length_ratio"),
    *("rarest_word", "commonest_word", "rarest_word_phonemes"),
)
FEATURES = (*QUERY_FEATURES, *SOUND_FEATURES, *PLACE_FEATURES, *PATH_FEATURES, *HEARD_FEATURES)

SOUND_AT = len(QUERY_FEATURES)
PLACE_AT = SOUND_AT + len(SOUND_FEATURES)
PATH_AT = PLACE_AT + len(PLACE_FEATURES)
HEARD_AT = PATH_AT + len(PATH_FEATURES)
FEATURE_COUNT = len(FEATURES)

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
    rival_odds: Floats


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
            candidates.distances[candidate] = plain_edits(window, own, work.totals) / len(own) if cost else 0.0
        elif cost > HOPELESS * worth:
            continue
        candidates.firsts[candidate], candidates.lasts[candidate] = window.origin + low, window.origin + high

        out = features[kept]
        _query(wording, reading, worth, out)
        describe_sound(window, low, high, wording, reading, own, table, work, cost, worth, out[SOUND_AT:])
        out[SOUND_AT + 3] = candidates.distances[candidate]
        describe_place(
            window, low, high, own, work.places, track, times, network, words.unrest[network], out[PLACE_AT:]
        )
        describe_paths(window, low, high, own, rows, columns, table, work, spans, worth, out[PATH_AT:])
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
