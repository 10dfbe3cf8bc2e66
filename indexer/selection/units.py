"""Unit selection: syllables where no unknown word is likely, and phonemes elsewhere."""

from dataclasses import replace

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment
from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.model.network import LONG_SILENCE_TICKS, TICKS_PER_SECOND
from saidwhen.indexer.model.recipe import UNITS, Unit
from saidwhen.indexer.selection.scores import bin_scores


def by_utterance(alignment: Alignment, scores: Floats, threshold: float) -> Ints:
    """The paper's rule: an utterance is in syllables if its highest score is under the threshold."""
    highest = np.maximum.reduceat(bin_scores(alignment, scores), alignment.utterances[:-1])
    return _units(highest < threshold)


def by_word(alignment: Alignment, scores: Floats, threshold: float) -> tuple[Alignment, Ints]:
    """Cut the speech wherever the unit changes, so that one doubtful word does not keep a sentence in phonemes."""
    trusted = bin_scores(alignment, scores) < threshold
    silences = (alignment.starts[1:] - alignment.ends[:-1]) * TICKS_PER_SECOND > LONG_SILENCE_TICKS
    cuts = np.flatnonzero(np.concatenate([[True], np.diff(trusted) | silences, [True]]))
    return replace(alignment, utterances=cuts), _units(trusted[cuts[:-1]])


def _units(trusted: Bools) -> Ints:
    return np.where(trusted, UNITS.index(Unit.SYLLABLE), UNITS.index(Unit.PHONEME)).astype(np.uint8)
