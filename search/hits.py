"""A query's hits, best first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from indexer.arrays import Ints
from indexer.network import TICKS_PER_SECOND
from indexer.recipe import UNITS, Unit
from indexer.transcript import Seconds
from search.blocks import Block
from search.blocks.block import UNIT_SHIFT
from search.context import contexts
from search.places import Places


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


@dataclass(frozen=True)
class Ranked:
    """Places in several blocks, in order."""

    blocks: Sequence[Block]
    homes: Ints
    """Each place's block."""
    places: Places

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


def _to_hits(block: Block, places: Places) -> list[Hit]:
    starts, ends = block.ticks(places.firsts, places.lasts)
    rows = zip(
        [block.members[network] for network in block.networks_of(places.firsts).tolist()],
        (starts / TICKS_PER_SECOND).tolist(),
        (ends / TICKS_PER_SECOND).tolist(),
        places.scores.round(4).tolist(),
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
