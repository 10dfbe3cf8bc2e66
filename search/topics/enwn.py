"""The Euclidean nearest wrong neighbour method: a recording belongs to the topic whose frequencies are nearest."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.topics.labels import folds, with_background
from saidwhen.search.topics.options import Options, Weighting
from saidwhen.search.topics.pruning import removal_order
from saidwhen.search.topics.sequences import Counts, SequenceSpotter, Text, gather, repeats
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Clues, Learned, TrainingSet
from saidwhen.search.topics.usefulness import log_ratios

HELD_OUT_ONE_IN = 5
SHARES_TRIED = np.arange(100, 0, -1) / 100


def _learn(training: TrainingSet, is_original: bool) -> Learned:
    """The original prunes until every I is negative, and the extended method to a size chosen on held-out examples."""
    text, about, options = Text.of(training.speeches), training.about, training.options
    lexicon, counts = gather(text, repeats(text, options.longest, options.least_count))
    classes = with_background(about)
    centres = counts.pooled(np.column_stack([about, ~about]) if options.two_way else classes)
    # Only plain N-way pruning serves every topic in one run.
    runs = about.T if options.two_way or options.weighting is not Weighting.NONE else about.T[:1]
    weights = np.zeros((len(runs), len(lexicon.keys)))
    for run, inside in enumerate(runs):
        training.on_progress(run, len(runs))
        sides = np.column_stack([inside, ~inside]) if options.two_way else classes
        weights[run] = _weights(counts, inside, options.weighting)
        keep = 1 if is_original else round(_best_share(counts, sides, inside, options) * len(lexicon.keys))
        weights[run, _order(_weighted(counts, weights[run]), sides, keep, early=is_original)] = 0
    kept = weights.sum(axis=0) > 0
    return Learned(
        lexicon.take(kept)._asdict()
        | {"weights": weights[:, kept].astype(np.float32), "centres": centres[:, kept].astype(np.float32)}
        | {"topics": np.array(about.shape[1]), "two_way": np.array(options.two_way), "initial": np.array(len(kept))}
    )


learn_original = partial(_learn, is_original=True)
learn_extended = partial(_learn, is_original=False)


def _weights(counts: Counts, inside: Bools, weighting: Weighting) -> Floats:
    """A frequency times its weight is the sequence's usefulness in that recording, or 0 if that is negative."""
    if weighting is Weighting.NONE:
        return np.ones(counts.table.shape[1])
    (ratios,) = log_ratios(counts, inside[:, None])
    return np.abs(ratios) if weighting is Weighting.SYMMETRIC else np.maximum(ratios, 0)


def _weighted(counts: Counts, weights: Floats) -> Counts:
    return Counts(counts.table @ sparse.diags_array(weights), counts.lengths)


def _order(counts: Counts, classes: Bools, keep: int, early: bool = False) -> Ints:
    most = max(0, counts.table.shape[1] - max(keep, 1))
    return removal_order(counts.frequencies(), counts.pooled(classes), classes, most, early)


def _best_share(counts: Counts, classes: Bools, inside: Bools, options: Options) -> float:
    """The share of the lexicon with which the fewest held-out examples are nearest to a wrong topic."""
    held = folds(classes, HELD_OUT_ONE_IN) == 0
    counts = counts.columns(counts.rows(~held).table.sum(axis=0) >= options.least_count)
    counts = _weighted(counts, _weights(counts.rows(~held), inside[~held], options.weighting))
    size, training, truth = counts.table.shape[1], classes[~held], classes[held]
    order = _order(counts.rows(~held), training, round(SHARES_TRIED[-1] * size))
    centres, frequencies = counts.rows(~held).pooled(training), counts.rows(held).frequencies().tocsc()

    def part(columns: Ints | slice) -> Floats:
        return (centres[:, columns] ** 2).sum(axis=1) - 2 * (frequencies[:, columns] @ centres[:, columns].T)

    # Each class counts the same, or a pooled background would outvote its topic.
    costs = (truth / np.maximum(truth.sum(axis=0), 1)).max(axis=1)
    distances, errors = part(slice(None)), []
    for going in np.split(order, size - np.round(SHARES_TRIED[:-1] * size).astype(np.int64)):
        distances -= part(going)
        errors.append(costs @ ~truth[np.arange(len(truth)), distances.argmin(axis=1)])
    return float(np.median(SHARES_TRIED[np.isclose(errors, min(errors))]))


class EuclideanSpotter(SequenceSpotter):
    def __init__(self, learned: Learned) -> None:
        super().__init__(learned)
        arrays = self.arrays
        self._weights, self._centres = arrays["weights"].astype(np.float64), arrays["centres"].astype(np.float64)
        self._topics, self._two_way = int(arrays["topics"]), bool(arrays["two_way"])

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        """S(C, F) / (S(C, T) + S(C, F)), with F the nearest class other than the topic T."""
        frequencies = self.frequencies(speeches)
        scores = np.empty((len(speeches), self._topics))
        for topic in range(self._topics):
            if topic < len(self._weights):
                scales, centres = self._weights[topic] ** 2, self._centres
                own = frequencies.power(2) @ scales
                distances = own[:, None] + centres**2 @ scales - 2 * (frequencies @ (centres * scales).T)
                distances = np.maximum(distances, 1e-30)
            wrong = distances[:, self._rivals(topic)].min(axis=1)
            scores[:, topic] = wrong / (distances[:, topic] + wrong)
        return scores

    def clues(self, speech: Speech, topic: int) -> Clues:
        """A sequence speaks for a topic by how far its frequency there is above that in any rival."""
        own, rival = self._centres[topic], self._centres[self._rivals(topic)].max(axis=0)
        weights = self._weights[topic % len(self._weights)] * (own - rival) / np.sqrt(own + rival + 1e-30)
        return self.weighted_clues(speech, weights)

    def _rivals(self, topic: int) -> Ints:
        return np.array([self._topics + topic]) if self._two_way else np.delete(np.arange(len(self._centres)), topic)
