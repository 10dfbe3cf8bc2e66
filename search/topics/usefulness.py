"""Choosing a topic's sequences: by their usefulness, or by the error rate that they lead to."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.topics.sequences import Counts

UNSEEN_COUNT = 0.5
CANDIDATES = 1000


def log_ratios(counts: Counts, about: Bools) -> Floats:
    """log [f(c|T) / f(c|not T)], with a row for each topic."""
    return np.log(counts.pooled(about, UNSEEN_COUNT) / counts.pooled(~about, UNSEEN_COUNT))


def usefulness(counts: Counts, about: Bools) -> Floats:
    """U(c,T) = f(c) log [f(c|T) / f(c|not T)], or 0 for a sequence that the topic's examples lack."""
    overall = counts.pooled(np.ones((len(about), 1), np.bool_))
    return overall * log_ratios(counts, about) * (counts.pooled(about) > 0)


def select_by_usefulness(counts: Counts, about: Bools, most: int) -> list[Ints]:
    """Each topic's columns, the most useful first."""
    chosen: list[Ints] = []
    for useful in usefulness(counts, about):
        positive = np.flatnonzero(useful > 0)
        chosen.append(positive[np.argsort(-useful[positive], kind="stable")[:most]])
    return chosen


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
