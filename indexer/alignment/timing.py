"""When each bin was spoken, and where utterances begin."""

from collections.abc import Sequence

import numpy as np

from indexer.alignment.grid import Grid
from indexer.arrays import Bools, Floats, Ints
from indexer.network import LONG_SILENCE_TICKS, TICKS_PER_SECOND
from indexer.pronounced import Path

PHONEME_SECONDS = 0.08
# Untimed phonemes are stretched at most this far to fill a gap. The rest of the gap is silence.
SLOWEST_PHONEME_SECONDS = 0.16
SAME_CLOCK_SECONDS = 1.0
PAUSE_SECONDS = 0.2
MAX_UTTERANCE_PHONEMES = 100


def word_starts(paths: Sequence[Path], grid: Grid) -> Bools:
    """The bins in which a word begins, going by the first path that has a symbol there."""
    marks = [np.zeros(len(path.symbols), np.bool_) for path in paths]
    for path, mark in zip(paths, marks, strict=True):
        mark[path.offsets[:-1]] = True
    return grid.first_of(marks)


def bin_times(paths: Sequence[Path], grid: Grid) -> tuple[Floats, Floats]:
    """The reference's times where it has them, then the next path's in the room that is left, and so on."""
    starts, ends = np.full((2, len(grid.cells)), np.nan)
    for row in sorted(range(len(paths)), key=lambda row: not paths[row].has_word_times):
        bins = grid.bins[row]
        own_starts, own_ends = paths[row].symbol_times()
        lags = starts[bins] - own_starts
        lags = lags[np.isfinite(lags)]
        lag = float(np.median(lags)) if len(lags) and paths[row].has_word_times else 0.0
        lag = lag if abs(lag) > SAME_CLOCK_SECONDS else 0.0
        free = np.isnan(starts[bins]) & np.isfinite(own_starts)
        floor, ceiling = (limit[bins[free]] for limit in _room(starts, ends))
        starts[bins[free]] = np.fmax(np.fmin(own_starts[free] + lag, ceiling), floor)
        ends[bins[free]] = np.fmax(np.fmin(own_ends[free] + lag, ceiling), floor)
    _estimate_the_rest(starts, ends, word_starts(paths, grid))
    starts = np.maximum(starts, 0)
    return starts, np.maximum(ends, starts)


def _room(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The end of the last timed bin before each bin and the start of the next one, or NaN."""
    positions, timed = np.arange(len(starts)), np.isfinite(starts)
    before = np.maximum.accumulate(np.where(timed, positions, 0))
    after = np.minimum.accumulate(np.where(timed, positions, len(starts) - 1)[::-1])[::-1]
    return ends[before], starts[after]


def _estimate_the_rest(starts: Floats, ends: Floats, begins_word: Bools) -> None:
    edges = np.flatnonzero(np.diff(np.isnan(starts), prepend=False, append=False)).tolist()
    for first, stop in zip(edges[::2], edges[1::2], strict=True):
        count = stop - first
        left = ends[first - 1] if first else 0.0
        room = max(0.0, starts[stop] - left) if stop < len(starts) else count * PHONEME_SECONDS
        step = room / count if room <= count * SLOWEST_PHONEME_SECONDS else PHONEME_SECONDS
        starts[first:stop] = left + step * np.arange(count)
        # Spare time is a silence, and silences come between words.
        new_words = np.flatnonzero(begins_word[first:stop])
        if len(new_words):
            starts[first + new_words[0] : stop] += room - step * count
        ends[first:stop] = starts[first:stop] + step


def find_utterances(starts: Floats, ends: Floats, begins_word: Bools) -> Ints:
    """Offsets that cut the bins at pauses, and between words where speech runs on without one."""
    gaps = starts[1:] - ends[:-1]
    pauses = (begins_word[1:] & (gaps >= PAUSE_SECONDS)) | (gaps * TICKS_PER_SECOND > LONG_SILENCE_TICKS)
    words = np.append(np.flatnonzero(begins_word), len(starts))
    offsets = [0]
    for stop in [*(np.flatnonzero(pauses) + 1).tolist(), len(starts)]:
        first = offsets[-1]
        parts = -(-(stop - first) // MAX_UTTERANCE_PHONEMES)
        if parts > 1:
            cuts = words[np.searchsorted(words, first + np.arange(1, parts) * (stop - first) // parts)]
            offsets += np.unique(cuts[cuts < stop]).tolist()
        offsets.append(stop)
    return np.array(offsets)
