"""Finding and counting phoneme sequences. A sequence is known by a 64-bit hash, its key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from saidwhen.indexer.arrays import Bools, Floats, Ints, owners, to_offsets
from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.search.topics.speech import PhonemeString, Speech
from saidwhen.search.topics.spotter import Clues, Learned

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
MOST_CELLS = 50_000_000
"""Of a table of topics by sequences."""


class Occurrences(NamedTuple):
    """Occurrences of numbered sequences in a text."""

    firsts: Ints
    lasts: Ints
    sequences: Ints

    def take(self, chosen: Ints | Bools) -> "Occurrences":
        return Occurrences(self.firsts[chosen], self.lasts[chosen], self.sequences[chosen])

    def to_clues(self, path: PhonemeString, weights: Floats) -> Clues:
        """`weights` has one for each sequence."""
        kept = self.take(weights[self.sequences] > 0)
        return Clues(path, *kept, weights[kept.sequences])


class Counts(NamedTuple):
    table: sparse.csr_array
    """A row for each recording and a column for each sequence."""
    lengths: Ints
    """Each recording's phonemes."""

    def rows(self, chosen: Ints | Bools) -> "Counts":
        return Counts(self.table[chosen], self.lengths[chosen])

    def columns(self, chosen: Ints | Bools) -> "Counts":
        return Counts(self.table[:, chosen], self.lengths)

    def frequencies(self) -> sparse.csr_array:
        return sparse.csr_array(sparse.diags_array(1 / np.maximum(self.lengths, 1)) @ self.table)

    def pooled(self, groups: Bools, least: float = 0) -> Floats:
        """A row of frequencies for each column of `groups`. No count is taken as less than `least`."""
        if groups.shape[1] * self.table.shape[1] > MOST_CELLS:
            raise TooLargeError(
                f"{groups.shape[1]:,} topics times {self.table.shape[1]:,} sequences is over the limit of "
                f"{MOST_CELLS:,}. Raise `least_count`, lower `longest`, or use the method auto."
            )
        totals = (sparse.csr_array(groups.T, dtype=np.float64) @ self.table).toarray()
        return np.maximum(totals, least) / np.maximum(self.lengths @ groups, 1)[:, None]


@dataclass(frozen=True, eq=False)
class Text:
    """Recordings' best paths, end to end."""

    path: PhonemeString
    offsets: Ints

    @classmethod
    def of(cls, speeches: Sequence[Speech]) -> "Text":
        paths = [speech.best_path() for speech in speeches]
        return cls(PhonemeString.joined(paths), to_offsets([len(path.codes) for path in paths]))

    @cached_property
    def reach(self) -> Ints:
        """The length of the longest sequence that can begin at each phoneme."""
        stretches = np.append(np.flatnonzero(self.path.breaks), len(self.path.codes))
        return np.repeat(stretches[1:], np.diff(stretches)) - np.arange(len(self.path.codes))

    @cached_property
    def recordings(self) -> Ints:
        return owners(self.offsets).astype(np.int32)

    def count(self, found: Occurrences, sequences: int) -> Counts:
        places = self.recordings[found.firsts], found.sequences.astype(np.int32)
        table = sparse.csr_array((np.ones(len(found.firsts)), places), (len(self.offsets) - 1, sequences))
        return Counts(table, np.diff(self.offsets))


class SequenceSet(NamedTuple):
    keys: Ints
    lengths: Ints

    def take(self, chosen: Ints | Bools) -> "SequenceSet":
        return SequenceSet(self.keys[chosen], self.lengths[chosen])

    def find(self, text: Text) -> Occurrences:
        parts, keys = [np.empty((3, 0), np.int64)], text.path.codes
        for length in range(1, int(self.lengths.max(initial=0)) + 1):
            if length > 1:
                keys = keys[:-1] * MULTIPLIER + text.path.codes[length - 1 :]
            own = np.flatnonzero(self.lengths == length)
            if len(own):
                own = own[np.argsort(self.keys[own])]
                nearest = own[np.minimum(np.searchsorted(self.keys[own], keys), len(own) - 1)]
                firsts = np.flatnonzero((self.keys[nearest] == keys) & (text.reach[: len(keys)] >= length))
                parts.append(np.array([firsts, firsts + length - 1, nearest[firsts]]))
        return Occurrences(*np.hstack(parts))


class Level(NamedTuple):
    """The repeated sequences of one length."""

    lexicon: SequenceSet
    found: Occurrences

    def take(self, chosen: Bools) -> "Level":
        kept = self.found.take(chosen[self.found.sequences])
        return Level(self.lexicon.take(chosen), kept._replace(sequences=(np.cumsum(chosen) - 1)[kept.sequences]))


def repeats(text: Text, longest: int, least_count: int) -> Iterator[Level]:
    """Every sequence that occurs often enough, from the shortest up. Occurrences may overlap."""
    firsts: Ints = np.arange(len(text.path.codes))
    keys: Ints = np.zeros(len(firsts), np.uint64)
    for length in range(1, longest + 1):
        fits = text.reach[firsts] >= length
        firsts = firsts[fits]
        keys = keys[fits] * MULTIPLIER + text.path.codes[firsts + length - 1]
        distinct, sequences, counts = np.unique(keys, return_inverse=True, return_counts=True)
        lexicon = SequenceSet(distinct, np.full(len(distinct), length, np.uint8))
        level = Level(lexicon, Occurrences(firsts, firsts + length - 1, sequences)).take(counts >= least_count)
        yield level
        # Only a common sequence can begin a longer one that is common.
        firsts, keys = level.found.firsts, level.lexicon.keys[level.found.sequences]


def gather(text: Text, levels: Iterator[Level]) -> tuple[SequenceSet, Counts]:
    lexicons, tables = [], []
    for lexicon, found in levels:
        lexicons.append(lexicon)
        tables.append(text.count(found, len(lexicon.keys)).table)
    whole = SequenceSet(*(np.concatenate(field) for field in zip(*lexicons, strict=True)))
    if not len(whole.keys):
        raise InputError("No phoneme sequence recurs enough in the examples. Lower `least_count`, or label more.")
    return whole, Counts(sparse.hstack(tables, "csr"), np.diff(text.offsets))


class SequenceSpotter:
    """What the methods share that match their sequences exactly."""

    def __init__(self, learned: Learned) -> None:
        self.arrays = learned.arrays
        self._sequences = SequenceSet(self.arrays["keys"], self.arrays["lengths"])
        self.lexicon = len(self._sequences.keys)

    def frequencies(self, speeches: Sequence[Speech]) -> sparse.csr_array:
        text = Text.of(speeches)
        return text.count(self._sequences.find(text), self.lexicon).frequencies()

    def weighted_clues(self, speech: Speech, weights: Floats) -> Clues:
        text = Text.of([speech])
        return self._sequences.find(text).to_clues(text.path, weights)
