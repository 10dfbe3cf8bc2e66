"""Chunks' bins and times as bytes. A syllable takes about as many as a phoneme, which is how selection saves space.

A chunk has the number of its bins with an epsilon arc, each group's pattern, and then each group's time: its length
<< 1 | whether it begins elsewhere than the last one ended, and if so by how much.
"""

import numpy as np

from saidwhen.indexer.arrays import Ints, gather
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import EPSILON
from saidwhen.search.blocks.chunks import Chunks, Runs
from saidwhen.search.blocks.tables import GROUP_START, Times
from saidwhen.search.blocks.varints import (
    PADDING,
    empty_stream,
    mixed,
    read,
    to_signed,
    to_unsigned,
    write,
)
from saidwhen.search.scan.lanes import load_word, store_word
from saidwhen.search.scan.matches import BREAK, Track

_EVERY_BYTE = 0x0101010101010101


def pack_bins(track: Track, first_bins: Ints, starts: Ints, ends: Ints) -> dict[str, Ints]:
    """`starts` and `ends` are those of the groups."""
    groups = np.append(np.flatnonzero(track.flags & GROUP_START), len(track.flags))
    keys, cell_offsets, epsilons = _survey(track, groups)
    patterns, examples = _by_commonness(keys)
    cells, offsets = gather(track.cells, cell_offsets, examples)
    heads = (groups[examples + 1] - groups[examples]) << 8 | track.flags[groups[examples]]

    chunk_groups, stream = groups.searchsorted(first_bins), empty_stream(3 * len(keys) + len(first_bins))
    epsilons = np.add.reduceat(epsilons, chunk_groups[:-1], dtype=np.int32)
    stream_offsets = _pack(chunk_groups, epsilons, patterns, starts, ends, stream)
    return {
        "bin_stream": stream[: stream_offsets[-1] + PADDING].copy(),
        "bin_stream_offsets": stream_offsets,
        "patterns": np.stack([offsets[:-1], heads], axis=1).astype(np.int32),
        "pattern_cells": np.pad(cells, (0, PADDING)),
    }


def _by_commonness(keys: Ints) -> tuple[Ints, Ints]:
    """Each key's number among the distinct ones, from the commonest on, and the position of one key for each."""
    distinct, counts = np.unique(keys, return_counts=True)
    numbers = np.argsort(-counts, kind="stable").argsort().astype(np.int32)[distinct.searchsorted(keys)]
    examples = np.empty(len(distinct), np.int64)
    examples[numbers] = np.arange(len(keys), dtype=np.int32)
    return numbers, examples


@kernel
def _survey(track: Track, groups: Ints) -> tuple[Ints, Ints, Ints]:
    """Each group's hash, where its cells begin, and how many of its bins have an epsilon arc."""
    keys, offsets, epsilons = (
        np.empty(len(groups), np.int64),
        np.empty(len(groups), np.int64),
        np.empty(len(groups), np.int32),
    )
    network = cell = 0
    for group in range(len(groups) - 1):
        while track.bin_offsets[network + 1] <= groups[group]:
            network += 1
        offsets[group], epsilons[group] = cell, 0
        key = mixed(0, track.sources[network] << 8 | track.flags[groups[group]])
        for _ in range(groups[group], groups[group + 1]):
            has_epsilon = False
            for _ in range(track.sources[network]):
                key, has_epsilon = mixed(key, track.cells[cell]), has_epsilon or track.cells[cell] == EPSILON
                cell += 1
            epsilons[group] += has_epsilon
        keys[group] = key
    offsets[-1] = cell
    return keys[:-1], offsets, epsilons[:-1]


