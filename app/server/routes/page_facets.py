"""/page/facets: what the page shows beside a query's hits, counted from all of them."""

from collections import Counter
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from saidwhen.app.server.routes import TheArchive
from saidwhen.app.server.routes.search import OneTerm
from saidwhen.indexer.metadata import DATE, RECORDING, TITLE, URL
from saidwhen.search.options import SPEAKER
from saidwhen.search.results import Count, Spelling, Timeline

router = APIRouter()

MOST_FACETS, MOST_VALUES = 12, 100
# A field with more values than this is a facet only if recordings share them.
FEW_VALUES = 30
# The chart takes the finest of days, months and years that gives it no more bars than this.
MOST_BARS = 72


class Facet(BaseModel):
    field: str
    values: int
    counts: list[Count]
    """Those with most hits."""


class Facets(BaseModel):
    hits: int
    recordings: int
    spellings: list[Spelling]
    near_misses: list[Spelling]
    timeline: list[Timeline]
    titles: dict[str, str]
    periods: list[tuple[str, int]]
    """Each from the first with a hit to the last, with its hits."""
    facets: list[Facet]


@router.get("/facets")
def get_facets(archive: TheArchive, request: Request, asked: Annotated[OneTerm, Query()]) -> Facets:
    choices: dict[str, Any] = asked.choices(request) | {"limit": 0, "timeline": True, "explain": False}
    result, varieties = archive.search(asked.q, also=asked.also, **choices), archive.recordings.varieties()
    shared = [
        field
        for field, (held, values) in varieties.items()
        if values <= max(FEW_VALUES, held // 2) and field not in (TITLE, DATE, URL, SPEAKER, "seconds", "words")
    ]
    fields = dict.fromkeys([SPEAKER, *shared, *["language"] * (len(archive.snapshots.current().engine.languages) > 1)])
    counted = {
        field: [it for it in result.count_by(field) if it.value is not None] for field in [*fields][:MOST_FACETS]
    }
    timeline = result.timeline or []
    titled = archive.recordings.page(ids=[it.recording for it in timeline]).recordings if timeline else []
    return Facets(
        hits=result.total,
        recordings=len(result.count_by(RECORDING)),
        spellings=result.spellings,
        near_misses=result.near_misses,
        timeline=timeline,
        titles={it.id: it.metadata[TITLE] for it in titled if TITLE in it.metadata},
        periods=_periods({it.value: it.hits for it in result.count_by(DATE) if it.value}) if DATE in varieties else [],
        facets=[Facet(field=field, values=len(own), counts=own[:MOST_VALUES]) for field, own in counted.items() if own],
    )


def _periods(dated: dict[str, int]) -> list[tuple[str, int]]:
    if not dated:
        return []
    for length in (it for it in (10, 7, 4) if it <= min(map(len, dated))):
        hits = Counter[str]()
        for date, count in dated.items():
            hits[date[:length]] += count
        periods = np.arange(np.datetime64(min(hits)), np.datetime64(max(hits)) + 1)
        if len(periods) <= MOST_BARS:
            break
    return [(period, hits[period]) for period in map(str, periods)]
