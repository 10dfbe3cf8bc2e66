"""A hit as a watchlist keeps it, and whether a hit that is found now was recorded before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from pydantic import BaseModel

from saidwhen.app.store import marks
from saidwhen.app.store.database import Database
from saidwhen.app.store.stored_metadata import StoredMetadata
from saidwhen.app.store.watchlist_hits import StoredHit
from saidwhen.indexer.metadata import DATE, TITLE, URL
from saidwhen.indexer.model.network import TIMINGS, Timing
from saidwhen.indexer.model.recipe import Unit
from saidwhen.search.marks import HitId, to_id
from saidwhen.search.ranking.places import HitKind
from saidwhen.search.results import Hit
from saidwhen.search.results.links import linker


class KeptHit(BaseModel, from_attributes=True, allow_inf_nan=False):
    """What is stored and backed up. The rest of a hit follows its recording's id, its metadata and the marks."""

    matched: str
    channel: str
    start: float
    end: float
    timing: Timing
    timed: bool
    score: float
    accepted: bool
    distance: float
    unit: Unit
    kind: HitKind
    context: str
    match: tuple[int, int]
    heard: str
    speaker: str | None
    near: "KeptHit | None"

    def place_in(self, recording: str) -> HitId:
        return HitId(self.matched, recording, self.channel, self.start, self.end, self.timing)


@dataclass(slots=True, kw_only=True)
class WatchlistHit(Hit):
    watchlist: str
    query: str
    """The list's query or term that found it."""
    cursor: int
    """Higher than that of any hit that was recorded before it."""
    found: datetime


def to_hits(database: Database, rows: Sequence[StoredHit], page_url: str) -> list[WatchlistHit]:
    if not rows:
        return []
    ids, metadata = {it.recording for it in rows}, StoredMetadata(database)
    captions, names = metadata.captions(ids), metadata.speaker_names(ids)
    with database.read() as connection:
        verdicts = {mark.id: mark.verdict for _, mark in marks.read(connection)}

    def fields(kept: KeptHit, recording: str) -> dict[str, Any]:
        caption, id = captions.get(recording, {}), to_id(*kept.place_in(recording))
        return dict(kept) | {
            "recording": recording,
            "speaker": kept.speaker and names.get(recording, {}).get(kept.speaker, kept.speaker),
            "title": caption.get(TITLE),
            "date": caption.get(DATE),
            "link": linker(recording, kept.channel, caption.get(URL), page_url)(kept.start, kept.end),
            "id": id,
            "mark": verdicts.get(id),
            "near": kept.near and Hit(**fields(kept.near, recording)),
        }

    return [
        WatchlistHit(
            **fields(KeptHit.model_validate(it.hit), it.recording),
            watchlist=it.watchlist,
            query=it.query,
            cursor=it.cursor,
            found=datetime.fromtimestamp(int(it.found), UTC),
        )
        for it in rows
    ]


def unrecorded(found: Sequence[Hit], recorded: Sequence[HitId]) -> Iterator[int]:
    """The positions of the new ones among a term's hits in a recording. A recorded hit accounts for only one."""
    unmoved = {it[2:5] for it in recorded} & {(it.channel, it.start, it.end) for it in found}
    left = [at for at, it in enumerate(found) if (it.channel, it.start, it.end) not in unmoved]
    moved = [it for it in recorded if it[2:5] not in unmoved]
    # The times may have become worse too, when a recognizer was removed.
    timings = [*(it.timing for it in moved), *(found[at].timing for at in left)]
    timing = max(timings, key=TIMINGS.index, default=Timing.WORD)
    if timing is Timing.ESTIMATED and len(left) <= len(moved):  # such times are too rough to tell neighbours apart
        return
    for place in moved:
        if not left:
            return
        starts, ends = np.array([(found[at].start, found[at].end) for at in left]).T
        on_channel = np.array([found[at].channel == place.channel for at in left])
        nearest = place._replace(timing=timing).nearest(starts, ends, on_channel, np.ones(len(left), np.bool_))
        if nearest is not None:
            del left[nearest]
    yield from left
