"""A query's hits, best first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.indexer.model.recipe import UNITS, Unit
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.block import UNIT_SHIFT
from saidwhen.search.context import contexts
from saidwhen.search.places import Places

MOST_TIMELINES, MOST_MARKS = 50, 500


class Hit(NamedTuple):
    recording: str
    start: Seconds
    end: Seconds
    score: float
    accepted: bool
    distance: float
    unit: Unit
    channel: str
    timed: bool
    context: str
    match: tuple[int, int]
    """The characters of the context that matched."""


class Timeline(NamedTuple):
    recording: str
    seconds: Seconds
    hits: int
    starts: list[Seconds]
    """Of its best hits, in the order of time."""


@dataclass(frozen=True)
class Ranked:
    """Places in several blocks, in order."""

    blocks: Sequence[Block]
    homes: Ints
    """Each place's block."""
    places: Places
    unseen: int
    """About how many further hits were not looked for."""

    def __len__(self) -> int:
        return len(self.homes)

    def hits(self, offset: int = 0, limit: int | None = None) -> list[Hit]:
        page = slice(offset, None if limit is None else offset + limit)
        homes, places = self.homes[page], self.places.take(page)
        hits: dict[int, Hit] = {}
        for home in set(homes.tolist()):
            here = np.flatnonzero(homes == home)
            hits.update(zip(here.tolist(), _to_hits(self.blocks[home], places.take(here)), strict=True))
        return [hits[position] for position in range(len(hits))]

    def timelines(self) -> list[Timeline]:
        """Where the hits lie in the recordings that have most."""
        starts: dict[str, list[Ints]] = defaultdict(list)
        seconds: dict[str, Seconds] = defaultdict(float)
        for home, block in enumerate(self.blocks):
            firsts = self.places.firsts[self.homes == home]
            networks = block.networks_of(firsts)
            for network in np.argsort(-np.bincount(networks), kind="stable")[:MOST_TIMELINES].tolist():
                if len(own := firsts[networks == network]):
                    name, last = block.members[network].recording, block.track.bin_offsets[[network + 1]] - 1
                    starts[name].append(block.times.starts[own])
                    seconds[name] = max(seconds[name], float(block.ticks(last, last)[1][0]) / TICKS_PER_SECOND)
        ticks = {name: np.concatenate(parts) for name, parts in starts.items()}
        return [
            Timeline(name, seconds[name], len(own), (np.sort(own[:MOST_MARKS]) / TICKS_PER_SECOND).tolist())
            for name, own in sorted(ticks.items(), key=lambda item: (-len(item[1]), item[0]))[:MOST_TIMELINES]
        ]


def _to_hits(block: Block, places: Places) -> list[Hit]:
    starts, ends = block.ticks(places.firsts, places.lasts)
    rows = zip(
        [block.members[network] for network in block.networks_of(places.firsts).tolist()],
        (starts / TICKS_PER_SECOND).tolist(),
        (ends / TICKS_PER_SECOND).tolist(),
        places.scores.round(6).tolist(),
        places.accepted.tolist(),
        places.distances.round(4).tolist(),
        (block.track.flags[places.firsts] >> UNIT_SHIFT).tolist(),
        contexts(block, places.firsts, places.lasts),
        strict=True,
    )
    return [
        Hit(
            member.recording,
            start,
            end,
            score,
            accepted,
            distance,
            UNITS[unit],
            member.channel,
            member.timed,
            text,
            (a, b),
        )
        for member, start, end, score, accepted, distance, unit, (text, a, b) in rows
    ]
