"""Adding a path to the bins so far, by least edit distance inside a band."""

from dataclasses import dataclass

import numpy as np

from saidwhen.indexer.alignment.band import Band
from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import kernel
from saidwhen.indexer.model.network import ABSENT, EPSILON, FIRST_SYMBOL

# Epsilon arcs over a dropped passage would let any query skip through it for free.
MAX_SILENT_PHONEMES = 6
# A word that only a lower rank or a rival adds is less of a sign that the others dropped something.
MINOR_SHARE = 0.25

EDIT = 100
# Breaks ties in favour of vowel on vowel and consonant on consonant.
UNLIKE = 1
# A dropped passage is one long gap. At a flat price, the symbols beside it would scatter across it.
GAP_OPEN, GAP_EXTEND = 3 * EDIT, EDIT // 2
UNREACHED = 1 << 40

# A move is its kind in the low three bits, and whether each kind of long gap goes on.
JOIN, INSERT, SKIP, LONG_INSERT, LONG_SKIP = range(5)
KIND, INSERT_GOES_ON, SKIP_GOES_ON = 7, 8, 16


@dataclass(frozen=True, eq=False)
class Grid:
    """Paths that are aligned with each other."""

    cells: Ints
    bins: list[Ints]
    """For each path, the bin of each of its symbols."""
    best_paths: int = 1
    """How many of the paths, which come first, are recognizers' best."""

    @classmethod
    def from_path(cls, symbols: Ints) -> "Grid":
        return cls(symbols.astype(np.int32).reshape(-1, 1), [np.arange(len(symbols))])

    def with_path(self, symbols: Ints, band: Band, is_vowel: Bools, lengths: Ints, is_best: bool) -> "Grid":
        """`is_vowel` and `lengths`, in phonemes, describe each symbol of the inventory."""
        passed, joins = _best_placing(self.cells, symbols.astype(np.int32), is_vowel, *band)
        inserted = passed[~joins]
        new_bins = passed - joins + np.cumsum(~joins) - ~joins
        moved = np.arange(len(self.cells)) + np.cumsum(np.bincount(inserted, minlength=len(self.cells) + 1))[:-1]
        cells = np.full((len(self.cells) + len(inserted), len(self.bins) + 1), EPSILON, np.int32)
        cells[moved, :-1] = self.cells
        cells[new_bins, -1] = symbols
        _mark_absences(cells, lengths, self.best_paths + is_best)
        return Grid(cells, [*(moved[bins] for bins in self.bins), new_bins], self.best_paths + is_best)

    def first_of(self, values: list[np.ndarray]) -> np.ndarray:
        """For each bin, what the first path that has a symbol there says of that symbol."""
        result = np.empty(len(self.cells), values[0].dtype)
        for bins, row in zip(reversed(self.bins), reversed(values[: len(self.bins)]), strict=True):
            result[bins] = row
        return result


@kernel
def _mark_absences(cells: Ints, lengths: Ints, best_paths: int) -> None:
    bins, sources = cells.shape
    reach = np.zeros(bins + 1)
    for place in range(bins):
        longest = 0.0
        for source in range(sources):
            if cells[place, source] >= FIRST_SYMBOL:
                longest = max(longest, lengths[cells[place, source]] * (1 if source < best_paths else MINOR_SHARE))
        reach[place + 1] = reach[place] + longest
    for source in range(sources):
        first = 0
        for place in range(bins + 1):
            if place == bins or cells[place, source] >= FIRST_SYMBOL:
                if reach[place] - reach[first] > MAX_SILENT_PHONEMES:
                    for silent in range(first, place):
                        cells[silent, source] = ABSENT
                first = place + 1


@kernel
def _best_placing(cells: Ints, symbols: Ints, is_vowel: Bools, lows: Ints, highs: Ints) -> tuple[Ints, Bools]:
    """For each symbol, how many bins lie at or before it, and whether it joins the last of them or is inserted."""
    bins, sources = cells.shape
    count = len(symbols)
    skip_costs = np.full(bins, EDIT, np.int64)
    sounds = np.zeros(bins, np.int64)  # bit 0: a consonant, bit 1: a vowel
    for place in range(bins):
        for source in range(sources):
            if cells[place, source] == EPSILON:
                skip_costs[place] = 0
            elif cells[place, source] >= FIRST_SYMBOL:
                sounds[place] |= 2 if is_vowel[cells[place, source]] else 1

    # Row r has placed r symbols. It runs on to the next symbol's band, since bins may be skipped in between.
    origins = np.zeros(count + 1, np.int64)
    size = (highs[0] if count else bins) + 1
    for row in range(1, count + 1):
        origins[row] = size - lows[row - 1]
        size += (highs[row] if row < count else bins) - lows[row - 1] + 1
    moves = np.empty(size, np.uint8)
    costs = np.full(bins + 1, UNREACHED, np.int64)
    insert_gaps = np.full(bins + 1, UNREACHED, np.int64)

    for row in range(count + 1):
        low, high = (lows[row - 1], highs[row - 1]) if row else (0, -1)
        symbol = symbols[row - 1] if row else ABSENT
        sound = 2 if is_vowel[symbol] else 1
        diagonal = left = skip_gap = UNREACHED
        for passed in range(low, (highs[row] if row < count else bins) + 1):
            best, kind, flags = UNREACHED if row or passed else 0, JOIN, 0
            above = costs[passed]
            if passed <= high:
                if diagonal < UNREACHED:
                    cost = EDIT if sounds[passed - 1] & sound else EDIT + UNLIKE
                    for source in range(sources):
                        if cells[passed - 1, source] == symbol:
                            cost = 0
                    best = diagonal + cost
                if above + EDIT < best:
                    best, kind = above + EDIT, INSERT
                if insert_gaps[passed] <= above + GAP_OPEN:
                    flags = INSERT_GOES_ON
                insert_gaps[passed] = min(insert_gaps[passed], above + GAP_OPEN) + GAP_EXTEND
                if insert_gaps[passed] < best:
                    best, kind = insert_gaps[passed], LONG_INSERT
            if passed > low:
                if left + skip_costs[passed - 1] < best:
                    best, kind = left + skip_costs[passed - 1], SKIP
                if skip_gap <= left + GAP_OPEN:
                    flags |= SKIP_GOES_ON
                skip_gap = min(skip_gap, left + GAP_OPEN) + min(GAP_EXTEND, skip_costs[passed - 1])
                if skip_gap < best:
                    best, kind = skip_gap, LONG_SKIP
            moves[origins[row] + passed] = kind | flags
            diagonal, left = above, best
            costs[passed] = best

    placed, joins = np.empty(count, np.int64), np.empty(count, np.bool_)
    row, passed, in_gap, kind = count, bins, False, JOIN
    while row:
        move = moves[origins[row] + passed]
        if not in_gap:
            kind = move & KIND
        in_gap = (kind == LONG_INSERT and move & INSERT_GOES_ON != 0) or (
            kind == LONG_SKIP and move & SKIP_GOES_ON != 0
        )
        if kind != SKIP and kind != LONG_SKIP:
            row -= 1
            placed[row], joins[row] = passed, kind == JOIN
        if kind != INSERT and kind != LONG_INSERT:
            passed -= 1
    return placed, joins
