"""The query's letters in a CTC recognizer's posteriors: where else they may lie, and how well they fit a candidate."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import count_up_to, helper, kernel
from saidwhen.search.blocks import Block, Scope
from saidwhen.search.blocks.frames import FIRST_LETTER, NO_LETTER, UNHEARD_LETTER, WORD_GAP, Frames
from saidwhen.search.blocks.tables import WordTable, words_over
from saidwhen.search.blocks.vocabulary import VocabularyTable, letters_of
from saidwhen.search.ranking.encoded_query import EncodedQuery, letters_in
from saidwhen.search.ranking.features.letters import decode
from saidwhen.search.ranking.features.names import UNKNOWN
from saidwhen.search.ranking.places import Candidates
from saidwhen.search.ranking.text_matches import PIVOT_TEXT_MATCH
from saidwhen.search.scan.matches import candidate_ends
from saidwhen.search.scan.planes import stripes_of

# In nats: a letter that is missing, added or not listed, a double one heard once, an edge inside a word, and a gap.
MISS, DOUBLE, EDGE, GAP = 9, 2, 4, 1
# A place is drawn if it costs no more than this for each letter.
DRAWN_COST = 1.8
MOST_BYTES = 48
MARGIN_BINS, MARGIN_FRAMES = 3, 12
# A cell is its cost << START_BITS | the frame of its first letter, counted from the window's first.
START_BITS = 20
FAR = 1 << 50
SYMBOLS = 256
FITS = ("letters", "cost", "pivot_cost")

Heard = tuple[WordTable, Ints, VocabularyTable]
"""Unpacked words, with their runs' `bin_offsets`."""


def find_posterior_matches(scope: Scope, frames: Frames, letters: Ints, edits: int) -> tuple[Ints, Ints]:
    """The first and last bins of the places where the posteriors spell these bytes, more or less."""
    symbols = np.empty(len(letters), np.int64)
    symbols = symbols[: _to_symbols(frames, letters, symbols)]
    # With the gaps around it, since nearly any letters can be found in the frames' rivals somewhere inside a word.
    whole_word = np.array([WORD_GAP, *np.maximum(symbols, UNHEARD_LETTER), WORD_GAP])
    offsets = frames.frame_places.searchsorted((2 * scope.block.bin_offsets).astype(np.int32))
    stripes = stripes_of(frames.letter_planes, offsets, scope.wanted)
    ends = candidate_ends(frames.planes, stripes, whole_word, edits)
    return _verify(frames, symbols, ends, scope.block.bin_offsets, scope.wanted)


@kernel
def _to_symbols(frames: Frames, letters: Ints, out: Ints) -> int:
    """A letter that the block lacks gets a negative one."""
    count = decode(letters, out)
    for at in range(count):
        place = count_up_to(frames.alphabet, out[at]) - 1
        out[at] = FIRST_LETTER + place if place >= 0 and frames.alphabet[place] == out[at] else -out[at]
    return count


