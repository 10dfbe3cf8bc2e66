"""A block's syllable or word utterances as a track of their own, for the distance in that unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numba import njit

from indexer.arrays import Bools, Ints, to_offsets
from indexer.network import EPSILON, FIRST_SYMBOL
from indexer.recipe import UNITS, Unit
from search.blocks.block import GROUP_START, UNHEARD, UNIT_SHIFT, Block
from search.scan.matches import BREAK, Matches, Track, candidate_ends, verify
from search.scan.planes import empty_planes, mark_bins


@dataclass(frozen=True)
class CoarseTrack:
    """There are too many syllables to keep a plane for each, so a query's planes are made from lists of bins."""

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
        used, rows = np.unique(np.append(query, EPSILON), return_inverse=True)
        planes = empty_planes(len(used), len(self.firsts))
        for plane, symbol in enumerate(used):
            if symbol != UNHEARD:
                mark_bins(planes, plane, self.bins[self.bin_offsets[symbol] : self.bin_offsets[symbol + 1]])
        planes.setflags(write=False)
        found = verify(self.track, query, edits, candidate_ends(planes, rows[-1], rows[:-1], edits), wanted)
        return Matches(self.firsts[found.firsts], self.lasts[found.lasts], found.edits)

    def _number(self, phonemes: Ints) -> int:
        key = _group_keys(phonemes.reshape(-1, 1), np.array([0]), np.array([len(phonemes) - 1]))[0, 0]
        number = int(np.searchsorted(self.keys, key))
        return number if phonemes.all() and number < len(self.keys) and self.keys[number] == key else UNHEARD


_tracks: WeakKeyDictionary[Block, dict[Unit, CoarseTrack]] = WeakKeyDictionary()


def coarse_tracks(block: Block) -> dict[Unit, CoarseTrack]:
    """A track for each unit but the phoneme that the block has. Made on first use: only the plain distance needs it."""
    if block not in _tracks:
        units = block.track.flags >> UNIT_SHIFT
        present = [(unit, units == position) for position, unit in enumerate(UNITS) if position]
        _tracks[block] = {unit: _to_track(block, inside) for unit, inside in present if inside.any()}
    return _tracks[block]


def _to_track(block: Block, inside: Bools) -> CoarseTrack:
    base = block.track
    groups = np.flatnonzero(base.flags & GROUP_START)
    chosen = inside[groups]
    firsts, lasts = groups[chosen], np.append(groups[1:], block.bins)[chosen] - 1
    bin_offsets = np.searchsorted(firsts, base.bin_offsets)
    grids = [
        _group_keys(block.cells_of(network).astype(np.int64), firsts[start:stop] - origin, lasts[start:stop] - origin)
        for network, (start, stop, origin) in enumerate(
            zip(bin_offsets, bin_offsets[1:], base.bin_offsets, strict=False)
        )
    ]
    reserved = np.arange(FIRST_SYMBOL, dtype=np.uint64)
    keys, cells = np.unique(np.concatenate([reserved, *(grid.ravel() for grid in grids)]), return_inverse=True)
    cells = cells[FIRST_SYMBOL:].astype(np.int32)
    flags = base.flags[firsts] & BREAK | (firsts != np.append(-1, lasts[:-1] + 1)).astype(np.uint8)
    track = Track(cells, flags, bin_offsets, to_offsets([grid.size for grid in grids]), base.sources, len(keys))

    cell_bins = np.repeat(np.arange(len(firsts)), np.repeat(base.sources, np.diff(bin_offsets)))
    arcs = np.unique(cells.astype(np.int64) * len(firsts) + cell_bins)
    symbol_offsets = np.searchsorted(arcs, np.arange(len(keys) + 1) * len(firsts))
    return CoarseTrack(track, keys, (arcs % len(firsts)).astype(np.int32), symbol_offsets, firsts, lasts)


@njit(cache=True, nogil=True)
def _group_keys(cells: Ints, firsts: Ints, lasts: Ints) -> Ints:
    """For each group of bins and each source, a hash of its phonemes, or the reserved symbol that it has instead."""
    keys = np.empty((len(firsts), cells.shape[1]), np.uint64)
    for group in range(len(firsts)):
        for source in range(cells.shape[1]):
            key = np.uint64(0)
            for place in range(firsts[group], lasts[group] + 1):
                if cells[place, source] >= FIRST_SYMBOL:
                    key = (key + np.uint64(cells[place, source])) * np.uint64(0x9E3779B97F4A7C15)
            keys[group, source] = key if key else np.uint64(cells[firsts[group], source])
    return keys
