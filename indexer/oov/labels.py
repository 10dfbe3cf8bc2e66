"""Labels for a recognizer's words, from the reference transcript."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment, align_paths
from saidwhen.indexer.arrays import Bools, Ints, Numbering
from saidwhen.indexer.model.network import Source
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.indexer.oov.classifier import mean_over
from saidwhen.indexer.pronounced import Vocabulary, to_path

# A recognized word lies in an unknown word if this share of it does.
LEAST_OVERLAP = 0.55


class ReferenceAlignment(NamedTuple):
    """The true words and one path's words, each with its first and last bin in an alignment of the two."""

    spellings: list[str]
    bins: tuple[Ints, Ints]
    hypothesis_bins: tuple[Ints, Ints]

    @classmethod
    def from_reference(cls, reference: Transcript, alignment: Alignment, row: int) -> "ReferenceAlignment | None":
        """None if the reference holds no speech."""
        old = alignment.vocabulary
        vocabulary = Vocabulary(old.language, Numbering(old.entries), Numbering(old.symbols))
        truth = to_path(reference.tokens, Source("reference", Kind.WORD), vocabulary)
        if not len(truth.symbols):
            return None
        hypothesis, entries = alignment.paths[row], list(vocabulary.entries)
        hypothesis_bins, true_bins = align_paths([hypothesis, truth], vocabulary).bins
        spellings = [entries[entry].spelling for entry in truth.entries.tolist()]
        return cls(spellings, truth.word_bins(true_bins), hypothesis.word_bins(hypothesis_bins))

    def unknown(self, known: Container[str]) -> Bools:
        """For each true word, whether the vocabulary lacks it."""
        return np.array([spelling not in known for spelling in self.spellings])

    def labels(self, known: Container[str], overlap: float = LEAST_OVERLAP) -> Bools:
        """For each recognized word, whether it lies in an unknown word."""
        return mean_over(self.unknown(known).astype(np.float64), self.bins[0], *self.hypothesis_bins) >= overlap
