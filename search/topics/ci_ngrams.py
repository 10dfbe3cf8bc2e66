"""CI-ngrams: sequences heard in several contexts, whose log ratios add up to a score. DP-ngrams build on them."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.parallel import Progress
from saidwhen.search.topics.labels import folds
from saidwhen.search.topics.options import Options
from saidwhen.search.topics.sequences import Counts, Level, SequenceSet, SequenceSpotter, Text, gather, repeats
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Arrays, Clues, Learned, TrainingSet
from saidwhen.search.topics.usefulness import log_ratios, select_by_usefulness

THRESHOLD_FOLDS = 3

Selector = Callable[[Counts, Bools, int], list[Ints]]


def learn(training: TrainingSet) -> Learned:
    lexicon, counts = find_ci_ngrams(Text.of(training.speeches), training.options)
    kept, arrays = fit_tally(counts, training, select_by_usefulness, training.on_progress)
    return Learned({**lexicon.take(kept)._asdict(), **arrays})


def find_ci_ngrams(text: Text, options: Options, shortest: int = 1) -> tuple[SequenceSet, Counts]:
    levels = islice(repeats(text, options.longest, options.least_count), shortest - 1, None)
    return gather(text, (_in_several_contexts(text, level, options.longest) for level in levels))


def _in_several_contexts(text: Text, level: Level, longest: int) -> Level:
    """Those with more than one phoneme before them and more than one after. A silence differs from everything.

    So does the cut after the `longest` phonemes, or a longer phrase would have no sequence at all.
    """
    firsts, lasts, sequences = level.found
    codes, size = text.path.codes, len(level.lexicon.keys)
    varied = np.ones(size, np.bool_)
    for neighbours, is_silence in [
        (codes[firsts - 1], text.path.breaks[firsts]),
        (codes[(lasts + 1) % max(len(codes), 1)], (text.reach[lasts] == 1) | (lasts - firsts + 1 == longest)),
    ]:
        one = np.zeros(size, np.uint64)
        one[sequences] = neighbours
        varied &= np.bincount(sequences, is_silence | (neighbours != one[sequences]), size) > 0
    return level.take(varied)


def fit_tally(counts: Counts, training: TrainingSet, select: Selector, on_progress: Progress) -> tuple[Ints, Arrays]:
    """The chosen columns, and each topic's weights and threshold.

    Thresholds come from held-out totals, since examples score far higher on the sequences that were chosen from them.
    """
    about, most = training.about, training.options.sequences
    totals, dealt = np.zeros(about.shape), folds(about, THRESHOLD_FOLDS)
    for fold in range(THRESHOLD_FOLDS):
        on_progress(fold, THRESHOLD_FOLDS + 1)
        held = dealt == fold
        totals[held] = counts.rows(held).frequencies() @ _weights(counts.rows(~held), about[~held], select, most).T
    on_progress(THRESHOLD_FOLDS, THRESHOLD_FOLDS + 1)
    weights = _weights(counts, about, select, most)
    columns = np.flatnonzero(weights.any(axis=0))
    thresholds = np.array([_threshold(own, inside) for own, inside in zip(totals.T, about.T, strict=True)])
    return columns, {"weights": weights[:, columns], "thresholds": thresholds}


def _weights(counts: Counts, about: Bools, select: Selector, most: int) -> Floats:
    ratios = log_ratios(counts, about)
    weights = np.zeros_like(ratios)
    for topic, own in enumerate(select(counts, about, most)):
        weights[topic, own] = ratios[topic, own]
    return weights


def _threshold(totals: Floats, inside: Bools) -> float:
    """Midway between the two totals where the rates of misses and of false alarms have their least sum."""
    levels, positions = np.unique(totals, return_inverse=True)
    if len(levels) < 2:
        return max(float(levels[0]), 1e-12)
    costs = np.bincount(positions, np.where(inside, 1 / inside.sum(), -1 / (~inside).sum())).cumsum()
    best = int(costs[:-1].argmin())
    return float(levels[best : best + 2].mean())


def tally(frequencies: sparse.csr_array, arrays: Arrays) -> Floats:
    """Each occurrence of one of a topic's sequences adds its log ratio. The total is divided by the length."""
    totals = frequencies @ arrays["weights"].T
    return totals / (totals + arrays["thresholds"])


class ExactSpotter(SequenceSpotter):
    def scores(self, speeches: Sequence[Speech]) -> Floats:
        return tally(self.frequencies(speeches), self.arrays)

    def clues(self, speech: Speech, topic: int) -> Clues:
        return self.weighted_clues(speech, self.arrays["weights"][topic])
