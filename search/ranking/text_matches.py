"""Places where a recognizer spells the query exactly, whatever the spacing, and perhaps as a possessive."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import allocating_helper, helper, kernel
from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.search.blocks.block import Scope
from saidwhen.search.blocks.chunks import Chunks
from saidwhen.search.blocks.postings import (
    Postings,
    chunks_of,
    mark_spelling,
    mark_together,
    posting_bytes,
    runs_in,
    window_for,
)
from saidwhen.search.blocks.tables import WordTable
from saidwhen.search.blocks.vocabulary import IMPLIED, NUMERAL, VocabularyTable, letters_of
from saidwhen.search.blocks.word_stream import unpack_words
from saidwhen.search.ranking.features.letters import shared_start
from saidwhen.search.ranking.proposals import (
    PROPOSAL,
    SPELLED,
    Proposals,
    drop_scattered,
    in_block_bins,
    make_proposals,
    propose_span,
)

TEXT_MATCH, PIVOT_TEXT_MATCH = 1, 2
# Between the words of a phrase. One word that a recognizer wrote as two has no long silence in it.
LONGEST_PAUSE_TICKS = 15 * TICKS_PER_SECOND
LETTER_S = ord("s")
# A path of rivals has words only here and there. Two that are further apart than this have others between them.
NEIGHBOURING_BINS = 3
# The letters are cut into parts, and a match is sought where the rarest letter of each is written.
PART_LETTERS, FEWEST_PARTS, MOST_PARTS = 4, 3, 8


def spelled_by_pivot(scope: Scope, spelling: str) -> tuple[Ints, Ints]:
    """The first and last bins."""
    block, letters = scope.block, np.frombuffer(bytearray(spelling.encode()), np.uint8)
    found = _find(block.chunks, block.vocabulary, block.postings, scope.wanted, letters).view(PROPOSAL)
    found = found[found["text_match"] == PIVOT_TEXT_MATCH]
    return found["first"].copy(), found["last"].copy()


@kernel
def _find(
    chunks: Chunks, vocabulary: VocabularyTable, postings: Postings, networks: Bools, letters: Ints
) -> np.ndarray:
    wanted, window = chunks_of(chunks, networks), window_for(len(letters))
    marks = np.zeros((1, len(wanted)), np.uint64)
    mark_text(vocabulary, postings, letters, window, wanted, marks[0])
    runs, openers = runs_in(chunks, marks, wanted), openers_of(vocabulary, letters)
    words = unpack_words(chunks, runs)
    proposals = make_proposals(len(words.entries), runs.bin_offsets[-1])
    for run in range(len(runs.lows)):
        propose_text(words, run, vocabulary, letters, openers, 0, proposals)
    drop_scattered(proposals, chunks, runs, window)
    return in_block_bins(proposals, runs)


@allocating_helper
def mark_text(
    vocabulary: VocabularyTable, postings: Postings, letters: Ints, window: int, wanted: Ints, marks: Ints
) -> None:
    """Mark the chunks that may have a match. One of several words has a word over each letter."""
    pieces, work = _pieces(vocabulary, letters), np.zeros(len(letters), np.int64)
    completes = np.zeros(len(letters) + 1, np.bool_)
    completes[-1] = True
    for piece in range(len(pieces) - 1, -1, -1):
        start, stop, spelling = pieces[piece]
        if stop - start == len(letters):
            mark_spelling(postings, spelling, marks)
        elif completes[stop]:
            completes[start] = True
            for letter in range(start, stop):
                work[letter] += posting_bytes(postings, spelling)
    if not (len(letters) and completes[0]):
        return
    parts = min(max(FEWEST_PARTS, len(letters) // PART_LETTERS), MOST_PARTS, len(letters))
    needs, count = np.empty((parts * len(pieces), 2), np.int64), 0
    for part in range(parts):
        rarest = part * len(letters) // parts
        for letter in range(rarest, (part + 1) * len(letters) // parts):
            rarest = letter if work[letter] < work[rarest] else rarest
        for start, stop, spelling in pieces:
            needs[count, 0], needs[count, 1] = part, spelling
            count += start <= rarest < stop and completes[stop] and stop - start < len(letters)
    mark_together(postings, needs[:count], parts, 0, window, wanted, marks)


@helper
def openers_of(vocabulary: VocabularyTable, letters: Ints) -> tuple[int, int]:
    """The range of entries from that of the first letter alone to the last that begins with the first two."""
    low, high = 0, len(vocabulary.traits) if len(letters) else 0
    if high:
        low = _first_from(vocabulary, low, high, 0, letters[0])
        high = _first_from(vocabulary, low, high, 0, letters[0] + 1)
    return low, _first_from(vocabulary, low, high, 1, letters[1] + 1) if len(letters) > 1 else high


@helper
def propose_text(
    words: WordTable,
    run: int,
    vocabulary: VocabularyTable,
    letters: Ints,
    openers: tuple[int, int],
    reading: int,
    proposals: Proposals,
) -> None:
    pivot, voters = words.path_offsets[run], words.voters[run]
    for path in range(pivot, words.path_offsets[run + 1]):
        low, high = words.word_offsets[path], words.word_offsets[path + 1]
        for position, entry in enumerate(words.entries[low:high]):
            if np.uint64(entry - openers[0]) >= np.uint64(openers[1] - openers[0]):
                continue
            first, kind = low + position, TEXT_MATCH + (path == pivot)
            last = _reach(words, vocabulary, letters, first, high)
            if last < 0:
                continue
            odds = _rival_confidence(words, first, last) / voters if path >= pivot + voters else 0.0
            if odds >= 0:
                own = propose_span(proposals, words, first, last, SPELLED * kind - odds, reading)
                own.text_match, own.rival_odds = kind, odds


@helper
def _rival_confidence(words: WordTable, first: int, last: int) -> float:
    """That of the least sure of some rival words, or -1 if they are not neighbours."""
    confidence = words.confidences[first] / 100
    for word in range(first + 1, last + 1):
        if words.firsts[word] - words.firsts[word - 1] - words.spans[word - 1] > NEIGHBOURING_BINS:
            return -1.0
        confidence = min(confidence, words.confidences[word] / 100)
    return float(confidence)


@allocating_helper
def _pieces(vocabulary: VocabularyTable, letters: Ints) -> list[tuple[int, int, int]]:
    """(start, stop, spelling): it has letters[start:stop], and others have the letters before."""
    count = len(letters)
    found = [(0, 0, 0) for _ in range(0)]  # Numba needs the type
    reached = np.zeros(count + 1, np.bool_)
    reached[0] = True
    for start in range(count):
        low, high = 0, len(vocabulary.traits) if reached[start] else 0
        stop = start
        while low < high and stop <= count:
            letter = letters[stop] if stop < count else LETTER_S
            low = _first_from(vocabulary, low, high, stop - start, letter)
            high = _first_from(vocabulary, low, high, stop - start, letter + 1)
            stop += 1
            entry, is_piece = low, False
            while (
                entry < high and not is_piece and len(vocabulary.letters[letters_of(vocabulary, entry)]) == stop - start
            ):
                entry, is_piece = entry + 1, stop <= count or vocabulary.possessive[entry]
            if is_piece:
                found.append((start, min(stop, count), int(np.int64(vocabulary.spellings[low]))))
                reached[min(stop, count)] = True
    return found


@helper
def _first_from(vocabulary: VocabularyTable, low: int, high: int, depth: int, letter: int) -> int:
    """Of sorted entries that share their first `depth` letters, the first whose next is `letter` or a later one."""
    while low < high:
        middle = (low + high) // 2
        at = vocabulary.letter_offsets[middle] + depth
        if at >= vocabulary.letter_offsets[middle + 1] or vocabulary.letters[at] < letter:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _may_be_unsaid(words: WordTable, vocabulary: VocabularyTable, word: int) -> bool:
    """The `dollars` of `$5 million charge`. In `$20 one time`, it keeps two numbers apart."""
    following = vocabulary.traits[words.entries[min(word + 1, len(words.entries) - 1)]]
    return bool(vocabulary.traits[words.entries[word]] & IMPLIED and not following & NUMERAL)


@helper
def _reach(words: WordTable, vocabulary: VocabularyTable, letters: Ints, first: int, limit: int) -> int:
    """The word up to which the letters are spelled from the first, or -1."""
    done = 0
    for word in range(first, limit):
        own = vocabulary.letters[letters_of(vocabulary, words.entries[word])]
        length = len(own) - (done + len(own) - 1 == len(letters) and vocabulary.possessive[words.entries[word]])
        if length > 0 and shared_start(own, letters[done:]) == length:
            done += length
        elif word == first or not _may_be_unsaid(words, vocabulary, word):
            return -1
        if done == len(letters):
            return word
    return -1
