"""Distances in syllables or words, over bins that the block has spelled out in phonemes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints, to_offsets
from saidwhen.indexer.compiled import kernel
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.indexer.model.recipe import UNITS, Unit
from saidwhen.search.blocks.block import UNKNOWN_SYMBOL, Block, Unpacked
from saidwhen.search.blocks.tables import GROUP_START, UNIT_SHIFT
from saidwhen.search.scan.matches import BREAK, Matches, Track, candidate_ends, verify
from saidwhen.search.scan.planes import all_stripes, empty_planes, mark_bins, own_codes


@dataclass(frozen=True)
class CoarseTrack:
    """The networks that are in one coarse unit throughout.

    There are too many syllables to keep a plane for each, so a query's planes are made from lists of bins.
    """

    networks: Ints
    track: Track
    keys: Ints
    """The sorted hashes of the symbols' phonemes."""
    bins: Ints
    """The bins of each symbol, symbol after symbol."""
    bin_offsets: Ints
    firsts: Ints
    """Where each bin begins among the block's bins."""
    lasts: Ints

    def find(self, symbols: Sequence[Ints], edits: int, wanted: Bools) -> Matches:
        """Matches of symbols that are given as encoded phonemes, with their spans in the block's bins."""
        query = np.array([self._number(symbol) for symbol in symbols], np.int64)
        used, rows = np.unique(np.append(query, np.arange(FIRST_SYMBOL)), return_inverse=True)
        planes = empty_planes(own_codes(len(used)), len(self.firsts))
        for plane, symbol in enumerate(used):
            if symbol >= EPSILON:
                mark_bins(planes.bits, plane, self.bins[self.bin_offsets[symbol] : self.bin_offsets[symbol + 1]])
        ends = candidate_ends(planes.frozen(), all_stripes(planes.bits), rows[: len(query)], edits)
        found = verify(self.track, query, edits, ends)
        is_wanted = wanted[self.networks[self.track.bin_offsets.searchsorted(found.lasts, "right") - 1]]
        found = Matches._make(field[is_wanted] for field in found)
        return Matches(self.firsts[found.firsts], self.lasts[found.lasts], found.edits)

    def _number(self, phonemes: Ints) -> int:
        key = np.uint64(_key(phonemes, 0, len(phonemes), 1))
        number = int(np.searchsorted(self.keys, key))
        return number if phonemes.all() and number < len(self.keys) and self.keys[number] == key else UNKNOWN_SYMBOL


class Coarseness(NamedTuple):
    finest: Ints
    """Each network's finest unit, as a position in UNITS."""
    is_mixed: bool
    """Whether any network has both phonemes and syllables."""
    tracks: dict[Unit, CoarseTrack]


_known: WeakKeyDictionary[Block, Coarseness] = WeakKeyDictionary()


def coarseness(block: Block) -> Coarseness:
    """Made on first use: only the plain distance needs it."""
    if block not in _known:
        finest, coarsest = block.arrays["units"].T
        tracks = {
            UNITS[unit]: _to_track(block.whole(np.flatnonzero(finest == unit)))
            for unit in set(finest.tolist()) - {UNITS.index(Unit.PHONEME)}
        }
        _known[block] = Coarseness(finest, bool((finest < coarsest).any()), tracks)
    return _known[block]


