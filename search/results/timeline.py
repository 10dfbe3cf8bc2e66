"""Where a query's hits lie in the recordings that have most."""

from dataclasses import dataclass

import numpy as np

from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.blocks import BlockSet
from saidwhen.search.ranking.places import Places

MOST_TIMELINES, MOST_MARKS = 50, 500


@dataclass(slots=True)
class Timeline:
    recording: str
    seconds: Seconds
    """The recording's length."""
    hits: int
    starts: list[Seconds]
    """Of its best hits, in the order of time."""


def timelines(blocks: BlockSet, places: Places) -> list[Timeline]:
    places = places.take(np.argsort(-places.scores, kind="stable"))
    networks = blocks.networks_of(places.firsts)
    recordings = blocks.recordings[networks]
    numbers, counts = np.unique(recordings, return_counts=True)
    lines = []
    for number in numbers[np.argsort(-counts, kind="stable")[:MOST_TIMELINES]]:
        own = np.flatnonzero(recordings == number)
        marks, lasts = places.firsts[own[:MOST_MARKS]], blocks.last_bins(np.unique(networks[own]))
        seconds = int(blocks.ticks(lasts, lasts).max()) / TICKS_PER_SECOND
        starts = np.sort(blocks.ticks(marks, marks)[0]) / TICKS_PER_SECOND
        lines.append(Timeline(blocks.members[networks[own[0]]].recording, seconds, len(own), starts.tolist()))
    return lines
