"""Networks are stored in chunks of a few words, so that a search unpacks only those around its candidates."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import allocating_helper, count_up_to, helper, kernel
from saidwhen.search.blocks.tables import GROUP_START, WordTable
from saidwhen.search.blocks.varints import read
from saidwhen.search.scan.lanes import prefetch

# A chunk has so many bins and so many of the pivot's words, unless it is its network's last or has LONG_BINS.
CHUNK_BINS, CHUNK_WORDS, LONG_BINS = 32, 6, 128
# In chunks, when one is sought from its bin as if all were equally long.
USUAL_MISS = 16


class Chunks(NamedTuple):
    """No word of any source, and no group of bins, lies in two."""

    first_bins: Ints
    """Each chunk's, and then the number of bins."""
    bin_stream: Ints
    bin_stream_offsets: Ints
    word_stream: Ints
    word_stream_offsets: Ints
    patterns: Ints
    """For each distinct group of bins, from the commonest on: where its cells begin, and its bins << 8 | its flags."""
    pattern_cells: Ints
    symbols: int
    chunk_offsets: Ints
    """Where each network's chunks begin."""
    path_offsets: Ints
    """Where each network's sources begin. The rest are as in a WordTable."""
    voters: Ints
    usual_confidences: Floats
    usual_capitals: Floats


class Runs(NamedTuple):
    """Chunks that follow each other in one network. When runs are unpacked, their bins are numbered end to end."""

    networks: Ints
    lows: Ints
    highs: Ints
    origins: Ints
    """Each run's first bin in the block."""
    bin_offsets: Ints
    """And when it is unpacked."""


@kernel
def cut(words: WordTable, flags: Ints, bin_offsets: Ints) -> Ints:
    """The chunks' `first_bins`. Each depends on its own network alone."""
    is_inside = np.zeros(len(flags) + 1, np.bool_)
    for word, first in enumerate(words.firsts):
        for place in range(first + 1, min(len(flags), first + words.spans[word] + 1)):
            is_inside[place] = True
    firsts, count = np.empty(len(flags) // CHUNK_BINS + len(bin_offsets), np.int32), 0
    for network in range(len(bin_offsets) - 1):
        start, stop, pivot = bin_offsets[network], bin_offsets[network + 1], words.path_offsets[network]
        word = first_word = words.word_offsets[pivot]
        for place in range(start + 1, stop + 1):
            while word < words.word_offsets[pivot + 1] and words.firsts[word] < place:
                word += 1
            is_full = place - start >= (CHUNK_BINS if word - first_word >= CHUNK_WORDS else LONG_BINS)
            if place == stop or (is_full and flags[place] & GROUP_START and not is_inside[place]):
                firsts[count], start, first_word = start, place, word
                count += 1
    firsts[count] = len(flags)
    return firsts[: count + 1]


@kernel
def runs_over(chunks: Chunks, firsts: Ints, lasts: Ints, before: int, after: int) -> Runs:
    """Over spans that are sorted by their last bins, with so many bins beside each. One with an epsilon arc doesn't
    count among those `before`, since a match may pass over any number."""
    bins, offsets = chunks.first_bins, chunks.chunk_offsets
    bounds, homes, count, network = np.empty((3, len(lasts)), np.int64), np.empty(len(lasts), np.int64), 0, 0
    _find_homes(chunks, lasts, homes)
    for span in range(len(lasts)):
        chunk = int(homes[span])
        while offsets[network + 1] <= chunk:
            network += 1
        low, high = chunk, chunk + 1
        while high < offsets[network + 1] and bins[high] <= lasts[span] + after:
            high += 1
        while bins[low] > firsts[span]:
            low -= 1
        room = before - max(0, firsts[span] - bins[low] - _epsilons(chunks, low))
        while room > 0 and low > offsets[network]:
            low -= 1
            room -= bins[low + 1] - bins[low] - _epsilons(chunks, low)
        count = add_run(bounds, count, network, low, high)
    return to_runs(chunks, bounds, count)


@helper
def _find_homes(chunks: Chunks, bins: Ints, homes: Ints) -> None:
    """The chunks of sorted bins. What is read next is asked for early, since waiting for memory takes most time."""
    firsts, chunk = chunks.first_bins, 0
    for at, place in enumerate(bins):
        if firsts[chunk + 1] <= place:
            guess = chunk + (place - firsts[chunk]) * len(firsts) // firsts[-1]
            low, high = max(chunk, min(guess, len(firsts)) - USUAL_MISS), min(guess + USUAL_MISS, len(firsts) - 1)
            if not firsts[low] <= place < firsts[high]:
                low, high = chunk, len(firsts)
            chunk = low + count_up_to(firsts[low:high], place) - 1
            prefetch(chunks.bin_stream_offsets, chunk)
        homes[at] = chunk
    for chunk in homes:
        for line in range(-1, 2):
            prefetch(chunks.bin_stream, chunks.bin_stream_offsets[chunk] + 64 * line)


@helper
def _epsilons(chunks: Chunks, chunk: int) -> int:
    return read(chunks.bin_stream, chunks.bin_stream_offsets[chunk])[0]


@helper
def add_run(bounds: Ints, count: int, network: int, low: int, high: int) -> int:
    """It takes in the latest runs that it touches. Returns their new count."""
    while count and bounds[0, count - 1] == network and bounds[2, count - 1] >= low:
        count -= 1
        low, high = min(low, bounds[1, count]), max(high, bounds[2, count])
    bounds[0, count], bounds[1, count], bounds[2, count] = network, low, high
    return count + 1


@allocating_helper
def to_runs(chunks: Chunks, bounds: Ints, count: int) -> Runs:
    """`bounds` has a row each of networks, lows and highs."""
    origins, offsets = np.empty(count, np.int64), np.empty(count + 1, np.int64)
    offsets[0] = 0
    for run in range(count):
        origins[run] = chunks.first_bins[bounds[1, run]]
        offsets[run + 1] = offsets[run] + chunks.first_bins[bounds[2, run]] - origins[run]
    return Runs(bounds[0][:count], bounds[1][:count], bounds[2][:count], origins, offsets)


@kernel
def moved(bins: Ints, old: Ints, new: Ints) -> Ints:
    """From runs' `origins` to their `bin_offsets`, or back."""
    places = np.empty(len(bins), np.int64)
    for at in range(len(bins)):
        places[at] = bins[at] + shift_at(bins[at], old, new)
    return places


@helper
def shift_at(place: int, old: Ints, new: Ints) -> int:
    """What `moved` adds to a bin, and to all others of its run."""
    run = count_up_to(old, place) - 1
    return new[run] - old[run]
