"""From a regression's outputs to probabilities that allow for a recording about none of the topics."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from saidwhen.indexer.arrays import Floats

# Topics stop being rivals where this share of the recordings has several.
RIVALRY, SHARE_WITH_SEVERAL = 0.8, 0.1
# Normal priors, on a scale where an example's output for its own topic is about 1. The slope's is on its logarithm.
# Their means lie between two values, by how many times the noise that output is.
CLARITIES, USUAL_SLOPES, USUAL_MIDPOINTS = (2.2, 7), (4, 12), (0.55, 0.35)
SLOPE_SPREAD, MIDPOINT_SPREAD = 0.5, 0.15
# The share of recordings that are about no topic is first taken to be that of a few more topics. That guess is worth
# some recordings, and the share has bounds.
UNSEEN_TOPICS, STRANGERS_WORTH, STRANGERS_BOUNDS = 3, 10, (0.1, 0.95)
LEAST_SCALE = 0.002
ROUNDS = 6
MOST_CELLS, LEAST_ROWS = 10_000, 300


class Calibration(NamedTuple):
    slope: float
    intercept: float
    rivalry: float
    """How far one topic's evidence counts against the others: 1 is a softmax, and 0 leaves them independent."""

    def logits(self, outputs: Floats) -> Floats:
        own = np.clip(self.slope * outputs.astype(np.float64) + self.intercept, -60, 30)
        odds = np.exp(own)
        return own - self.rivalry * np.log1p(np.maximum(odds.sum(axis=1, keepdims=True) - odds, 0))

    def probabilities(self, outputs: Floats) -> Floats:
        return expit(self.logits(outputs))


def calibrate(outputs: Floats, truth: Floats, strangers: Floats, unlabelled: Floats) -> Calibration:
    """Fit to held-out `outputs`, and to those of `strangers`, which are about no topic.

    Strangers weigh as much as they are common among the `unlabelled`, which is found by expectation-maximisation.
    """
    from scipy.optimize import minimize

    topics = outputs.shape[1]
    rivalry = float(np.interp(np.mean(truth.sum(axis=1) > 1.9), [0, SHARE_WITH_SEVERAL], [RIVALRY, 0]))
    # An example's usual output for its own topic, or the noise where that is larger.
    scale = np.sqrt(np.average(outputs, weights=truth) ** 2 + np.average(outputs**2, weights=1 - truth)) + LEAST_SCALE
    noise = np.sqrt(np.average((outputs - np.average(outputs, 0, 1 - truth)) ** 2, weights=1 - truth)) + LEAST_SCALE
    usual_slope, usual_midpoint = (np.interp(scale / noise, CLARITIES, it) for it in (USUAL_SLOPES, USUAL_MIDPOINTS))
    examples = float(np.minimum(truth.sum(axis=1), 1).sum())
    rows = _thinned(np.concatenate([outputs, strangers]))
    targets = _thinned(np.concatenate([truth, np.zeros(strangers.shape)]))
    unlabelled, topical = _thinned(unlabelled), np.minimum(targets.sum(axis=1), 1)
    sides = np.array([side / max(side.sum(), 1e-9) for side in (topical, 1 - topical)]) * 2 * min(examples, len(rows))

    def to_calibration(deviations: Floats, share: float) -> Calibration:
        slope = usual_slope * np.exp(deviations[0] * SLOPE_SPREAD)
        midpoint = usual_midpoint + deviations[1] * MIDPOINT_SPREAD
        return Calibration(slope / scale, np.log((1 - share) / share / topics) - slope * midpoint, rivalry)

    def loss(deviations: Floats, share: float) -> float:
        logits = to_calibration(deviations, share).logits(rows)
        surprises = (np.logaddexp(0, logits) - targets * logits).sum(axis=1)
        return float(np.array([1 - share, share]) @ sides @ surprises + deviations @ deviations / 2)

    usual_share = max(UNSEEN_TOPICS / (UNSEEN_TOPICS + max(topics, UNSEEN_TOPICS)), STRANGERS_BOUNDS[0])
    deviations, share = np.zeros(2), usual_share
    for _ in range(ROUNDS if len(unlabelled) else 1):
        deviations = minimize(loss, deviations, (share,), "L-BFGS-B", bounds=[(-8, 8)] * 2, tol=1e-5).x
        fitted = to_calibration(deviations, share)
        none = np.maximum(1 - fitted.probabilities(unlabelled).sum(axis=1), 0)
        share = (none.sum() + STRANGERS_WORTH * usual_share) / (len(none) + STRANGERS_WORTH)
        share = float(np.clip(share, *STRANGERS_BOUNDS))
    # Few examples show few of the ways in which a stranger may resemble a topic.
    return fitted._replace(intercept=fitted.intercept - 1 / np.sqrt(examples))


def _thinned(rows: Floats) -> Floats:
    most = max(MOST_CELLS // rows.shape[1], LEAST_ROWS)
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.int64)]