def _to_track(unpacked: Unpacked) -> CoarseTrack:
    base = unpacked.track
    firsts = np.flatnonzero(base.flags & GROUP_START)
    lasts = np.append(firsts[1:], len(base.flags)) - 1
    bin_offsets = np.searchsorted(firsts, base.bin_offsets)
    grids = [
        _group_keys(base.cells[cell:], width, firsts[start:stop] - origin, lasts[start:stop] - origin)
        for start, stop, origin, cell, width in zip(
            bin_offsets, bin_offsets[1:], base.bin_offsets, base.cell_offsets, base.sources, strict=False
        )
    ]
    reserved = np.arange(FIRST_SYMBOL, dtype=np.uint64)
    keys, cells = np.unique(np.concatenate([reserved, *(grid.ravel() for grid in grids)]), return_inverse=True)
    cells = cells[FIRST_SYMBOL:].astype(np.int32)
    flags = base.flags[firsts] & BREAK
    track = Track(cells, flags, bin_offsets, to_offsets([grid.size for grid in grids]), base.sources, len(keys))

    cell_bins = np.repeat(np.arange(len(firsts)), np.repeat(base.sources, np.diff(bin_offsets)))
    arcs = np.unique(cells.astype(np.int64) * len(firsts) + cell_bins)
    symbol_offsets = np.searchsorted(arcs, np.arange(len(keys) + 1) * len(firsts))
    bins, spans = (arcs % len(firsts)).astype(np.int32), map(unpacked.to_block_bins, (firsts, lasts))
    return CoarseTrack(unpacked.runs.networks, track, keys, bins, symbol_offsets, *spans)


@kernel
def _key(cells: Ints, start: int, stop: int, step: int) -> np.uint64:
    """A hash of the phonemes in some cells or, if there are none, the reserved symbol that stands instead."""
    key = np.uint64(0)
    for cell in range(start, stop, step):
        if cells[cell] >= FIRST_SYMBOL:
            key = (key + np.uint64(cells[cell])) * np.uint64(0x9E3779B97F4A7C15)
    return key if key else np.uint64(cells[start])


@kernel
def _group_keys(cells: Ints, width: int, firsts: Ints, lasts: Ints) -> Ints:
    """The key of each group of bins, for each source."""
    keys = np.empty((len(firsts), width), np.uint64)
    for group in range(len(firsts)):
        for source in range(width):
            keys[group, source] = _key(cells, firsts[group] * width + source, (lasts[group] + 1) * width, width)
    return keys


@kernel
def mixed_distances(track: Track, query: Ints, lengths: Ints, matches: Matches, ratio: float) -> Floats:
    """An inexact match that lies wholly in syllables has their distance times `ratio`, if that is above the phonemes'.

    `lengths` cuts the query's phonemes into syllables.
    """
    (cells, flags, bin_offsets, cell_offsets, sources, _), (firsts, lasts, phoneme_edits) = track, matches
    rows = len(lengths)
    wanted, column = np.empty(rows, np.uint64), np.empty(rows + 1, np.int64)
    is_present = np.empty(rows, np.bool_)
    stop = 0
    for row in range(rows):
        start, stop = stop, stop + lengths[row]
        wanted[row] = _key(query, start, stop, 1)
        for phoneme in range(start, stop):
            if query[phoneme] == UNKNOWN_SYMBOL:
                wanted[row] = ~np.uint64(0)
    distances = phoneme_edits / len(query)
    network = 0
    for match in range(len(firsts)):
        start, last = firsts[match], lasts[match]
        place = start
        while place <= last and flags[place] >> UNIT_SHIFT:
            place += 1
        if place <= last or not phoneme_edits[match]:
            continue
        while bin_offsets[network + 1] <= last:
            network += 1
        width = sources[network]
        origin = cell_offsets[network] - bin_offsets[network] * width
        while not flags[start] & GROUP_START:
            start -= 1
        for row in range(rows + 1):
            column[row] = row
        edits = rows
        while start <= last:
            stop = start + 1
            while stop < len(flags) and not flags[stop] & GROUP_START:
                stop += 1
            skip = 1
            is_present[:] = False
            for source in range(width):
                key = _key(cells, origin + start * width + source, origin + stop * width, width)
                skip &= key != np.uint64(EPSILON)
                for row in range(rows):
                    is_present[row] |= key == wanted[row]
            diagonal = 0
            for row in range(rows):
                best = min(diagonal + 1 - is_present[row], column[row + 1] + skip, column[row] + 1)
                diagonal, column[row + 1] = column[row + 1], best
            edits = min(edits, column[rows])
            start = stop
        distances[match] = max(distances[match], edits * (ratio / rows))
    return distances
