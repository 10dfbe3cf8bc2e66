"""Cross-validating a method: with the same topics at test as in training, and with other background topics."""

import time
from collections.abc import Iterator, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.topics.labels import Labels, folds, with_background
from saidwhen.search.topics.model import accepted, learner, train
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.roc import Curve, mean_curve, roc
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import part_of

CLOSED, OPEN = "closed", "open"
# The paper trains on a topic of interest and five others, and tests on it and the remaining four.
SEEN_SHARE = 0.6
COLUMNS = ("method", "trial", "area", "equal_error_rate", "accuracy", "detected", "false_alarms", "lexicon", "seconds")


class Trial(NamedTuple):
    method: Method
    kind: str
    curve: Curve
    accuracy: float
    """The share of recordings whose best topic is right or, if they are about no trained topic, that get none."""
    detected: float
    """The share of a topic's recordings that are accepted, as a mean over topics."""
    false_alarms: float
    lexicon: int
    seconds: float
    """The processor time of one training."""

    def to_row(self) -> tuple[str | int | float, ...]:
        rates = self.curve.area, self.curve.equal_error_rate, self.accuracy, self.detected, self.false_alarms
        return self.method.value, self.kind, *(round(it, 4) for it in rates), self.lexicon, round(self.seconds, 3)


class _HeldOut(NamedTuple):
    """Every labelled recording's scores from a model that did not have its label."""

    scores: Floats
    about: Bools
    lexicon: float
    seconds: float


def run_trials(
    speeches: Mapping[str, Speech],
    labels: Labels,
    method: Method,
    options: Options,
    most_folds: int,
    on_progress: Progress = no_progress,
) -> Iterator[Trial]:
    """The closed-set trial and then, given three or more classes, the open-set one."""
    classes = with_background(labels.about)
    count, topics = classes.shape[1], len(labels.topics)
    places, seen = np.arange(count), max(2, round(SEEN_SHARE * count))
    # Two overlapping choices of the classes to train on, so that each topic is in one.
    choices = [places >= 0, *([places < seen, places >= count - seen] if count > 2 else [])]
    fold_count = min(most_folds, int(labels.about.sum(axis=0).min()))
    dealt = folds(labels.about, fold_count)
    learner(method)  # Its import is no part of the time.

    def cross_validate(choice: Bools, report: Progress) -> _HeldOut:
        """Only the recordings of the chosen classes are ever examples. The rest are in the archive, unlabelled."""
        columns, may_train = choice[:topics], classes[:, choice].any(axis=1)
        scores, lexicons, seconds = np.zeros((len(dealt), columns.sum())), [], []
        for fold in range(fold_count):
            report(fold, fold_count)
            held, start = dealt == fold, time.process_time()
            model = train(speeches, labels.take(may_train & ~held, columns), method, options)
            seconds.append(time.process_time() - start)
            lexicons.append(model.spotter.lexicon)
            scores[held] = model.scores([speeches[recording] for recording in compress(labels.recordings, held)])
        return _HeldOut(scores, labels.about[:, columns], float(np.mean(lexicons)), float(np.median(seconds)))

    runs = [cross_validate(choice, part_of(on_progress, done, len(choices))) for done, choice in enumerate(choices)]
    everyone = np.ones(len(classes), np.bool_)
    yield _to_trial(method, CLOSED, runs[:1], [(runs[0], topic, everyone) for topic in range(topics)])
    tests = {}
    for run, choice in zip(runs[1:], choices[1:], strict=True):
        strangers = ~classes[:, choice].any(axis=1)
        for column, topic in enumerate(np.flatnonzero(choice[:topics]) if strangers.any() else []):
            tests[topic] = run, column, strangers | run.about[:, column]
    if tests:
        yield _to_trial(method, OPEN, runs[1:], list(tests.values()))


def _to_trial(method: Method, kind: str, runs: list[_HeldOut], tests: list[tuple[_HeldOut, int, Bools]]) -> Trial:
    """A test is a run, the column of a topic of interest, and the recordings on which it is judged."""
    pairs = [(run.scores[rows, column], run.about[rows, column]) for run, column, rows in tests]
    return Trial(
        method,
        kind,
        mean_curve([roc(scores, inside) for scores, inside in pairs]),
        accuracy=float(np.mean([accuracy(run.scores, run.about) for run in runs])),
        detected=float(np.mean([accepted(scores[inside]).mean() for scores, inside in pairs])),
        false_alarms=float(np.mean([accepted(scores[~inside]).mean() for scores, inside in pairs])),
        lexicon=round(float(np.mean([run.lexicon for run in runs]))),
        seconds=float(np.mean([run.seconds for run in runs])),
    )


def accuracy(scores: Floats, about: Bools) -> float:
    best_is_right = about[np.arange(len(about)), scores.argmax(axis=1)] & (scores.max(axis=1) > 0)
    # With one topic, it is always the best.
    if about.shape[1] == 1:
        best_is_right &= accepted(scores[:, 0])
    return float(np.where(about.any(axis=1), best_is_right, ~accepted(scores).any(axis=1)).mean())
