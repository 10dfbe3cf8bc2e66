"""What was really said: the references as timed words, and where a term occurs in them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment, align
from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import Reading, get_language
from saidwhen.indexer.model.network import Source
from saidwhen.indexer.model.transcript import Example, Kind, Transcript
from saidwhen.indexer.pronounced import VocabularyEntry
from saidwhen.search.blocks.building import POSSESSIVE
from saidwhen.search.evaluation.matching import SLACK

# No recognizer's name holds a control character.
REFERENCE = "\0reference"


@dataclass(frozen=True, eq=False)
class Reference:
    """One example's reference, aligned with its outputs."""

    alignment: Alignment
    row: int
    """The reference's place among the alignment's paths."""
    words: Sequence[VocabularyEntry]
    starts: Floats
    ends: Floats

    @classmethod
    def from_example(cls, example: Example) -> "Reference":
        """The outputs give times to a reference that has none."""
        best = [
            replace(it, tokens=tuple(token._replace(alternatives=()) for token in it.tokens))
            for it in example.outputs
            if it.rank == 1
        ]
        alignment = align([replace(example.reference, recognizer=REFERENCE), *best], get_language(example.language))
        names = [path.source.recognizer for path in alignment.paths] if alignment else []
        if not alignment or REFERENCE not in names or len(names) < 2:
            raise InputError(f"{example.recording}: its reference and its outputs must each hold speech.")
        row = names.index(REFERENCE)
        path, entries = alignment.paths[row], list(alignment.vocabulary.entries)
        return cls(alignment, row, [entries[entry] for entry in path.entries.tolist()], *alignment.word_times(row))

    def with_times(self, output: Transcript) -> Transcript:
        """An output with no times gets those of the alignment, since hits are marked right or wrong by their times."""
        alignment, source = self.alignment, Source(output.recognizer, output.kind or Kind.WORD, output.rank)
        rows = [row for row, path in enumerate(alignment.paths) if path.source == source]
        if not rows or any(token.start is not None for token in output.tokens):
            return output
        path, bins, tokens = alignment.paths[rows[0]], alignment.grid.bins[rows[0]], list(output.tokens)
        positions, firsts, counts = np.unique(path.symbol_tokens(), return_index=True, return_counts=True)
        starts, ends = alignment.starts[bins[firsts]].tolist(), alignment.ends[bins[firsts + counts - 1]].tolist()
        for position, start, end in zip(positions.tolist(), starts, ends, strict=True):
            tokens[position] = tokens[position]._replace(start=start, end=end)
        return replace(output, tokens=tuple(tokens))

    @cached_property
    def spellings(self) -> list[str]:
        """Without the `s` of a possessive."""
        return [
            word.spelling.removesuffix("s") if POSSESSIVE.search(word.text) else word.spelling for word in self.words
        ]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, (word, bare) in enumerate(zip(self.words, self.spellings, strict=True)):
            for spelling in {word.spelling, bare}:
                positions[spelling].append(position)
        return positions

    def occurrences(self, readings: Iterable[Reading]) -> list[tuple[float, float]]:
        spans = {}
        for asked in {tuple(word.spelling for word in reading) for reading in readings}:
            for first in self._positions.get(asked[0], ()):
                last = first + len(asked) - 1
                if last < len(self.words) and all(
                    spelling in (self.words[position].spelling, self.spellings[position])
                    for position, spelling in enumerate(asked, first)
                ):
                    spans[first] = float(self.starts[first]), float(self.ends[last])
        return list(spans.values())


def judge(occurrences: Sequence[tuple[float, float]], middles: Floats, costs: Floats) -> Bools:
    """Which candidates are right: for each occurrence, the cheapest one in reach that no other has claimed."""
    right = np.zeros(len(middles), np.bool_)
    for start, end in occurrences:
        near = np.flatnonzero((middles >= start - SLACK) & (middles <= end + SLACK) & ~right)
        if len(near):
            right[near[costs[near].argmin()]] = True
    return right
