"""A CTC recognizer's sparse posteriors: as text in its tokens, and as arrays in a network.

A frame is its likeliest symbol, and then each rival with the nats by which it trails: `ea3_5`. Spaces part the frames.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints

BLANK, SPACE = "_", "|"
LEAST_POSTERIOR = 0.001
WELL_FORMED = re.compile(r"(?:[^\s0-9](?:[^\s0-9][0-9])*+(?: (?!$)|$))++")


class Posteriors(NamedTuple):
    """Token after token, and frame after frame."""

    starts: Ints
    """Of each token, in ticks."""
    ends: Ints
    frames: Ints
    """How many each token has. None are left of one that selection passed over."""
    rivals: Ints
    """How many symbols each frame has, less one."""
    symbols: Ints
    """Code points."""
    costs: Ints

    @classmethod
    def from_texts(cls, starts: Ints, ends: Ints, texts: Sequence[str]) -> "Posteriors":
        """A well-formed or empty text for each token."""
        points = np.frombuffer("".join(f"{it} " for it in texts if it).encode("utf-32-le"), np.int32)
        digits = np.where((points >= ord("0")) & (points <= ord("9")), points - ord("0"), -1)
        is_end = points == ord(" ")
        places = np.flatnonzero(~is_end & (digits < 0))
        frames = np.array([it.count(" ") + 1 if it else 0 for it in texts], np.int32)
        rivals = np.bincount(np.cumsum(is_end)[places]) - 1
        return cls(starts, ends, frames, rivals, points[places], digits[places + 1].clip(min=0))


def to_text(scores: Floats, symbols: np.ndarray) -> str:
    """Of one word's log posteriors, frame by symbol. A frame that only draws out the one before is left out."""
    kept: list[dict[str, int]] = []
    is_parted = False
    for costs in _sparse(scores, symbols):
        best, last = next(iter(costs)), next(iter(kept[-1])) if kept else BLANK
        if best == last and is_parted and best.isalpha():  # a blank between them makes the letter a double one
            kept += [{BLANK: 0}, costs]
        elif not costs.keys() <= {BLANK, last}:
            kept.append(costs)
        is_parted = best == BLANK
    if not (kept and SPACE in kept[-1]):
        kept.append({SPACE: 0})
    return " ".join("".join(f"{it}{cost if at else ''}" for at, (it, cost) in enumerate(own.items())) for own in kept)


def _sparse(scores: Floats, symbols: np.ndarray) -> Iterator[dict[str, int]]:
    for row in scores:
        likely, costs = np.flatnonzero(row >= min(np.log(LEAST_POSTERIOR), row.max())), dict[str, int]()
        for number in likely[np.argsort(-row[likely])]:
            symbol = str(symbols[number])
            costs.setdefault(symbol if symbol.isalpha() or symbol == SPACE else BLANK, round(row.max() - row[number]))
        yield costs
