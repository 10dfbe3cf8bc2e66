"""Hits as evaluation sees them, and which of a term's are right."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds
from saidwhen.search.evaluation.truth import ROUNDING, Occurrence, track

if TYPE_CHECKING:  # scoring a file of hits need not wait for Numba
    from saidwhen.search.results import Result

SLACK: Seconds = 0.5


class Detection(NamedTuple):
    """A claim that a term was spoken at a place. A higher score is a stronger claim."""

    term: str
    recording: str
    start: Seconds
    end: Seconds
    score: float
    accepted: bool
    channel: str = DEFAULT_CHANNEL


def detections(result: "Result") -> list[Detection]:
    return [
        Detection(result.query.text, hit.recording, hit.start, hit.end, hit.score, hit.accepted, hit.channel)
        for hit in result.iter_hits()
    ]


@dataclass(frozen=True)
class Judged:
    """One spoken term's hits, best first."""

    occurrences: int
    scores: Floats
    correct: Bools
    accepted: Bools


class Unclaimed:
    """A term's occurrences in one recording that no hit has been credited with yet."""

    def __init__(self, occurrences: Sequence[Occurrence]) -> None:
        self._spans = sorted((o.start, position, o.end) for position, o in enumerate(occurrences))
        self._reach = max(o.end - o.start for o in occurrences) + SLACK + ROUNDING

    def claim(self, middle: Seconds) -> bool:
        """Take the nearest occurrence in reach of a hit's midpoint, if there is one."""
        first = bisect_left(self._spans, (middle - self._reach,))
        last = bisect_right(self._spans, (middle + self._reach,))
        near = [
            (abs((start + end) / 2 - middle), position, index)
            for index, (start, position, end) in enumerate(self._spans[first:last], first)
            if start - SLACK <= middle <= end + SLACK
        ]
        if near:
            del self._spans[min(near)[2]]
        return bool(near)


def judge(hits: Sequence[Detection], occurrences: Sequence[Occurrence], *, by_channel: bool) -> Judged:
    """Match one to one, better hits first, so that a second hit on an occurrence is a false alarm."""

    def source(place: Detection | Occurrence) -> Hashable:
        return track(place.recording, place.channel) if by_channel else place.recording

    by_source = defaultdict(list)
    for occurrence in occurrences:
        by_source[source(occurrence)].append(occurrence)
    unclaimed = {key: Unclaimed(found) for key, found in by_source.items()}

    ranked = sorted(hits, key=attrgetter("score"), reverse=True)
    correct = [(key := source(hit)) in unclaimed and unclaimed[key].claim((hit.start + hit.end) / 2) for hit in ranked]
    return Judged(
        occurrences=len(occurrences),
        scores=np.array([hit.score for hit in ranked], dtype=np.float64),
        correct=np.array(correct, dtype=np.bool_),
        accepted=np.array([hit.accepted for hit in ranked], dtype=np.bool_),
    )
