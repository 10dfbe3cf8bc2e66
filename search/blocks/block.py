"""The arrays of a block, and how to look things up in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import count_up_to, helper, kernel
from saidwhen.indexer.model.network import ABSENT
from saidwhen.search.blocks.frames import Frames
from saidwhen.search.scan import Track

# A bin's flags, beside the scan's BREAK. A syllable or word is spelled out over several bins, of which the first has
# GROUP_START. The two bits from UNIT_SHIFT are the unit, as a position in UNITS.
GROUP_START = 2
UNIT_SHIFT = 2

# An entry's traits. An undivided one is a long run of phonemes, such as a whole sentence, with no word edges in it.
# An implied one is the name of a currency that was written as a sign before its amount.
CAPITAL, ALL_CAPITALS, ENDS_SENTENCE, NUMERAL, UNDIVIDED, IMPLIED = 1, 2, 4, 8, 16, 32

BINS_PER_WORD = 4
NOBODY = -1

UNKNOWN_SYMBOL = ABSENT
"""Stands in a query for a symbol that the block lacks."""


class Member(NamedTuple):
    """One network of a block."""

    recording: str
    channel: str
    timed: bool
    recognizers: Sequence[str]
    """The names of the sources that are best paths, which come first."""
    speakers: Sequence[str]
    """Their labels."""
    is_foreign: bool


class Times(NamedTuple):
    """Of each bin, in ticks."""

    starts: Ints
    lengths: Ints


class WordTable(NamedTuple):
    """The words of each source, network after network and path after path."""

    path_offsets: Ints
    """Where each network's paths begin."""
    voters: Ints
    """How many of each network's paths are recognizers' best. They come first."""
    word_offsets: Ints
    """Where each path's words begin."""
    firsts: Ints
    spans: Ints
    """The last bin less the first."""
    confidences: Ints
    oov_scores: Ints
    """In percent, for the pivot's words."""
    entries: Ints
    letters: Ints
    """The entries' spellings in UTF-8, sorted."""
    letter_offsets: Ints
    commonness: Ints
    """Each entry's Zipf frequency, in tenths."""
    fine_commonness: Ints
    """The same from a list that goes on to rare words."""
    possessive: Bools
    traits: Ints
    uses: Ints
    """The words, grouped by entry."""
    use_offsets: Ints
    usual_confidences: Floats
    """Each path's mean confidence in percent, or -1."""
    usual_capitals: Floats
    """The share of each path's words that begin with a capital."""
    unrest: Floats
    """For each network, the share of its bins on which a best path differs from the pivot."""


@dataclass(frozen=True, eq=False)
class Block:
    """Networks of one language, in phonemes."""

    language: str
    symbols: Sequence[str]
    members: Sequence[Member]
    arrays: Mapping[str, np.ndarray]

    @property
    def bins(self) -> int:
        return len(self.arrays["flags"])

    @property
    def planes(self) -> Ints:
        return self.arrays["planes"]

    @cached_property
    def track(self) -> Track:
        return Track._make([*(self.arrays[name] for name in Track._fields[:-1]), len(self.symbols)])

    @cached_property
    def words(self) -> WordTable:
        return WordTable(*(self.arrays[name] for name in WordTable._fields))

    @cached_property
    def frames(self) -> Frames | None:
        """None unless some network has posteriors."""
        return Frames(*(self.arrays[name] for name in Frames._fields)) if "alphabet" in self.arrays else None

    @cached_property
    def sizes(self) -> Ints:
        """Each network's bins."""
        return np.diff(self.track.bin_offsets)

    @cached_property
    def most_sources(self) -> int:
        return int(self.track.sources.max())

    @cached_property
    def times(self) -> Times:
        return Times(*(self.arrays[name] for name in Times._fields))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.symbols)}

    def encode(self, phonemes: Sequence[str]) -> Ints:
        return np.array([self._numbers.get(name, UNKNOWN_SYMBOL) for name in phonemes], np.int64)

    def networks_of(self, bins: Ints) -> Ints:
        return np.searchsorted(self.track.bin_offsets, bins, "right") - 1

    def speakers_at(self, firsts: Ints, lasts: Ints) -> Ints:
        """Who speaks in the middle of each span, as a position in its member's speakers, or NOBODY."""
        return self._amid(firsts, lasts, "turn_bins", "turn_speakers")

    def timings_at(self, firsts: Ints, lasts: Ints) -> Ints:
        """As positions in TIMINGS."""
        return self._amid(firsts, lasts, "timing_bins", "timings")

    def _amid(self, firsts: Ints, lasts: Ints, run_bins: str, run_values: str) -> Ints:
        middles = ((firsts + lasts) // 2).astype(np.int32)  # as the runs are, or they would be copied to match
        return self.arrays[run_values][self.arrays[run_bins].searchsorted(middles, "right") - 1]

    def cells_of(self, network: int) -> Ints:
        """A network's grid of bins by sources."""
        track = self.track
        cells = track.cells[track.cell_offsets[network] : track.cell_offsets[network + 1]]
        return cells.reshape(-1, track.sources[network])

    def ticks(self, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
        """Spans' starts and ends. Where cues overlap, a span's last bin may be earlier than its first."""
        starts, lengths = self.times
        early, late = starts[firsts], starts[lasts]
        start = np.minimum(early, late)
        return start, np.maximum(start + 1, np.maximum(early + lengths[firsts], late + lengths[lasts]))


class Scope(NamedTuple):
    """A block, and which of its networks to search."""

    block: Block
    wanted: Bools

    @classmethod
    def whole(cls, block: Block) -> "Scope":
        return cls(block, np.ones(len(block.members), np.bool_))

    @property
    def bins(self) -> int:
        return int(self.block.sizes @ self.wanted)


@kernel
def wanted_uses(words: WordTable, entries: Ints, wanted: Bools) -> tuple[Ints, Ints]:
    """The entries' words in the wanted networks, and where each entry's begin. The rest are passed over in strides."""
    most = 0
    for entry in entries:
        most += words.use_offsets[entry + 1] - words.use_offsets[entry]
    kept, offsets = np.empty(most, np.int32), np.zeros(len(entries) + 1, np.int64)
    for position, entry in enumerate(entries):
        uses, count, at = words.uses[words.use_offsets[entry] : words.use_offsets[entry + 1]], offsets[position], 0
        while at < len(uses):
            network = after = count_up_to(words.path_offsets, count_up_to(words.word_offsets, uses[at]) - 1) - 1
            while after < len(wanted) and wanted[after] == wanted[network]:
                after += 1
            stop = count_up_to(uses, words.word_offsets[words.path_offsets[after]] - 1)
            for use in range(at, stop if wanted[network] else 0):
                kept[count] = uses[use]
                count += 1
            at = stop
        offsets[position + 1] = count
    return kept[: offsets[-1]], offsets


@helper
def words_over(words: WordTable, path: int, first: int, last: int) -> tuple[int, int]:
    """The range of a path's words that overlap a span of bins."""
    low, high = words.word_offsets[path], words.word_offsets[path + 1]
    start = max(low, low + count_up_to(words.firsts[low:high], first) - 1)
    if start < high and words.firsts[start] + words.spans[start] < first:
        start += 1
    stop = start
    while stop < high and words.firsts[stop] <= last:
        stop += 1
    return start, stop


@helper
def pause_before(times: Times, place: int) -> int:
    return max(0, times.starts[place] - times.starts[place - 1] - times.lengths[place - 1])


@helper
def longest_pause(times: Times, first: int, last: int) -> int:
    pause = 0
    for place in range(first + 1, last + 1):
        pause = max(pause, pause_before(times, place))
    return pause