@kernel
def _verify(frames: Frames, symbols: Ints, ends: Ints, bin_offsets: Ints, wanted: Bools) -> tuple[Ints, Ints]:
    firsts, lasts = np.empty(len(ends), np.int64), np.empty(len(ends), np.int64)
    cells, count = np.full((3, max(len(symbols) + 1, SYMBOLS)), MISS), 0
    for at, end in enumerate(ends):
        if end >= len(frames.frame_places) or (
            at + 1 < len(ends) and ends[at + 1] == end + 1 and _is_kept(frames, end + 1)
        ):
            continue
        if _is_kept(frames, end) and wanted[count_up_to(bin_offsets, frames.frame_places[end] // 2) - 1]:
            low, high = _widened(frames, end, end + 1, 2 * len(symbols) + MARGIN_FRAMES, 3)
            cost, first, last = _viterbi(frames, low, high, symbols, cells)
            firsts[count], lasts[count] = frames.frame_places[first] // 2, frames.frame_places[last] // 2
            count += cost <= DRAWN_COST * len(symbols)
    return firsts[:count], lasts[:count]


def fit_posteriors(block: Block, frames: Frames, query: EncodedQuery, found: Candidates) -> Floats:
    """Each candidate's FITS, or UNKNOWN."""
    unpacked = block.around(found.firsts, found.lasts)
    spans = np.stack([found.firsts, found.lasts, found.readings, *unpacked.spans], axis=1)
    heard = unpacked.words, unpacked.runs.bin_offsets, block.vocabulary
    return _fit(frames, heard, query, spans, found.text_matches == PIVOT_TEXT_MATCH)


@kernel
def _fit(frames: Frames, heard: Heard, query: EncodedQuery, spans: Ints, is_spelled: Bools) -> Floats:
    """A span is a first and last bin, a reading, and the two bins among those that are unpacked.

    Where the pivot spells the query or a form of it, its own letters stand for the query's.
    """
    fits = np.full((len(is_spelled), len(FITS)), UNKNOWN, np.float32)
    text, symbols = np.empty(MOST_BYTES, np.uint8), np.empty(MOST_BYTES, np.int64)
    cells = np.full((3, SYMBOLS), MISS)
    for candidate in range(len(is_spelled)):
        first, last, reading, own_first, own_last = spans[candidate]
        letters, (low, high) = query.letters[letters_in(query, reading)], _window(frames, first, last)
        if low == high or not 0 < len(letters) <= MOST_BYTES:
            continue
        count = _to_symbols(frames, text[: _written(heard, own_first, own_last, text)], symbols)
        own = pivots = _viterbi(frames, low, high, symbols[:count], cells)[0] if count else 2 * MISS
        if not (count and is_spelled[candidate]):
            count = _to_symbols(frames, letters, symbols)
            own = _viterbi(frames, low, high, symbols[:count], cells)[0]
        fits[candidate, 0], fits[candidate, 1], fits[candidate, 2] = count, own, pivots
    return fits


@helper
def _written(heard: Heard, first: int, last: int, out: Ints) -> int:
    """The bytes of as many of the pivot's words over a span as there is room for."""
    words, bin_offsets, vocabulary = heard
    start, stop = words_over(words, words.path_offsets[count_up_to(bin_offsets, first) - 1], first, last)
    length = 0
    for word in range(start, stop):
        letters = vocabulary.letters[letters_of(vocabulary, words.entries[word])]
        if length + len(letters) > len(out):
            break
        for letter in letters:
            out[length] = letter
            length += 1
    return length


@helper
def _is_kept(frames: Frames, frame: int) -> bool:
    return 0 <= frame < len(frames.frame_places) and frames.frame_offsets[frame + 1] > frames.frame_offsets[frame]


@helper
def _widened(frames: Frames, low: int, high: int, before: int, after: int) -> tuple[int, int]:
    for _ in range(before):
        low -= _is_kept(frames, low - 1)
    for _ in range(after):
        high += _is_kept(frames, high)
    return low, high


@helper
def _window(frames: Frames, first: int, last: int) -> tuple[int, int]:
    """The frames over and beside a span of bins. None, unless all of its own were kept."""
    places = frames.frame_places
    low, high = count_up_to(places, 2 * first - 1), count_up_to(places, 2 * last)
    for frame in range(low, high):
        if not _is_kept(frames, frame):
            return 0, 0
    if low == high:
        return 0, 0
    before = low - count_up_to(places, 2 * (first - MARGIN_BINS) - 1)
    after = count_up_to(places, 2 * (last + MARGIN_BINS)) - high
    return _widened(frames, low, high, before + 1, after + 1)


@helper
def _viterbi(frames: Frames, low: int, high: int, symbols: Ints, cells: Ints) -> tuple[int, int, int]:
    """The symbols' least cost, where each frame is charged for trailing its best, and their first and last frames.

    A row of cells is for being in each letter, and one for having left it. The third is all MISS, and is left so.
    """
    count, inside, after, costs = len(symbols), cells[0], cells[1], cells[2]
    for row in range(count + 1):
        inside[row] = after[row] = FAR
    opening, best, last = EDGE * _is_kept(frames, low - 1), FAR, low
    for frame in range(low, high + 1):
        after[0] = opening << START_BITS | min(frame, high - 1) - low
        for row in range(1, count + 1):
            dropping = DOUBLE if row > 1 and symbols[row - 1] == symbols[row - 2] else MISS
            after[row] = min(after[row], min(inside[row - 1], after[row - 1]) + (dropping << START_BITS))
        start, stop = frames.frame_offsets[frame], frames.frame_offsets[frame + (frame < high)]
        for entry in range(start, stop):
            costs[frames.frame_symbols[entry]] = min(costs[frames.frame_symbols[entry]], frames.frame_costs[entry])
        blank, gap = costs[NO_LETTER], costs[WORD_GAP] * _is_kept(frames, frame)
        ended = min(inside[count], after[count]) + (min(EDGE, gap) << START_BITS)
        if ended < best:
            best, last = ended, max(low, frame - 1)
        passing = min(blank, gap + GAP) << START_BITS
        for row in range(count, 0, -1):
            emitting = costs[max(symbols[row - 1], UNHEARD_LETTER)]
            after[row] = min(inside[row], after[row]) + passing
            inside[row] = min(inside[row], inside[row - 1], after[row - 1]) + (emitting << START_BITS)
        opening = min(EDGE, gap, opening + blank)
        for entry in range(start, stop):
            costs[frames.frame_symbols[entry]] = MISS
    return best >> START_BITS, min(last, low + (best & (1 << START_BITS) - 1)), last