@kernel
def _pack(chunk_groups: Ints, epsilons: Ints, patterns: Ints, starts: Ints, ends: Ints, stream: Ints) -> Ints:
    offsets, at = np.empty(len(chunk_groups), np.uint32), 0
    for chunk in range(len(epsilons)):
        offsets[chunk], at, tick = at, write(stream, at, epsilons[chunk]), 0
        for group in range(chunk_groups[chunk], chunk_groups[chunk + 1]):
            at = write(stream, at, patterns[group])
        for group in range(chunk_groups[chunk], chunk_groups[chunk + 1]):
            length, gap = max(0, ends[group] - starts[group]), starts[group] - tick
            at, tick = write(stream, at, length << 1 | (gap != 0)), starts[group] + length
            if gap:
                at = write(stream, at, to_unsigned(gap))
    offsets[-1] = at
    return offsets


@kernel
def unpack_bins(chunks: Chunks, runs: Runs, is_timed: bool) -> tuple[Track, Times]:
    """Each run begins with a BREAK."""
    count, bins = len(runs.networks), runs.bin_offsets[-1]
    sources, cell_offsets = np.empty(count, np.int64), np.empty(count + 1, np.int64)
    cell_offsets[0] = 0
    for run, network in enumerate(runs.networks):
        sources[run] = chunks.path_offsets[network + 1] - chunks.path_offsets[network]
        cell_offsets[run + 1] = cell_offsets[run] + sources[run] * (runs.bin_offsets[run + 1] - runs.bin_offsets[run])
    cells, flags = np.empty(cell_offsets[-1] + PADDING, chunks.pattern_cells.dtype), np.empty(bins + PADDING, np.uint8)
    track = Track(cells[:-PADDING], flags[:-PADDING], runs.bin_offsets, cell_offsets, sources, chunks.symbols)
    times = Times(np.empty(bins * is_timed, np.int32), np.empty(bins, np.int32))
    _unpack(chunks, runs, track, times)
    return track, times


@helper
def _unpack(chunks: Chunks, runs: Runs, track: Track, times: Times) -> None:
    stream, cells, flags, step = chunks.bin_stream, track.cells, track.flags, 8 // track.cells.itemsize
    place = cell = 0
    for run in range(len(runs.networks)):
        for chunk in range(runs.lows[run], runs.highs[run]):
            first, stop = place, place + chunks.first_bins[chunk + 1] - chunks.first_bins[chunk]
            at = read(stream, chunks.bin_stream_offsets[chunk])[1]
            while place < stop:
                pattern, at = read(stream, at)
                start, head = chunks.patterns[np.uint64(pattern), 0], chunks.patterns[np.uint64(pattern), 1]
                bins, unit = head >> 8, (head & 255 & ~(BREAK | GROUP_START)) * _EVERY_BYTE
                # Too much is copied, and then overwritten, which spares most groups a loop of uncertain length.
                store_word(cells, cell, load_word(chunks.pattern_cells, start))
                store_word(cells, cell + step, load_word(chunks.pattern_cells, start + step))
                store_word(flags, place, np.uint64(unit | head & 255))
                size = bins * track.sources[run]
                if size > 2 * step or bins > 8:
                    for done in range(2 * step, size, step):
                        store_word(cells, cell + done, load_word(chunks.pattern_cells, start + done))
                    for done in range(8, bins, 8):
                        store_word(flags, place + done, np.uint64(unit))
                times.lengths[np.uint64(place)] = bins
                place, cell = place + bins, cell + size
            if len(times.starts):
                _unpack_times(stream, at, first, stop, times)
        flags[runs.bin_offsets[run]] |= BREAK


@helper
def _unpack_times(stream: Ints, at: int, place: int, stop: int, times: Times) -> None:
    """A group's time is shared evenly among its bins, whose number stands in the length of the first."""
    tick = 0
    while place < stop:
        head, at = read(stream, at)
        if head & 1:
            gap, at = read(stream, at)
            tick += to_signed(gap)
        bins, origin = times.lengths[place], tick
        for slot in range(1, bins + 1):
            end = origin + int(np.int64(np.uint64((head >> 1) * slot) // np.uint64(bins)))
            times.starts[np.uint64(place)], times.lengths[np.uint64(place)] = tick, end - tick
            place, tick = place + 1, end
