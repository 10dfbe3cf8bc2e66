"""The query's letters in a CTC recognizer's posteriors: where else they may lie, and how well they fit a candidate."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import count_up_to, helper, kernel
from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.block import WordTable, words_over
from saidwhen.search.blocks.frames import FIRST_LETTER, NO_LETTER, UNHEARD_LETTER, WORD_GAP, Frames
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.features.letters import decode
from saidwhen.search.ranking.features.names import UNKNOWN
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


def find_posterior_matches(scope: Scope, frames: Frames, letters: Ints, edits: int) -> tuple[Ints, Ints]:
    """The first and last bins of the places where the posteriors spell these bytes, more or less."""
    symbols = np.empty(len(letters), np.int64)
    symbols = symbols[: _to_symbols(frames, letters, symbols)]
    # With the gaps around it, since nearly any letters can be found in the frames' rivals somewhere inside a word.
    whole_word = np.array([WORD_GAP, *np.maximum(symbols, UNHEARD_LETTER), WORD_GAP])
    offsets = frames.frame_places.searchsorted((2 * scope.block.track.bin_offsets).astype(np.int32))
    stripes = stripes_of(frames.letter_planes, offsets, scope.wanted)
    ends = candidate_ends(frames.letter_planes, stripes, NO_LETTER, whole_word, edits)
    return _verify(frames, symbols, ends, scope.block.track.bin_offsets, scope.wanted)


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


@kernel
def fit_posteriors(frames: Frames, words: WordTable, query: EncodedQuery, spans: Ints, is_spelled: Bools) -> Floats:
    """The FITS of each network, first bin, last bin and reading, or UNKNOWN.

    Where the pivot spells the query or a form of it, its own letters stand for the query's.
    """
    fits = np.full((len(is_spelled), len(FITS)), UNKNOWN, np.float32)
    text, symbols = np.empty(MOST_BYTES, np.uint8), np.empty(MOST_BYTES, np.int64)
    cells = np.full((3, SYMBOLS), MISS)
    for candidate in range(len(is_spelled)):
        network, first, last, reading = spans[candidate]
        start, stop = (
            query.letter_offsets[query.word_offsets[reading]],
            query.letter_offsets[query.word_offsets[reading + 1]],
        )
        low, high = _window(frames, first, last)
        if low == high or not 0 < stop - start <= MOST_BYTES:
            continue
        length = _written(words, words.path_offsets[network], first, last, text)
        count = _to_symbols(frames, text[:length], symbols)
        own = heard = _viterbi(frames, low, high, symbols[:count], cells)[0] if count else 2 * MISS
        if not (count and is_spelled[candidate]):
            for at in range(start, stop):
                text[at - start] = query.letters[at]
            count = _to_symbols(frames, text[: stop - start], symbols)
            own = _viterbi(frames, low, high, symbols[:count], cells)[0]
        fits[candidate, 0], fits[candidate, 1], fits[candidate, 2] = count, own, heard
    return fits


@helper
def _written(words: WordTable, path: int, first: int, last: int, out: Ints) -> int:
    """The bytes of as many of a path's words over a span as there is room for."""
    start, stop = words_over(words, path, first, last)
    length = 0
    for word in range(start, stop):
        low, high = words.letter_offsets[words.entries[word]], words.letter_offsets[words.entries[word] + 1]
        if length + high - low > len(out):
            break
        for at in range(low, high):
            out[length] = words.letters[at]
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
