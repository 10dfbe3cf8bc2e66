"""Laying what was really said beside what a recognizer wrote."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.alignment import Alignment
from saidwhen.indexer.alignment.combine import align_paths
from saidwhen.indexer.arrays import Bools, Floats, Ints, Numbering
from saidwhen.indexer.model.network import Source
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.indexer.oov.classifier import mean_over
from saidwhen.indexer.pronounced import Vocabulary, to_path

# A recognized word lies in an unknown word if this share of it does.
LEAST_OVERLAP = 0.55


class Spoken(NamedTuple):
    """The true words and one path's words, each with its first and last bin in an alignment of the two."""

    spellings: list[str]
    bins: tuple[Ints, Ints]
    heard_bins: tuple[Ints, Ints]

    @classmethod
    def from_reference(cls, reference: Transcript, alignment: Alignment, row: int) -> "Spoken | None":
        """None if the reference holds no speech."""
        old = alignment.vocabulary
        vocabulary = Vocabulary(old.language, Numbering(old.entries), Numbering(old.symbols))
        truth = to_path(reference.tokens, Source("reference", Kind.WORD), vocabulary)
        if not len(truth.symbols):
            return None
        paths = [alignment.paths[row], truth]
        heard, said = (
            (bins[path.offsets[:-1]], bins[path.offsets[1:] - 1])
            for path, bins in zip(paths, align_paths(paths, vocabulary).bins, strict=True)
        )
        entries = list(vocabulary.entries)
        return cls([entries[entry].spelling for entry in truth.entries.tolist()], said, heard)

    def unknown(self, known: Container[str]) -> Bools:
        """For each true word, whether the vocabulary lacks it."""
        return np.array([spelling not in known for spelling in self.spellings])

    def labels(self, known: Container[str], overlap: float = LEAST_OVERLAP) -> Bools:
        """For each recognized word, whether it lies in an unknown word."""
        return mean_over(self.unknown(known).astype(np.float64), self.bins[0], *self.heard_bins) >= overlap

    def scores(self, heard: Floats) -> Floats:
        """For each true word, the score of the recognized words over it."""
        return mean_over(heard, self.heard_bins[0], *self.bins)
