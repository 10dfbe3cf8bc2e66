"""When each bin was spoken, and where utterances begin."""

from collections.abc import Iterator, Sequence

import numpy as np

from saidwhen.indexer.alignment.grid import Grid
from saidwhen.indexer.arrays import Bools, Floats, Ints, owners
from saidwhen.indexer.model.network import LONG_SILENCE_TICKS, TICKS_PER_SECOND, TIMINGS, Timing
from saidwhen.indexer.pronounced import PhonemePath

PHONEME_SECONDS = 0.08
# Untimed phonemes are stretched at most this far to fill a gap. The rest of the gap is silence.
SLOWEST_PHONEME_SECONDS = 0.16
SAME_CLOCK_SECONDS = 1.0
NEARBY_BINS, FULL_DENSITY = 25, 0.7
PAUSE_SECONDS = 0.2
MAX_UTTERANCE_PHONEMES = 100
# A token that is timed as one word may be said as several, such as `$5.2`.
LONGEST_TIMED_WORD = 30
# A few phonemes between timed words are as well placed as those.
TIMING_REACH = 3


def word_starts(paths: Sequence[PhonemePath], grid: Grid) -> Bools:
    """The bins in which a word begins, going by the first path that has a symbol there."""
    marks = [np.zeros(len(path.symbols), np.bool_) for path in paths]
    for path, mark in zip(paths, marks, strict=True):
        mark[path.offsets[:-1]] = True
    return grid.first_of(marks)


def bin_times(paths: Sequence[PhonemePath], grid: Grid) -> tuple[Floats, Floats]:
    """The first clock's times where it has them, then the next one's in the room that is left, and so on."""
    starts, ends = np.full((2, len(grid.cells)), np.nan)
    for own_starts, own_ends in _clocks(paths, grid):
        free = np.flatnonzero(np.isnan(starts) & np.isfinite(own_starts))
        floor, ceiling = (limit[free] for limit in _room(starts, ends))
        starts[free] = np.fmax(np.fmin(own_starts[free], ceiling), floor)
        ends[free] = np.fmax(np.fmin(own_ends[free], ceiling), floor)
    _estimate_the_rest(starts, ends, word_starts(paths, grid))
    starts = np.maximum(starts, 0)
    return starts, np.maximum(ends, starts)


def bin_timings(paths: Sequence[PhonemePath], grid: Grid) -> Ints:
    """Where each bin's time comes from, as a position in TIMINGS."""
    word, cue, estimated = map(TIMINGS.index, Timing)
    timings = np.full(len(grid.cells), estimated)
    for path, bins in zip(paths, grid.bins, strict=True):
        tokens = path.symbol_tokens()
        is_word = path.has_word_times & (np.bincount(tokens)[tokens] <= LONGEST_TIMED_WORD)
        own = np.where(np.isfinite(path.earliest)[owners(path.offsets)], np.where(is_word, word, cue), estimated)
        timings[bins] = np.minimum(timings[bins], own)
    padded = np.pad(timings, TIMING_REACH, mode="edge")
    return np.minimum.reduce([padded[shift : shift + len(timings)] for shift in range(2 * TIMING_REACH + 1)])


def _clocks(paths: Sequence[PhonemePath], grid: Grid) -> Iterator[Floats]:
    """Each path's starts and ends by bin, or NaN. Those that time their words come first, set to one clock."""

    def by_bin(row: int) -> Floats:
        times = np.full((2, len(grid.cells)), np.nan)
        times[:, grid.bins[row]] = paths[row].symbol_times()
        return times

    exact = [row for row, path in enumerate(paths) if path.source.is_best_path and path.has_word_times]
    # A CTC model places each letter, where Whisper may begin a sentence in the silence before it.
    exact.sort(key=lambda row: not paths[row].has_posteriors)
    clocks = [by_bin(row) for row in exact]
    for clock in clocks[1:]:
        lags = clocks[0][0] - clock[0]
        if np.isfinite(lags).any() and abs(lag := np.median(lags[np.isfinite(lags)])) > SAME_CLOCK_SECONDS:
            clock += lag
    for clock, is_stray in zip(clocks, _strays(clocks), strict=True):
        yield np.where(is_stray, np.nan, clock)
    yield from (by_bin(row) for row in range(len(paths)) if row not in exact)


def _strays(clocks: Sequence[Floats]) -> Iterator[Bools]:
    """Where each clock is outvoted.

    The last words before a dropped passage may be aligned with its far end, and would pull the whole passage to their
    time. So a path's vote counts for less where it has few symbols, and an earlier path wins a tie.
    """
    rooms, votes = [_room(*clock) for clock in clocks], []
    for row, clock in enumerate(clocks):
        timed = np.cumsum(np.pad(np.isfinite(clock[0]), (NEARBY_BINS + 1, NEARBY_BINS), mode="edge"))
        density = (timed[2 * NEARBY_BINS + 1 :] - timed[: -2 * NEARBY_BINS - 1]) / (2 * NEARBY_BINS + 1)
        votes.append(np.minimum(density, FULL_DENSITY) - row * 1e-6)
    for starts, ends in clocks:
        against = np.zeros(len(starts))
        for (other_starts, other_ends), (floor, ceiling), vote in zip(clocks, rooms, votes, strict=True):
            is_early = ends < np.fmin(floor, other_starts) - SAME_CLOCK_SECONDS
            is_late = starts > np.fmax(ceiling, other_ends) + SAME_CLOCK_SECONDS
            against += np.where(is_early | is_late, vote, -vote)
        yield against > 0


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
