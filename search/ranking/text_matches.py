"""Places where a recognizer spells the query exactly, whatever the spacing, and perhaps as a possessive."""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import count_up_to, helper, kernel
from saidwhen.indexer.model.network import LONG_SILENCE_TICKS, TICKS_PER_SECOND
from saidwhen.search.blocks.block import IMPLIED, NUMERAL, Times, WordTable, longest_pause, wanted_uses

TEXT_MATCH, PIVOT_TEXT_MATCH = 1, 2
# Between the words of a phrase. One word that a recognizer wrote as two has no long silence in it.
LONGEST_PAUSE_TICKS = 15 * TICKS_PER_SECOND
LETTER_S = ord("s")
# A path of rivals has words only here and there. Two that are further apart than this have others between them.
NEIGHBOURING_BINS = 3


class TextMatches(NamedTuple):
    """Each source's matches, in no order."""

    firsts: Ints
    lasts: Ints
    by_pivot: Bools
    pauses: Ints
    """The longest inside each, in ticks."""
    rival_odds: Floats
    """For a rival or a lower rank, its recognizer's confidence as a share of all the recognizers' votes."""


@kernel
def find_text_matches(words: WordTable, times: Times, letters: Ints, is_phrase: bool, wanted: Bools) -> TextMatches:
    limit = LONGEST_PAUSE_TICKS if is_phrase else LONG_SILENCE_TICKS
    # Every match has one word over each letter, so only the uses of the words over one letter need be tried.
    pieces, work = _pieces(words, letters), np.zeros(len(letters), np.int64)
    completes = np.zeros(len(letters) + 1, np.bool_)
    completes[-1] = True
    for piece in range(len(pieces) - 1, -1, -1):
        start, stop, low, high = pieces[piece]
        for letter in range(start, stop if completes[stop] else 0):
            completes[start] = True
            work[letter] += words.use_offsets[high] - words.use_offsets[low]
    anchor = 0
    for letter in range(len(letters)):
        anchor = letter if work[letter] < work[anchor] else anchor
    most = work[anchor]
    firsts, lasts, pauses = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.int64)
    by_pivot, rival_odds = np.empty(most, np.bool_), np.empty(most)
    count = 0
    for start, stop, low, high in pieces:
        if not (start <= anchor < stop and completes[stop]):
            continue
        for word in wanted_uses(words, np.arange(low, high), wanted)[0]:
            path = count_up_to(words.word_offsets, word) - 1
            first = _reach_back(words, letters, start, word, words.word_offsets[path])
            last = _reach_on(words, letters, stop, word, words.word_offsets[path + 1]) if first >= 0 else -1
            if last < 0:
                continue
            network = count_up_to(words.path_offsets, path) - 1
            firsts[count], lasts[count] = words.firsts[first], words.firsts[last] + words.spans[last]
            by_pivot[count] = path == words.path_offsets[network]
            pauses[count] = longest_pause(times, firsts[count], lasts[count]) if first < last else 0
            is_rival = path >= words.path_offsets[network] + words.voters[network]
            rival_odds[count] = _rival_confidence(words, first, last) / words.voters[network] if is_rival else 0.0
            count += pauses[count] <= limit and rival_odds[count] >= 0
    return TextMatches(firsts[:count], lasts[:count], by_pivot[:count], pauses[:count], rival_odds[:count])


@helper
def _rival_confidence(words: WordTable, first: int, last: int) -> float:
    """That of the least sure of some rival words, or -1 if they are not neighbours."""
    confidence = words.confidences[first] / 100
    for word in range(first + 1, last + 1):
        if words.firsts[word] - words.firsts[word - 1] - words.spans[word - 1] > NEIGHBOURING_BINS:
            return -1.0
        confidence = min(confidence, words.confidences[word] / 100)
    return float(confidence)


@register_jitable
def _pieces(words: WordTable, letters: Ints) -> list[tuple[int, int, int, int]]:
    """(start, stop, low, high): the entries low:high spell letters[start:stop], and others spell the letters before."""
    count = len(letters)
    found = [(0, 0, 0, 0) for _ in range(0)]  # Numba needs the type
    reached = np.zeros(count + 1, np.bool_)
    reached[0] = True
    for start in range(count):
        low, high = 0, len(words.possessive) if reached[start] else 0
        stop = start
        while low < high and stop <= count:
            letter = letters[stop] if stop < count else LETTER_S
            low = _first_from(words, low, high, stop - start, letter)
            high = _first_from(words, low, high, stop - start, letter + 1)
            stop += 1
            whole = _first_from(words, low, high, stop - start, 0)
            if stop > count:
                for entry in range(low, whole):
                    if words.possessive[entry]:
                        found.append((start, count, entry, entry + 1))
            elif low < whole:
                found.append((start, stop, low, whole))
                reached[stop] = True
    return found


@helper
def _first_from(words: WordTable, low: int, high: int, depth: int, letter: int) -> int:
    """Of sorted entries that share their first `depth` letters, the first whose next is `letter` or a later one."""
    while low < high:
        middle = (low + high) // 2
        at = words.letter_offsets[middle] + depth
        if at >= words.letter_offsets[middle + 1] or words.letters[at] < letter:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _spells(words: WordTable, entry: int, letters: Ints, start: int, length: int) -> bool:
    """Whether an entry's first `length` letters stand at `start`."""
    if length <= 0 or start < 0 or start + length > len(letters):
        return False
    origin = words.letter_offsets[entry]
    for letter in range(length):  # noqa: SIM110  # Numba has no generator expressions
        if words.letters[origin + letter] != letters[start + letter]:
            return False
    return True


@helper
def _may_be_unsaid(words: WordTable, word: int) -> bool:
    """The `dollars` of `$5 million charge`. In `$20 one time`, it keeps two numbers apart."""
    following = words.traits[words.entries[min(word + 1, len(words.entries) - 1)]]
    return bool(words.traits[words.entries[word]] & IMPLIED and not following & NUMERAL)


@helper
def _reach_back(words: WordTable, letters: Ints, start: int, word: int, limit: int) -> int:
    """The word from which the letters before `start` are spelled, or -1."""
    while start:
        word -= 1
        if word < limit:
            return -1
        entry = words.entries[word]
        length = words.letter_offsets[entry + 1] - words.letter_offsets[entry]
        if _spells(words, entry, letters, start - length, length):
            start -= length
        elif not _may_be_unsaid(words, word):
            return -1
    return word


@helper
def _reach_on(words: WordTable, letters: Ints, stop: int, word: int, limit: int) -> int:
    """The word up to which the letters from `stop` are spelled, or -1."""
    while stop < len(letters):
        word += 1
        if word >= limit:
            return -1
        entry = words.entries[word]
        length = words.letter_offsets[entry + 1] - words.letter_offsets[entry]
        if words.possessive[entry] and stop + length - 1 == len(letters):
            length -= 1
        if _spells(words, entry, letters, stop, length):
            stop += length
        elif not _may_be_unsaid(words, word):
            return -1
    return word
