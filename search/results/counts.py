"""How many hits each value of a field has, and in how many recordings."""

from dataclasses import dataclass

import numpy as np

from saidwhen.indexer.metadata import DATE, field_name
from saidwhen.search.blocks import BlockSet
from saidwhen.search.metadata import Catalog
from saidwhen.search.metadata.fields import PERIODS
from saidwhen.search.options import SPEAKER
from saidwhen.search.ranking.places import Places


@dataclass(slots=True)
class Count:
    value: str | None
    """None for the hits that have none."""
    hits: int
    recordings: int


def count(blocks: BlockSet, catalog: Catalog, places: Places, by: str) -> list[Count]:
    """Dates come in their order, and other values from the most hits down. Having none comes last."""
    recordings, by = blocks.recordings_of(places.firsts), field_name(by)
    column = catalog.column(by)
    codes = column.codes[blocks.speakers_at(places.firsts, places.lasts) if by == SPEAKER else recordings]
    used, hits = np.unique(codes, return_counts=True)
    _, held = np.unique(np.unique(codes << 32 | recordings) >> 32, return_counts=True)
    values = [column.values[it] if it < len(column.values) else None for it in used.tolist()]
    counts = list(map(Count, values, hits.tolist(), held.tolist()))
    if by in (DATE, *PERIODS):
        return [counts[it] for it in column.ranks()[used].argsort().tolist()]
    return sorted(counts, key=lambda it: (it.value is None, -it.hits, it.value))
