"""Whether two outputs are of the same speech, judged by their phonemes."""

from dataclasses import replace

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment, align_paths
from saidwhen.indexer.alignment.grid import MAX_SILENT_PHONEMES, Grid
from saidwhen.indexer.model.network import EPSILON
from saidwhen.indexer.pronounced import PhonemePath, Vocabulary

# A poor recognizer is a little like a good one everywhere. Two calls with the same preamble are very alike in a few
# places. So the measure is the likeness of the median passage.
PASSAGE_PHONEMES = 150
PLAINLY_ALIKE = 0.6
LEAST_ALIKE = 0.3
LEAST_ABOVE_CHANCE = 0.12
# Outputs that come together are taken on trust if they are too short to be plainly different.
TRUSTED_PHONEMES = 40


def same_speech(one: PhonemePath, other: PhonemePath, vocabulary: Vocabulary, luck: float = 0) -> bool:
    """Whether most of the shorter path is in the longer one. `luck` / √phonemes is put down to chance."""
    shorter, longer = sorted([one, other], key=lambda path: len(path.symbols))
    likeness = _likeness(align_paths([longer, shorter], vocabulary), 1, 0)
    if not LEAST_ALIKE <= likeness < PLAINLY_ALIKE:
        return likeness >= PLAINLY_ALIKE
    # Chance is higher in a language of few phonemes, and for a short path with a long one to choose a place in.
    random = np.random.default_rng(0)
    trials = max(1, min(8, 2000 // len(longer.symbols)))
    shuffled = (replace(shorter, symbols=random.permutation(shorter.symbols)) for _ in range(trials))
    chance = np.mean([_likeness(align_paths([longer, path], vocabulary), 1, 0) for path in shuffled])
    return bool(likeness >= chance + max(LEAST_ABOVE_CHANCE, luck / np.sqrt(len(shorter.symbols))))


def strangers(alignment: Alignment, among: set[str]) -> list[str]:
    """Those of the named recognizers that plainly heard other speech than the pivot, and the rest, did."""
    paths = [path for path in alignment.paths if path.source.is_best_path]

    def alike(one: int, other: int) -> bool:
        shorter, longer = sorted([one, other], key=lambda row: len(paths[row].symbols))
        return (
            len(paths[shorter].symbols) < TRUSTED_PHONEMES
            or _likeness(alignment.grid, shorter, longer) >= PLAINLY_ALIKE
            or same_speech(paths[one], paths[other], alignment.vocabulary)
        )

    known = [0]
    for row in known:  # grows as it goes
        known += [other for other in range(len(paths)) if other not in known and alike(row, other)]
    return sorted(among & {path.source.recognizer for row, path in enumerate(paths) if row not in known})


def _likeness(grid: Grid, row: int, other: int) -> float:
    """The share of bins on which two paths agree, in the median passage of the first."""
    bins = grid.bins[row]
    own, others = grid.cells[:, row], grid.cells[:, other]
    passages = np.arange(len(bins)) * max(1, len(bins) // PASSAGE_PHONEMES) // len(bins)
    agreed = np.bincount(passages, own[bins] == others[bins])
    skipped = np.diff(np.cumsum((own == EPSILON) & (others > EPSILON))[bins], prepend=0)
    # Each dropped passage counts as the longest run of epsilons would.
    jumps = np.diff(np.cumsum((own < EPSILON) & (others > EPSILON))[bins], prepend=0).clip(max=MAX_SILENT_PHONEMES)
    skipped[0] = jumps[0] = 0
    return float(np.median(agreed / np.bincount(passages, 1 + skipped + jumps)))
