"""The chunks that have each spelling, and sets of chunks as bits, 64 to a word."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.search.blocks.chunks import CHUNK_BINS, Chunks, Runs, add_run, to_runs
from saidwhen.search.blocks.varints import PADDING, empty_stream, read, write
from saidwhen.search.scan.lanes import count_bits, lowest_bit

# Reading so many bytes of postings takes about as long as unpacking a place that they might rule out.
WORTHWHILE_BYTES = 500
WIDEST_WINDOW = 64
ONE = np.uint64(1)


class Postings(NamedTuple):
    posting_stream: Ints
    """For each spelling, the steps from one of its chunks to the next."""
    posting_offsets: Ints


def pack_postings(spellings: Ints, chunks: Ints, count: int) -> dict[str, Ints]:
    """From every word's spelling and chunk."""
    pairs = np.left_shift(spellings, 32, dtype=np.int64)
    pairs |= chunks
    pairs.sort()
    offsets = _pack(pairs, count, stream := empty_stream(len(pairs)))
    return Postings(stream[: offsets[-1] + PADDING].copy(), offsets)._asdict()


@kernel
def _pack(pairs: Ints, count: int, stream: Ints) -> Ints:
    offsets, at, chunk, done = np.empty(count + 1, np.uint32), 0, 0, 0
    for pair in pairs:
        while done <= pair >> 32:
            offsets[done], chunk, done = at, -1, done + 1
        if pair & 0xFFFFFFFF != chunk:
            at, chunk = write(stream, at, (pair & 0xFFFFFFFF) - chunk), pair & 0xFFFFFFFF
    for spelling in range(done, count + 1):
        offsets[spelling] = at
    return offsets


@helper
def posting_bytes(postings: Postings, spelling: int) -> int:
    return int(np.int64(postings.posting_offsets[spelling + 1]) - np.int64(postings.posting_offsets[spelling]))


@helper
def mark_spelling(postings: Postings, spelling: int, marks: Ints) -> None:
    at, chunk = int(np.int64(postings.posting_offsets[spelling])), -1
    stop = at + posting_bytes(postings, spelling)
    while at < stop:
        step, at = read(postings.posting_stream, at)
        chunk += step
        marks[np.uint64(chunk >> 6)] |= ONE << np.uint64(chunk & 63)


@kernel
def chunks_with(chunks: Chunks, postings: Postings, spellings: Ints) -> Ints:
    """The set has a spare word at its end."""
    marks = np.zeros(len(chunks.first_bins) // 64 + 2, np.uint64)
    for at, spelling in enumerate(spellings):
        if not at or spelling != spellings[at - 1]:
            mark_spelling(postings, spelling, marks)
    return marks


@kernel
def chunks_of(chunks: Chunks, networks: Bools) -> Ints:
    marks = np.zeros(len(chunks.first_bins) // 64 + 2, np.uint64)
    for network in range(len(networks)):
        low, high = chunks.chunk_offsets[network], chunks.chunk_offsets[network + 1]
        while networks[network] and low < high:
            taken = min(high - low, 64 - (low & 63))
            marks[low >> 6] |= ~np.uint64(0) >> np.uint64(64 - taken) << np.uint64(low & 63)
            low += taken
    return marks


@helper
def window_for(phonemes: int) -> int:
    """The most chunks that the words of so many phonemes begin in, with room for what other sources add."""
    return min(WIDEST_WINDOW, (5 * phonemes // 4 + 6) // CHUNK_BINS + 2)


@kernel
def mark_together(
    postings: Postings, needs: Ints, count: int, misses: int, window: int, wanted: Ints, marks: Ints
) -> None:
    """Mark at least every `window` of chunks that meets all but `misses` of `count` needs.

    A row of `needs` is the number of a need, and a spelling that meets it. The rarest go first, and often suffice.
    """
    sizes = np.zeros(count, np.int64)
    for at in range(len(needs)):
        sizes[needs[at, 0]] += posting_bytes(postings, needs[at, 1])
    # By their first chunks: the windows that meet one need, and those that have missed at most 0, 1, 2 ... so far.
    meeting, missing = np.empty(len(marks), np.uint64), np.empty((misses + 1, len(marks)), np.uint64)
    for row in missing:
        for word in range(len(marks)):
            row[word] = wanted[word]
    left = _count(wanted)
    for _ in range(count):
        rarest = 0
        for need in range(count):
            rarest = need if sizes[rarest] < 0 or 0 <= sizes[need] < sizes[rarest] else rarest
        if not left or sizes[rarest] > WORTHWHILE_BYTES * left:
            break
        _meet(postings, needs, rarest, window, meeting, missing)
        sizes[rarest], left = -1, _count(missing[misses])
    for shift in range(window if left else 0):
        carry = np.uint64(0)
        for word in range(len(marks)):
            own = missing[misses, word]
            marks[word] |= own << np.uint64(shift) | carry
            carry = own >> ONE >> np.uint64(63 - shift)


@helper
def _meet(postings: Postings, needs: Ints, need: int, window: int, meeting: Ints, missing: Ints) -> None:
    for word in range(len(meeting)):
        meeting[word] = 0
    for at in range(len(needs)):
        if needs[at, 0] == need:
            mark_spelling(postings, needs[at, 1], meeting)
    for _ in range(window - 1):
        for word in range(len(meeting) - 1):
            meeting[word] |= meeting[word] >> ONE | meeting[word + 1] << np.uint64(63)
    for misses in range(len(missing) - 1, -1, -1):
        own, fewer, kept = missing[misses], missing[max(0, misses - 1)], np.uint64(-(misses > 0))
        for word in range(len(meeting)):
            own[word] = own[word] & meeting[word] | fewer[word] & kept


@helper
def _count(marks: Ints) -> int:
    count = 0
    for word in marks:
        count += count_bits(word)
    return count


@helper
def has_any(marks: Ints, low: int, high: int) -> bool:
    for chunk in range(low, high):  # noqa: SIM110  # Numba has no generator expressions
        if marks[chunk >> 6] >> np.uint64(chunk & 63) & ONE:
            return True
    return False


@kernel
def runs_in(chunks: Chunks, sets: Ints, wanted: Ints) -> Runs:
    """Of the wanted chunks that are in any of the sets."""
    marks = np.zeros(len(wanted), np.uint64)
    for own in sets:
        for word in range(len(wanted)):
            marks[word] |= own[word] & wanted[word]
    bounds, count, network = np.empty((3, _count(marks)), np.int64), 0, 0
    for word in range(len(marks)):
        left = marks[word]
        while left:
            chunk, left = 64 * word + lowest_bit(left), left & left - ONE
            while chunks.chunk_offsets[network + 1] <= chunk:
                network += 1
            count = add_run(bounds, count, network, chunk, chunk + 1)
    return to_runs(chunks, bounds, count)


@kernel
def count_by_network(chunks: Chunks, postings: Postings, spellings: Ints) -> Ints:
    """How many of each network's chunks have any of the spellings."""
    marks, counts = chunks_with(chunks, postings, spellings), np.empty(len(chunks.voters), np.int64)
    word = passed = done = 0
    for network, stop in enumerate(chunks.chunk_offsets[1:]):
        passed, word = passed + _count(marks[word : stop >> 6]), stop >> 6
        before = passed + count_bits(marks[word] & (ONE << np.uint64(stop & 63)) - ONE)
        counts[network], done = before - done, before
    return counts
