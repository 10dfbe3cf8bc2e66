"""ROC curves, and the figures that sum them up."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats

FALSE_ALARM_RATES = np.linspace(0, 1, 1001)


class Curve(NamedTuple):
    """The share of a topic's recordings that are found at each of FALSE_ALARM_RATES, as a mean over topics."""

    detected: Floats
    area: float
    equal_error_rate: float


def roc(scores: Floats, inside: Bools) -> Curve:
    """One topic's curve. Equal scores make a straight stretch."""
    _, levels = np.unique(-scores, return_inverse=True)
    alarms, found = (np.append(0, np.bincount(levels, side).cumsum() / side.sum()) for side in (~inside, inside))
    area = float(np.diff(alarms) @ (found[1:] + found[:-1]) / 2)
    return Curve(np.interp(FALSE_ALARM_RATES, alarms, found), area, float(np.interp(1, alarms + found, alarms)))


def mean_curve(curves: list[Curve]) -> Curve:
    detected, areas, rates = zip(*curves, strict=True)
    return Curve(np.mean(detected, axis=0), float(np.mean(areas)), float(np.mean(rates)))
