"""The band: for each symbol of a path, the few bins that it may join. It keeps alignment linear."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.alignment.anchors import ANCHOR_PHONEMES, find_anchors
from saidwhen.indexer.arrays import Floats, Ints, to_offsets

ANCHOR_PLAY = 6
CLOCK_PLAY_SECONDS = 1.0
# A run of anchors this long is believed even if the recognizers' clocks contradict it.
CERTAIN_RUN = 24
# A longer stretch without anchors is held near its diagonal.
MAX_FREE_SYMBOLS = 256
DIAGONAL_PLAY = 256


class Timed(NamedTuple):
    """Symbols, each spoken between two times, or NaN where that is unknown."""

    symbols: Ints
    earliest: Floats
    latest: Floats


class Band(NamedTuple):
    """Symbol i may join one of the bins lows[i]:highs[i], or be inserted beside one. Neither limit ever falls."""

    lows: Ints
    highs: Ints

    @classmethod
    def between(cls, lows: Ints, highs: Ints, bins: int) -> "Band":
        lows = np.maximum.accumulate(np.clip(lows, 0, bins))
        highs = np.minimum.accumulate(np.clip(highs, 0, bins)[::-1])[::-1]
        return cls(lows.astype(np.int64), np.maximum(lows, highs).astype(np.int64))


def find_band(path: Timed, backbone: Timed, backbone_bins: Ints, bins: int) -> Band:
    """`backbone` is one path through the bins so far, and `backbone_bins` says where its symbols lie."""
    heres, theres = find_anchors(path.symbols, backbone.symbols)
    heres, theres = _without_strays(path, backbone, heres, theres)
    lows, highs = _between_anchors(heres, theres, len(path.symbols), len(backbone.symbols))
    if clock := _by_clock(path, backbone, heres, theres):
        timed = np.isfinite(path.earliest)
        lows, highs = (
            np.where(timed, np.clip(clock[0], lows, highs), lows),
            np.where(timed, np.clip(clock[1], lows, highs), highs),
        )
    lows, highs = _near_diagonal(lows, highs, heres, theres, len(backbone.symbols))
    edges = np.concatenate([[0], backbone_bins + 1, [bins + 1]])
    last = len(backbone_bins)
    return Band.between(edges[np.clip(lows, 0, last)], edges[np.clip(highs, 0, last) + 1] - 1, bins)


def beside_tokens(tokens: Ints, own_tokens: Ints, own_bins: Ints, bins: int) -> Band:
    """The band of rival words, which stay where their tokens are. The `own` arrays are of the rivals' hypothesis."""
    fences = np.concatenate([[-1], own_bins, [bins]])
    before, after = np.searchsorted(own_tokens, tokens), np.searchsorted(own_tokens, tokens, "right")
    return Band.between(fences[before] + 1, fences[after + 1], bins)


def _lags(path: Timed, backbone: Timed, heres: Ints, theres: Ints) -> Floats:
    """How far the backbone's clock is ahead of the path's at each anchor."""
    return (backbone.earliest[theres] + backbone.latest[theres] - path.earliest[heres] - path.latest[heres]) / 2


def _without_strays(path: Timed, backbone: Timed, heres: Ints, theres: Ints) -> tuple[Ints, Ints]:
    """Drop the anchors that reach over a dropped passage, or pair a common phrase with its repeat at another time."""
    lags = _lags(path, backbone, heres, theres)
    last = ANCHOR_PHONEMES - 1
    whole = ~(np.abs(_lags(path, backbone, heres + last, theres + last) - lags) > 2 * CLOCK_PLAY_SECONDS)
    heres, theres, lags = heres[whole], theres[whole], lags[whole]
    if not np.isfinite(lags).any():
        return heres, theres
    off_clock = np.abs(lags - np.median(lags[np.isfinite(lags)])) > 2 * CLOCK_PLAY_SECONDS
    if off_clock.mean() > 0.2:
        return heres, theres
    runs = np.cumsum(np.diff(theres - heres, prepend=0) != 0)
    keep = ~off_clock | (np.bincount(runs)[runs] >= CERTAIN_RUN)
    return heres[keep], theres[keep]


def _between_anchors(heres: Ints, theres: Ints, symbols: int, places: int) -> tuple[Ints, Ints]:
    fences = np.concatenate([[0], theres + 1, [places]])
    earlier = _anchors_before(heres, symbols + 1)
    return fences[earlier[1:]] - ANCHOR_PLAY, fences[earlier[:-1] + 1] + ANCHOR_PLAY


def _anchors_before(heres: Ints, positions: int) -> Ints:
    """How many lie before each position."""
    return to_offsets(np.bincount(heres, minlength=positions))[:positions]


def _by_clock(path: Timed, backbone: Timed, heres: Ints, theres: Ints) -> tuple[Ints, Ints] | None:
    if not (np.isfinite(path.earliest).any() and np.isfinite(backbone.earliest).any()):
        return None
    lags = _lags(path, backbone, heres, theres)
    heres, lags = heres[np.isfinite(lags)], lags[np.isfinite(lags)]
    if not len(lags):
        if np.nanmin(path.earliest) > np.nanmax(backbone.latest) or np.nanmax(path.latest) < np.nanmin(
            backbone.earliest
        ):
            return None
        heres, lags = np.zeros(1, np.int64), np.zeros(1)
    following = _anchors_before(heres, len(path.symbols))
    before, after = lags[np.maximum(following - 1, 0)], lags[np.minimum(following, len(lags) - 1)]
    # A place without a time may lie anywhere between its timed neighbours.
    begun = np.nan_to_num(np.fmax.accumulate(backbone.earliest), nan=-np.inf)
    ended = np.nan_to_num(np.fmin.accumulate(backbone.latest[::-1])[::-1], nan=np.inf)
    return (
        np.searchsorted(ended, path.earliest + np.minimum(before, after) - CLOCK_PLAY_SECONDS),
        np.searchsorted(begun, path.latest + np.maximum(before, after) + CLOCK_PLAY_SECONDS, "right"),
    )


def _near_diagonal(lows: Ints, highs: Ints, heres: Ints, theres: Ints, places: int) -> tuple[Ints, Ints]:
    positions = np.arange(len(lows))
    fences = np.concatenate([[-1], heres, [len(lows)]])
    adrift = np.diff(fences)[_anchors_before(heres, len(lows))] > MAX_FREE_SYMBOLS
    adrift &= highs - lows > 2 * DIAGONAL_PLAY
    diagonal = np.interp(positions, fences, np.concatenate([[0], theres, [places]])).astype(np.int64)
    centres = np.clip(diagonal, lows + DIAGONAL_PLAY, highs - DIAGONAL_PLAY)
    return np.where(adrift, centres - DIAGONAL_PLAY, lows), np.where(adrift, centres + DIAGONAL_PLAY, highs)
