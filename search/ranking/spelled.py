"""Places where a recognizer spells the query exactly, whatever the spacing, and perhaps as a possessive."""

import numpy as np
from numba import njit

from indexer.arrays import Bools, Ints
from indexer.network import LONG_SILENCE_TICKS
from search.blocks.block import Times, WordTable
from search.context import pause_before

LETTER_S = ord("s")


@njit(cache=True, nogil=True)
def find_spelled(words: WordTable, times: Times, letters: Ints, wanted: Bools) -> tuple[Ints, Ints, Bools, Ints]:
    """For each recognizer's match: its first and last bins, whether it is the reference's, and its longest pause."""
    pieces = _pieces(words, letters)
    # Every match has one word over each letter, so only the uses of the words over one letter need be tried.
    work = np.zeros(len(letters), np.int64)
    for start, stop, low, high in pieces:
        work[start:stop] += words.use_offsets[high] - words.use_offsets[low]
    pivot, most = work.argmin(), work.min()
    firsts, lasts, pauses = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.int64)
    by_reference = np.empty(most, np.bool_)
    count = 0
    for start, stop, low, high in pieces:
        if not start <= pivot < stop:
            continue
        for word in words.uses[words.use_offsets[low] : words.use_offsets[high]]:
            path = np.searchsorted(words.word_offsets, word, "right") - 1
            first = _reach_back(words, letters, start, word, words.word_offsets[path])
            last = _reach_on(words, letters, stop, word, words.word_offsets[path + 1]) if first >= 0 else -1
            if last < 0:
                continue
            network = np.searchsorted(words.path_offsets, path, "right") - 1
            firsts[count], lasts[count] = words.firsts[first], words.firsts[last] + words.spans[last]
            by_reference[count] = path == words.path_offsets[network]
            pauses[count] = 0
            for place in range(firsts[count] + 1, lasts[count] + 1 if first < last else 0):
                pauses[count] = max(pauses[count], pause_before(times, place))
            count += wanted[network] and pauses[count] <= LONG_SILENCE_TICKS
    return firsts[:count], lasts[:count], by_reference[:count], pauses[:count]


@njit(cache=True, nogil=True)
def _pieces(words: WordTable, letters: Ints) -> list[tuple[int, int, int, int]]:
    """(start, stop, low, high): the entries low:high spell letters[start:stop], and others can spell the rest."""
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
                found += [(start, count, entry, entry + 1) for entry in range(low, whole) if words.possessive[entry]]
            elif low < whole:
                found.append((start, stop, low, whole))
                reached[stop] = True
    completes = np.zeros(count + 1, np.bool_)
    completes[count] = True
    for start, stop, _, _ in found[::-1]:
        completes[start] |= completes[stop]
    return [piece for piece in found if completes[piece[1]]]


@njit(cache=True, nogil=True)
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


@njit(cache=True, nogil=True)
def _spells(words: WordTable, entry: int, letters: Ints, start: int, length: int) -> bool:
    """Whether an entry's first `length` letters stand at `start`."""
    if length <= 0 or start < 0 or start + length > len(letters):
        return False
    origin = words.letter_offsets[entry]
    for letter in range(length):  # noqa: SIM110  # Numba has no generator expressions
        if words.letters[origin + letter] != letters[start + letter]:
            return False
    return True


@njit(cache=True, nogil=True)
def _reach_back(words: WordTable, letters: Ints, start: int, word: int, limit: int) -> int:
    """The word from which the letters before `start` are spelled, or -1."""
    while start:
        word -= 1
        if word < limit:
            return -1
        entry = words.entries[word]
        length = words.letter_offsets[entry + 1] - words.letter_offsets[entry]
        start -= length
        if not _spells(words, entry, letters, start, length):
            return -1
    return word


@njit(cache=True, nogil=True)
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
        if not _spells(words, entry, letters, stop, length):
            return -1
        stop += length
    return word
