"""An alignment, seen from the words that the classifier labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment
from saidwhen.indexer.arrays import Floats, Ints, Numbering
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.indexer.pronounced import PhonemePath


class Lineup(StrEnum):
    """The sets of recognizers that have a model each."""

    LONE = "lone"
    WORDS = "words"
    SUBWORDS = "subwords"


@dataclass(frozen=True, eq=False)
class Evidence:
    """The words are those of the host: the word-syllable recognizer, or else the pivot."""

    alignment: Alignment
    transcripts: Sequence[Transcript]

    @cached_property
    def voters(self) -> list[int]:
        return [row for row, path in enumerate(self.alignment.paths) if path.source.is_best_path] or [0]

    @cached_property
    def lineup(self) -> Lineup:
        if self.rows_of(Kind.WORD) != self.voters:
            return Lineup.SUBWORDS
        return Lineup.WORDS if len(self.voters) > 1 else Lineup.LONE

    @cached_property
    def host(self) -> int:
        return next(iter(self.rows_of(Kind.WORD_SYLLABLE)), 0)

    @property
    def path(self) -> PhonemePath:
        return self.alignment.paths[self.host]

    @cached_property
    def firsts(self) -> Ints:
        """Each word's first bin. It answers for all the bins up to the next word's."""
        return self.alignment.word_bins(self.host)[0]

    @cached_property
    def spellings(self) -> list[str]:
        """By entry."""
        return [entry.spelling for entry in self.alignment.vocabulary.entries]

    @cached_property
    def words(self) -> Ints:
        """For each entry, a number that it shares with those of the same spelling. Subwords have 0."""
        numbers = Numbering({"": 0})
        return np.array([numbers[spelling] for spelling in self.spellings])

    @cached_property
    def commonness(self) -> Floats:
        """By entry. Subwords have NaN."""
        commonness = self.alignment.vocabulary.language.commonness
        zipf = np.array([commonness(spelling) if spelling else np.nan for spelling in self.spellings])
        if (zipf > 0).any():
            return zipf
        # The language has no list of common words, so the recording stands in for one.
        counts = np.bincount(self.words[self.path.entries], minlength=len(zipf) + 1).clip(1)
        return zipf + 9 + np.log10(counts[self.words] / len(self.path.entries))

    def rows_of(self, *kinds: Kind) -> list[int]:
        return [row for row in self.voters if self.alignment.paths[row].source.kind in kinds]

    def sums(self, by_bin: np.ndarray) -> Floats:
        """From bins to words."""
        return np.add.reduceat(by_bin, self.firsts, dtype=np.float64)

    def transcript(self, row: int) -> Transcript:
        source = self.alignment.paths[row].source
        return next(it for it in self.transcripts if (it.recognizer, it.rank) == (source.recognizer, source.rank))

    def token_scores(self, row: int, score: str) -> Floats:
        """For each of a path's phonemes, its token's score."""
        scores = np.array([getattr(token, score) for token in self.transcript(row).tokens], np.float64)
        return scores[self.alignment.paths[row].symbol_tokens()]

    def spread(self, row: int, score: str) -> Floats:
        """Each token's score, shared evenly among its bins."""
        tokens = self.alignment.paths[row].symbol_tokens()
        spread = np.zeros(len(self.alignment.starts))
        spread[self.alignment.grid.bins[row]] = self.token_scores(row, score) / np.bincount(tokens)[tokens]
        return spread


def standardized(scores: Floats) -> Floats:
    """Each decoder has a scale of its own."""
    known = scores[np.isfinite(scores)]
    low, middle, high = np.percentile(known, [25, 50, 75]) if len(known) else (0, 0, 0)
    return (scores - middle) / (high - low or np.nan)
