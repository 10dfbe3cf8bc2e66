"""What was really said: the references as timed words, and where a term occurs in them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment, align
from saidwhen.indexer.arrays import Bools, Floats, Ints, to_offsets
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import Language, get_language
from saidwhen.indexer.model.network import Source
from saidwhen.indexer.model.transcript import Example, Kind, Transcript
from saidwhen.indexer.pronounced import VocabularyEntry
from saidwhen.search.blocks.vocabulary import POSSESSIVE
from saidwhen.search.evaluation.matching import SLACK
from saidwhen.search.ranking.encoded_query import Slot

# No recognizer's name holds a control character.
REFERENCE = "\0reference"


@dataclass(frozen=True, eq=False)
class Reference:
    """One example's reference, aligned with its outputs."""

    language: Language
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
        words = [entries[entry] for entry in path.entries.tolist()]
        return cls(get_language(example.language), alignment, row, words, *alignment.word_times(row))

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
    def typed(self) -> list[str]:
        """As a user would type each word."""
        return [self.language.morphology.written_word(word.spelling, word.text) for word in self.words]

    @cached_property
    def _letters(self) -> tuple[str, Ints]:
        return "".join(word.spelling for word in self.words), to_offsets([len(word.spelling) for word in self.words])

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        """By spelling and by stem."""
        positions = defaultdict(list)
        for position, (word, bare, typed) in enumerate(zip(self.words, self.spellings, self.typed, strict=True)):
            for key in {word.spelling, bare, self.language.morphology.stem(typed)}:
                positions[key].append(position)
        return positions

    def times_of(self, words: slice) -> tuple[float, float]:
        return float(self.starts[words.start]), float(self.ends[words.stop - 1])

    def occurrences(self, readings: Iterable[Sequence[Slot]]) -> list[tuple[float, float]]:
        find = self._by_words if self.language.word_separator else self._by_letters
        spans = {span.start: span for slots in dict.fromkeys(map(tuple, readings)) for span in find(slots)}
        return list(map(self.times_of, spans.values()))

    def _by_words(self, slots: Sequence[Slot]) -> Iterator[slice]:
        morphology = self.language.morphology

        def fits(position: int, slot: Slot) -> bool:
            is_same = slot.spelling in (self.words[position].spelling, self.spellings[position])
            return is_same or bool(slot.typed and morphology.is_form(slot.typed, self.typed[position]))

        for key in {slots[0].spelling, *(morphology.stems_of(slots[0].typed) if slots[0].typed else ())}:
            for first in self._positions.get(key, ()):
                if first + len(slots) <= len(self.words) and all(starmap(fits, enumerate(slots, first))):
                    yield slice(first, first + len(slots))

    def _by_letters(self, slots: Sequence[Slot]) -> Iterator[slice]:
        """Without spaces, a term alone may be divided into other words than in its sentence."""
        letters, offsets = self._letters
        for found in re.finditer(re.escape("".join(slot.spelling for slot in slots)), letters):
            yield slice(offsets.searchsorted(found.start(), "right") - 1, offsets.searchsorted(found.end()))


def judge(occurrences: Sequence[tuple[float, float]], middles: Floats, costs: Floats) -> Bools:
    """Which candidates are right: for each occurrence, the cheapest one in reach that no other has claimed."""
    right = np.zeros(len(middles), np.bool_)
    for start, end in occurrences:
        near = np.flatnonzero((middles >= start - SLACK) & (middles <= end + SLACK) & ~right)
        if len(near):
            right[near[costs[near].argmin()]] = True
    return right
