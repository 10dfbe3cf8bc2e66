"""Whether a score can be read as the probability that the hit is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from saidwhen.search.evaluation.matching import Judged

BANDS = ((0.1, 0.3), (0.4, 0.6), (0.7, 0.9))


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

    def band(low: float, high: float) -> ScoreBand:
        inside = (low <= scores) & (scores < high)
        if not inside.any():
            return ScoreBand(low, high, 0, None, None)
        return ScoreBand(low, high, int(inside.sum()), float(scores[inside].mean()), float(correct[inside].mean()))

    return tuple(band(low, high) for low, high in BANDS)
