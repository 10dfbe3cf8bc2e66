"""F, MAP and term-weighted value: each is worked out per term, then averaged. And the scores' calibration."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.evaluation.matching import Judged

# NIST's price of a false alarm against a miss, with one trial for each second of speech.
BETA = 999.9
BANDS = ((0.1, 0.3), (0.4, 0.6), (0.7, 0.9))


class Sweep(NamedTuple):
    """How the hits at or above each threshold do, from the highest threshold down."""

    thresholds: Floats
    f: Floats
    recall: Floats
    false_alarm_rate: Floats


@dataclass(frozen=True)
class TermResult:
    """How one spoken term fared. `found` and `false_alarms` count accepted hits, `reachable` all the right ones."""

    term: str
    term_class: str
    occurrences: int
    found: int
    reachable: int
    false_alarms: int
    false_alarm_rate: float
    average_precision: float
    sweep: Sweep = field(repr=False, compare=False)

    @property
    def recall(self) -> float:
        return self.found / self.occurrences

    @property
    def twv(self) -> float:
        return self.recall - BETA * self.false_alarm_rate


@dataclass(frozen=True)
class Figures:
    """Means over some spoken terms. A best threshold is None where it is best to accept nothing."""

    terms: int
    occurrences: int
    f: float
    map: float
    mtwv: float
    atwv: float
    f_threshold: float | None
    mtwv_threshold: float | None
    miss_rate: float
    false_alarm_rate: float
    sweep: Sweep = field(repr=False, compare=False)


def term_result(term: str, term_class: str, judged: Judged, seconds: Seconds) -> TermResult:
    count = judged.occurrences
    trials_without_term = seconds - count
    # No threshold can part hits that tie, so they are taken together.
    last_of_ties = np.flatnonzero(np.diff(judged.scores, append=-np.inf))
    returned = last_of_ties + 1
    right = np.cumsum(judged.correct)[last_of_ties]
    false_alarms = int(np.sum(judged.accepted & ~judged.correct))
    return TermResult(
        term=term,
        term_class=term_class,
        occurrences=count,
        found=int(np.sum(judged.accepted & judged.correct)),
        reachable=int(np.sum(judged.correct)),
        false_alarms=false_alarms,
        false_alarm_rate=false_alarms / trials_without_term,
        average_precision=float(np.sum(np.diff(right, prepend=0) * right / returned) / count),
        sweep=Sweep(
            thresholds=judged.scores[last_of_ties],
            f=2 * right / (returned + count),
            recall=right / count,
            false_alarm_rate=(returned - right) / trials_without_term,
        ),
    )


def average(results: Sequence[TermResult]) -> Figures:
    sweep = _mean_sweep([result.sweep for result in results])
    f, f_threshold = _peak(sweep.f, sweep.thresholds)
    mtwv, mtwv_threshold = _peak(sweep.recall - BETA * sweep.false_alarm_rate, sweep.thresholds)
    terms = max(1, len(results))
    return Figures(
        terms=len(results),
        occurrences=sum(result.occurrences for result in results),
        f=f,
        map=sum(result.average_precision for result in results) / terms,
        mtwv=mtwv,
        atwv=sum(result.twv for result in results) / terms,
        f_threshold=f_threshold,
        mtwv_threshold=mtwv_threshold,
        miss_rate=sum(1 - result.recall for result in results) / terms,
        false_alarm_rate=sum(result.false_alarm_rate for result in results) / terms,
        sweep=sweep,
    )


def _mean_sweep(sweeps: Sequence[Sweep]) -> Sweep:
    """Add up the terms' steps, which takes time in the number of hits rather than in terms times thresholds."""
    if not sweeps:
        return Sweep(*np.empty((4, 0)))
    thresholds, *measures = zip(*sweeps, strict=True)
    negated, position = np.unique(-np.concatenate(thresholds), return_inverse=True)
    steps = (np.concatenate([np.diff(curve, prepend=0) for curve in curves]) for curves in measures)
    return Sweep(-negated, *(np.cumsum(np.bincount(position, step)) / len(sweeps) for step in steps))


def _peak(values: Floats, thresholds: Floats) -> tuple[float, float | None]:
    if not np.any(values > 0):
        return 0.0, None
    best = np.argmax(values)
    return float(values[best]), float(thresholds[best])


@dataclass(frozen=True)
class ScoreBand:
    """The hits scored from `low` up to, but not at, `high`. The means are None where there are no hits."""

    low: float
    high: float
    hits: int
    mean_score: float | None
    right: float | None


def calibration(judged: Sequence[Judged], false_scores: Sequence[float] = ()) -> tuple[ScoreBand, ...]:
    """`false_scores` are those of further hits, all of them wrong."""
    scores = np.concatenate([*(term.scores for term in judged), false_scores])
    correct = np.concatenate([*(term.correct for term in judged), np.zeros(len(false_scores), dtype=np.bool_)])

    bands = []
    for low, high in BANDS:
        inside = (low <= scores) & (scores < high)
        mean_score, right = (float(values[inside].mean()) if inside.any() else None for values in (scores, correct))
        bands.append(ScoreBand(low, high, int(inside.sum()), mean_score, right))
    return tuple(bands)
