"""What the CI-ngram and DP-ngram methods share: choosing sequences, and adding up their evidence."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.parallel import Progress
from saidwhen.search.topics.labels import folds
from saidwhen.search.topics.sequences import Counts

UNSEEN_COUNT = 0.5
THRESHOLD_FOLDS = 3
CANDIDATES = 1000


def log_ratios(counts: Counts, about: Bools) -> Floats:
    """log [f(c|T) / f(c|not T)], with a row for each topic."""
    return np.log(counts.pooled(about, UNSEEN_COUNT) / counts.pooled(~about, UNSEEN_COUNT))


def usefulness(counts: Counts, about: Bools) -> Floats:
    """U(c,T) = f(c) log [f(c|T) / f(c|not T)], or 0 for a sequence that the topic's examples lack."""
    overall = counts.pooled(np.ones((len(about), 1), np.bool_))
    return overall * log_ratios(counts, about) * (counts.pooled(about) > 0)


def most_useful(useful: Floats, most: int) -> Ints:
    positive = np.flatnonzero(useful > 0)
    return positive[np.argsort(-useful[positive], kind="stable")[:most]]


def select_by_usefulness(counts: Counts, about: Bools, most: int) -> list[Ints]:
    return [most_useful(row, most) for row in usefulness(counts, about)]


def select_by_error_rate(counts: Counts, about: Bools, most: int) -> list[Ints]:
    frequencies, ratios = counts.frequencies().tocsc(), log_ratios(counts, about)
    return [
        own[lower_error_rate(frequencies[:, own].toarray() * ratios[topic, own], about[:, topic], most)]
        for topic, own in enumerate(select_by_usefulness(counts, about, CANDIDATES))
    ]


def lower_error_rate(evidence: Floats, inside: Bools, most: int) -> Ints:
    """Add the column that most lowers the expected error rate of the recordings' totals, until none lowers it.

    If the totals inside and outside the topic are normal, that rate is Phi(-(mean1 - mean0) / (sd1 + sd0)).
    Each column's mean square is added to the variances, or a few columns would be chosen that happen to cancel.
    """
    if not evidence.size or inside.all() or not inside.any():
        return np.empty(0, np.int64)
    groups = evidence[inside], evidence[~inside]
    gaps = groups[0].mean(axis=0) - groups[1].mean(axis=0)
    centred = [(group - group.mean(axis=0)) / np.sqrt(len(group)) for group in groups]
    # Each group's variance of the total, if a column were added to it.
    variances = np.array([(group**2).sum(axis=0) for group in centred])
    variances += [(group**2).mean(axis=0) for group in groups]
    held = np.zeros((2, 1))
    chosen: list[int] = []
    best = 0.0
    while len(chosen) < most:
        separations = (gaps[chosen].sum() + gaps) / (np.sqrt(np.maximum(variances, 0)).sum(axis=0) + 1e-12)
        separations[chosen] = -np.inf
        column = int(separations.argmax())
        if separations[column] <= best:
            break
        chosen.append(column)
        best, now = separations[column], variances[:, [column]]
        variances += now - held + 2 * np.array([group[:, column] @ group for group in centred])
        held = now
    return np.array(chosen, np.int64)


Selector = Callable[[Counts, Bools, int], list[Ints]]


class Tally(NamedTuple):
    """Each occurrence of one of a topic's sequences adds its log ratio. The total is divided by the length."""

    weights: Floats
    """A row for each topic."""
    thresholds: Floats

    def scores(self, counts: Counts) -> Floats:
        totals = counts.frequencies() @ self.weights.T
        return totals / (totals + self.thresholds)


def fit_tally(counts: Counts, about: Bools, select: Selector, most: int, on_progress: Progress) -> tuple[Ints, Tally]:
    """The chosen columns, and their tally.

    Thresholds come from held-out totals, since examples score far higher on the sequences that were chosen from them.
    """
    totals, dealt = np.zeros(about.shape), folds(about, THRESHOLD_FOLDS)
    for fold in range(THRESHOLD_FOLDS):
        on_progress(fold, THRESHOLD_FOLDS + 1)
        held = dealt == fold
        totals[held] = counts.rows(held).frequencies() @ _weights(counts.rows(~held), about[~held], select, most).T
    on_progress(THRESHOLD_FOLDS, THRESHOLD_FOLDS + 1)
    weights = _weights(counts, about, select, most)
    columns = np.flatnonzero(weights.any(axis=0))
    thresholds = np.array([_threshold(own, inside) for own, inside in zip(totals.T, about.T, strict=True)])
    return columns, Tally(weights[:, columns], thresholds)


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
