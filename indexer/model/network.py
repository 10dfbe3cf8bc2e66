"""The confusion network of one channel."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, owners
from saidwhen.indexer.model.posteriors import Posteriors
from saidwhen.indexer.model.transcript import Kind

ABSENT = 0
"""The source says nothing about this bin: it dropped the passage."""
DROPPED = 1
"""The source had an arc here, and selection removed it."""
EPSILON = 2
FIRST_SYMBOL = 3
RESERVED_SYMBOLS = ("<absent>", "<dropped>", "<epsilon>")

TICKS_PER_SECOND = 100
LONG_SILENCE_TICKS = 2 * TICKS_PER_SECOND
NO_CONFIDENCE = 255


class Source(NamedTuple):
    """Where one path through a network came from."""

    recognizer: str
    kind: Kind
    rank: int = 1
    rival: int = 0
    """0 for the hypothesis itself, n for the n-th alternatives of its tokens."""

    @property
    def is_best_path(self) -> bool:
        return self.rank == 1 and self.rival == 0


@dataclass(frozen=True, eq=False)
class Words:
    """Every source's words, source after source, each in spoken order."""

    offsets: Ints
    """Where each source's words begin."""
    first_bins: Ints
    last_bins: Ints
    confidences: Ints
    """Percent, or NO_CONFIDENCE."""
    entries: Ints
    """Positions in `texts` and `spellings`."""
    texts: tuple[str, ...]
    """As written. The later spoken words of one written word, like `three` in `Q3`, have no text."""
    spellings: tuple[str, ...]
    """As spoken. Subwords have no spelling."""
    oov_scores: Ints
    """For each of the pivot's words, the probability in percent that it lies in an unknown word."""

    def of(self, source: int) -> slice:
        return slice(self.offsets[source], self.offsets[source + 1])


class SpeakerTurns(NamedTuple):
    """Each lasts until the next begins. There are none where no recognizer tells who speaks."""

    first_bins: Ints = np.empty(0, np.int64)
    labels: tuple[str, ...] = ()
    """Empty for a turn that has no label."""


NO_TURNS = SpeakerTurns()


class Timing(StrEnum):
    """Where a time comes from, the most exact first."""

    WORD = "word"
    CUE = "cue"
    ESTIMATED = "estimated"


TIMINGS = tuple(Timing)


class TimingRuns(NamedTuple):
    """Each lasts until the next begins."""

    first_bins: Ints
    timings: Ints
    """Positions in TIMINGS."""

    @classmethod
    def from_bins(cls, timings: Ints) -> "TimingRuns":
        firsts = np.flatnonzero(np.diff(timings, prepend=-1))
        return cls(firsts, timings[firsts])


@dataclass(frozen=True, eq=False)
class Network:
    """A grid with a row for each bin and a column for each source.

    The arcs of a bin are the distinct symbols in its row, and an arc's sources are the columns that hold it.
    Source 0 is the pivot, and the recognizers' best paths come before all other sources.
    """

    language: str
    channel: str
    sources: tuple[Source, ...]
    symbols: tuple[str, ...]
    """The names of the values in `cells`. A syllable or word is its phonemes joined by `_`."""
    cells: Ints
    starts: Ints
    """Each bin's time, in ticks."""
    ends: Ints
    timing: TimingRuns
    utterances: Ints
    """The offsets of the utterances among the bins."""
    units: Ints
    """Each utterance's unit, as a position in UNITS."""
    words: Words
    posteriors: Posteriors | None = None
    turns: SpeakerTurns = NO_TURNS
    is_foreign: bool = False
    """Whether it holds only what its channel has in another script than that of the recording's language."""

    @property
    def timed(self) -> bool:
        """False where no recognizer gave times, so that all are estimated."""
        return bool((self.timing.timings != TIMINGS.index(Timing.ESTIMATED)).any())

    @property
    def bins(self) -> int:
        return len(self.cells)

    @property
    def pivot_words(self) -> int:
        return int(self.words.offsets[1])

    @property
    def seconds(self) -> float:
        return float(self.ends.max(initial=0)) / TICKS_PER_SECOND

    def bin_units(self) -> Ints:
        return self.units[owners(self.utterances)]

    def arcs_per_bin(self) -> Ints:
        return arcs_per_bin(self.cells)

    def speakers_at(self, firsts: Ints, lasts: Ints) -> list[str]:
        """The label in the middle of each span, or an empty one."""
        turns = self.turns.first_bins[1:].searchsorted((firsts + lasts) // 2, "right")
        return [(self.turns.labels or ("",))[turn] for turn in turns.tolist()]

    def after_silence(self) -> Bools:
        """The bins that no hit may reach from the bin before."""
        return np.concatenate([[True], self.starts[1:] - self.ends[:-1] > LONG_SILENCE_TICKS])


def arcs_per_bin(cells: Ints) -> Ints:
    """Epsilon arcs included."""
    ordered = np.sort(cells, axis=1)
    is_new = np.diff(ordered, axis=1, prepend=ABSENT) != 0
    return np.count_nonzero(is_new & (ordered >= EPSILON), axis=1)
