"""The arrays of a block, and how to look things up in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import note_types
from saidwhen.indexer.model.network import ABSENT
from saidwhen.search.blocks.bin_stream import unpack_bins
from saidwhen.search.blocks.chunks import Chunks, Runs, moved, runs_over
from saidwhen.search.blocks.frames import Frames
from saidwhen.search.blocks.postings import Postings, count_by_network
from saidwhen.search.blocks.tables import Times, WordTable
from saidwhen.search.blocks.vocabulary import SpellingTable, VocabularyTable
from saidwhen.search.blocks.word_stream import unpack_words
from saidwhen.search.scan import Track
from saidwhen.search.scan.planes import Planes

BINS_PER_WORD = 4
NOBODY = -1

UNKNOWN_SYMBOL = ABSENT
"""Stands in a query for a symbol that the block lacks."""

Arrays = TypeVar("Arrays", bound=Any)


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


@dataclass(frozen=True, eq=False)
class Block:
    """Networks of one language, in phonemes."""

    language: str
    symbols: Sequence[str]
    members: Sequence[Member]
    arrays: Mapping[str, np.ndarray]

    @cached_property
    def bins(self) -> int:
        return int(self.bin_offsets[-1])

    @cached_property
    def bin_offsets(self) -> Ints:
        """Where each network's bins begin."""
        return self.chunks.first_bins[self.chunks.chunk_offsets].astype(np.int64)

    @cached_property
    def sizes(self) -> Ints:
        """Each network's bins."""
        return np.diff(self.bin_offsets)

    @cached_property
    def most_sources(self) -> int:
        return int(np.diff(self.chunks.path_offsets).max())

    @cached_property
    def has_subwords(self) -> Bools:
        """For each network. They have the empty spelling, which comes first."""
        unspelled = np.flatnonzero(self.spellings.letter_counts[:1] == 0).astype(np.int32)
        return count_by_network(self.chunks, self.postings, unspelled) > 0

    @cached_property
    def chunks(self) -> Chunks:
        return self._named(Chunks, symbols=len(self.symbols))

    @cached_property
    def planes(self) -> Planes:
        return self._named(Planes)

    @cached_property
    def vocabulary(self) -> VocabularyTable:
        return self._named(VocabularyTable)

    @cached_property
    def spellings(self) -> SpellingTable:
        return self._named(SpellingTable)

    @cached_property
    def postings(self) -> Postings:
        return self._named(Postings)

    @cached_property
    def frames(self) -> Frames | None:
        """None unless some network has posteriors."""
        return self._named(Frames) if "alphabet" in self.arrays else None

    @cached_property
    def views(self) -> Mapping[str, Sequence[memoryview]]:
        """Pairs of the vocabulary's arrays, in the form whose items Python reads most quickly."""
        strings = {f"{it}s": (self.arrays[f"{it}s"], self.arrays[f"{it}_offsets"]) for it in ("letter", "text")}
        indexes = {name: tuple(self.arrays[name]) for name in ("spelling_index", "stem_index")}
        return {name: [array.data for array in pair] for name, pair in (strings | indexes).items()}

    def _named(self, kind: type[Arrays], **others: int) -> Arrays:
        named = kind(**{name: self.arrays[name] for name in kind._fields if name not in others}, **others)
        note_types(named, self)
        return named

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.symbols)}

    def encode(self, phonemes: Sequence[str]) -> Ints:
        return np.array([self._numbers.get(name, UNKNOWN_SYMBOL) for name in phonemes], np.int64)

    def networks_of(self, bins: Ints) -> Ints:
        return self.bin_offsets.searchsorted(bins, "right") - 1

    def speakers_at(self, firsts: Ints, lasts: Ints) -> Ints:
        """Who speaks in the middle of each span, as a position in its member's speakers, or NOBODY."""
        return self._amid(firsts, lasts, "turn_bins", "turn_speakers")

    def timings_at(self, firsts: Ints, lasts: Ints) -> Ints:
        """As positions in TIMINGS."""
        return self._amid(firsts, lasts, "timing_bins", "timings")

    def _amid(self, firsts: Ints, lasts: Ints, run_bins: str, run_values: str) -> Ints:
        middles = ((firsts + lasts) // 2).astype(np.int32)  # as the runs are, or they would be copied to match
        return self.arrays[run_values][self.arrays[run_bins].searchsorted(middles, "right") - 1]

    def around(self, firsts: Ints, lasts: Ints, margin: int = 0) -> "Unpacked":
        """Spans of bins, in any order, with at least so many bins of their networks on either side."""
        firsts, lasts = firsts.astype(np.int64), lasts.astype(np.int64)
        order = lasts.argsort()
        return Unpacked(self, runs_over(self.chunks, firsts[order], lasts[order], margin, margin), (firsts, lasts))

    def whole(self, networks: Sequence[int] | Ints) -> "Unpacked":
        """Each is a span, and a run."""
        networks = np.asarray(networks, np.int64)
        return self.around(self.bin_offsets[networks], self.bin_offsets[networks + 1] - 1)

    def cells_of(self, network: int) -> Ints:
        return self.whole([network]).track.grid(0)

    def ticks(self, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
        return self.around(firsts, lasts).ticks()


@dataclass(eq=False)
class Unpacked:
    """Runs of a block's chunks, as plain arrays that are made when they are first read. They number their own bins."""

    block: Block
    runs: Runs
    block_spans: tuple[Ints, Ints] = (np.empty(0, np.int64),) * 2
    """The first and last bins that were asked for."""

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        firsts, lasts = self.block_spans
        own = moved(firsts, self.runs.origins, self.runs.bin_offsets)
        return own, own + (lasts - firsts)

    @cached_property
    def _bins(self) -> tuple[Track, Times]:
        return unpack_bins(self.block.chunks, self.runs, True)

    @property
    def track(self) -> Track:
        return self._bins[0]

    @property
    def times(self) -> Times:
        return self._bins[1]

    @cached_property
    def words(self) -> WordTable:
        return unpack_words(self.block.chunks, self.runs)

    def to_block_bins(self, bins: Ints) -> Ints:
        return moved(bins.astype(np.int64), self.runs.bin_offsets, self.runs.origins)

    def ticks(self) -> tuple[Ints, Ints]:
        return self.times.of(*self.spans)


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
