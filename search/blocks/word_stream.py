"""Chunks' words as bytes. Most recognizers mostly write what the pivot does, and such a word takes one byte.

A chunk has its number of words, and then each path: its words << 1 | whether they have confidences, and the words.
One that has the bins of the pivot's next word is the difference of their entries << 1. Any other is its span << 3 and
the flags below, then what they announce, and its entry.
"""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import NO_CONFIDENCE
from saidwhen.search.blocks.chunks import Chunks, Runs
from saidwhen.search.blocks.tables import WordTable
from saidwhen.search.blocks.varints import PADDING, empty_stream, read, to_signed, to_unsigned, write

OWN, AFTER_GAP, HAS_OOV_SCORE = 1, 2, 4


def pack_words(words: WordTable, first_bins: Ints, chunk_offsets: Ints) -> dict[str, Ints]:
    heads = int(np.diff(chunk_offsets) @ (np.diff(words.path_offsets) + 1))
    offsets = _pack(words, first_bins, chunk_offsets, stream := empty_stream(3 * len(words.entries) + heads))
    return {"word_stream": stream[: offsets[-1] + PADDING].copy(), "word_stream_offsets": offsets}


@kernel
def _pack(words: WordTable, first_bins: Ints, chunk_offsets: Ints, stream: Ints) -> Ints:
    offsets, at = np.empty(len(first_bins), np.uint32), 0
    lows, highs = words.word_offsets.copy(), words.word_offsets.copy()
    for network in range(len(chunk_offsets) - 1):
        pivot, stop = words.path_offsets[network], words.path_offsets[network + 1]
        for chunk in range(chunk_offsets[network], chunk_offsets[network + 1]):
            count, is_last = 0, chunk + 1 == chunk_offsets[network + 1]
            for path in range(pivot, stop):
                lows[path] = highs[path]
                while highs[path] < words.word_offsets[path + 1] and (
                    is_last or words.firsts[highs[path]] < first_bins[chunk + 1]
                ):
                    highs[path] += 1
                count += highs[path] - lows[path]
            offsets[chunk], at = at, write(stream, at, count)
            for path in range(pivot, stop):
                guides = lows[pivot], highs[pivot] if path > pivot else 0
                at = _pack_path(words, lows[path], highs[path], guides, first_bins[chunk], stream, at)
    offsets[-1] = at
    return offsets


@helper
def _pack_path(
    words: WordTable, low: int, high: int, guides: tuple[int, int], place: int, stream: Ints, at: int
) -> int:
    """`guides` are the pivot's words in the chunk, which begins at `place`."""
    (guide, last_guide), has_confidences = guides, False
    for word in range(low, high):
        has_confidences |= words.confidences[word] != NO_CONFIDENCE
    at = write(stream, at, (high - low) << 1 | has_confidences)
    for word in range(low, high):
        first, span, entry, score = words.firsts[word], words.spans[word], words.entries[word], words.oov_scores[word]
        if guide < last_guide and first == words.firsts[guide] and span == words.spans[guide]:
            at, guide = write(stream, at, to_unsigned(entry - words.entries[guide]) << 1), guide + 1
        else:
            at = write(stream, at, span << 3 | OWN | AFTER_GAP * (first != place) | HAS_OOV_SCORE * (score > 0))
            at = write(stream, at, to_unsigned(first - place)) if first != place else at
            at = write(stream, at, score) if score else at
            at, guide = write(stream, at, entry), _next_guide(words, guide, last_guide, first + span)
        place = first + span + 1
        if has_confidences:
            at = write(stream, at, (words.confidences[word] + 1) % (NO_CONFIDENCE + 1))
    return at


@helper
def _next_guide(words: WordTable, guide: int, last_guide: int, last: int) -> int:
    while guide < last_guide and words.firsts[guide] <= last:
        guide += 1
    return guide


@kernel
def unpack_words(chunks: Chunks, runs: Runs) -> WordTable:
    count = len(runs.networks)
    path_offsets, voters, size, longest = np.empty(count + 1, np.int64), np.empty(count, np.int64), 0, 0
    path_offsets[0] = 0
    for run, network in enumerate(runs.networks):
        path_offsets[run + 1] = path_offsets[run] + chunks.path_offsets[network + 1] - chunks.path_offsets[network]
        voters[run], longest = chunks.voters[network], max(longest, runs.highs[run] - runs.lows[run])
        for chunk in range(runs.lows[run], runs.highs[run]):
            size += read(chunks.word_stream, chunks.word_stream_offsets[chunk])[0]
    numbers, percents = np.empty((3, size), np.int32), np.empty((2, size), np.uint8)
    usual, word_offsets = np.empty((2, path_offsets[-1])), np.empty(path_offsets[-1] + 1, np.int64)
    firsts, spans, entries = numbers[0], numbers[1], numbers[2]
    words = WordTable(
        path_offsets, voters, word_offsets, firsts, spans, percents[0], percents[1], entries, usual[0], usual[1]
    )
    _unpack(chunks, runs, words, np.empty((longest, 3), np.int64))
    return words


@helper
def _unpack(chunks: Chunks, runs: Runs, words: WordTable, states: Ints) -> None:
    """For each of a run's chunks, `states` has how far it has been read, and the range of the pivot's words."""
    stream, word = chunks.word_stream, 0
    for run, network in enumerate(runs.networks):
        low, shift = runs.lows[run], runs.bin_offsets[run] - runs.origins[run]
        for source in range(words.path_offsets[run + 1] - words.path_offsets[run]):
            path, stored = words.path_offsets[run] + source, chunks.path_offsets[network] + source
            words.word_offsets[path] = word
            words.usual_confidences[path] = chunks.usual_confidences[stored]
            words.usual_capitals[path] = chunks.usual_capitals[stored]
            for own in range(runs.highs[run] - low):
                if source:
                    at, guides = states[own, 0], (states[own, 1], states[own, 2])
                else:
                    at, guides, states[own, 1] = read(stream, chunks.word_stream_offsets[low + own])[1], (0, 0), word
                states[own, 0], word = _unpack_path(
                    stream, at, guides, chunks.first_bins[low + own] + shift, words, word
                )
                if not source:
                    states[own, 2] = word
    words.word_offsets[-1] = word


@helper
def _unpack_path(
    stream: Ints, at: int, guides: tuple[int, int], place: int, words: WordTable, low: int
) -> tuple[int, int]:
    """Returns where the next path begins, in the stream and among the words."""
    (guide, last_guide), (size, at) = guides, read(stream, at)
    for word in range(low, low + (size >> 1)):
        head, at = read(stream, at)
        score = confidence = 0
        if head & OWN:
            if head & AFTER_GAP:
                gap, at = read(stream, at)
                place += to_signed(gap)
            if head & HAS_OOV_SCORE:
                score, at = read(stream, at)
            (entry, at), span = read(stream, at), head >> 3
            guide = _next_guide(words, guide, last_guide, place + span)
        else:
            place, span, entry = words.firsts[guide], words.spans[guide], words.entries[guide] + to_signed(head >> 1)
            guide += 1
        if size & 1:
            confidence, at = read(stream, at)
        words.firsts[word], words.spans[word], words.entries[word] = place, span, entry
        words.confidences[word], words.oov_scores[word] = (confidence - 1) & NO_CONFIDENCE, score
        place += span + 1
    return at, low + (size >> 1)
