"""Searching the recordings that a watchlist has not searched as they are now.

A search holds no lock. Its hits are then stored in one transaction with the revisions that it searched, and only if
those still stand. So a crash loses nothing, and of two processes that do the same work, one records it.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

from sqlalchemy import Connection

from saidwhen.app.archive.watchlists.definition import to_expression
from saidwhen.app.archive.watchlists.recorded import KeptHit, unrecorded
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import watchlist_hits, watchlists
from saidwhen.app.store.database import Database
from saidwhen.app.store.snapshots import Snapshot, Snapshots
from saidwhen.app.store.watchlists import Standing, StoredWatchlist, WatchEntry
from saidwhen.indexer.errors import InputError, quoted, some_of
from saidwhen.indexer.parallel import batched
from saidwhen.search.marks import HitId, term_key
from saidwhen.search.options import Filter, SearchOptions
from saidwhen.search.results import Hit

log = logging.getLogger(__name__)

# Each batch pays for planning every query once, and holds its hits in memory.
RECORDINGS_AT_ONCE = 200
# What filters leave of a recording, unless it is some speakers' labels.
NOTHING, EVERYTHING = "", "*"


class _Sighting(NamedTuple):
    query: str
    hit: Hit


@dataclass(frozen=True)
class CatchingUp:
    database: Database
    snapshots: Snapshots
    executor: Executor
    watchlist: StoredWatchlist

    def run(self) -> None:
        if not (due := self._due()):
            return
        with self.executor.jobs.run("search", self.watchlist.name) as job:
            for batch in batched(due, RECORDINGS_AT_ONCE):
                sightings = self._search([it for it, passing in batch if passing], job)
                with self.database.write() as connection:
                    now = watchlists.find(connection, self.watchlist.name)
                    if not now or (now.stamp, now.edition) != (self.watchlist.stamp, self.watchlist.edition):
                        return
                    self._record(connection, batch, sightings)

    def _due(self) -> list[tuple[Standing, str]]:
        """Each with what the filters leave of it. Metadata and speakers' names change with no new revision."""
        filters, oldest = self.watchlist.filters, min(it.edition for it in self.watchlist.entries)
        is_filtered = bool(filters["where"] or filters["speaker"])
        with self.database.read() as connection:
            found = watchlists.standings(
                connection, self.watchlist.key, watched_by=oldest, only_changed=not is_filtered
            )
        if not (found and is_filtered):
            return [(it, EVERYTHING) for it in found]
        passing = _passing(self.snapshots.current(), filters["where"], filters["speaker"])
        pairs = ((it, passing.get(it.id, NOTHING)) for it in found)
        return [(it, now) for it, now in pairs if (it.searched, it.passing) != (it.revision, now)]

    def _search(self, due: Sequence[Standing], job: Job) -> list[_Sighting]:
        if not due:
            return []
        snapshot, chosen, refused = self.snapshots.current(), self.watchlist.filters, dict[str, InputError]()
        options = SearchOptions(forms=chosen["forms"], min_score=chosen["min_score"])
        speakers = tuple(chosen["speaker"]) or None
        filters = {
            edition: Filter(frozenset(it.id for it in due if it.is_watched_by(edition)), (), speakers)
            for edition in {it.edition for it in self.watchlist.entries}
        }

        def search(entry: WatchEntry) -> list[_Sighting]:
            intact = snapshot if snapshot.is_intact() else self.snapshots.current()
            try:
                query = to_expression(entry, intact.pronounce)
                result = intact.engine.search(query, options, filters[entry.edition], map, intact.catalog, intact.marks)
            except InputError as error:
                refused[entry.text] = error
                return []
            return [_Sighting(entry.text, hit) for hit in result.iter_hits()]

        entries = [it for it in self.watchlist.entries if filters[it.edition].recordings]
        sightings = [it for own in job.tracked(self.executor.map_queries(search, entries), len(entries)) for it in own]
        if refused:
            name, cause = quoted(self.watchlist.name), next(iter(refused.values()))
            log.warning("The watchlist %s was searched without %s: %s", name, some_of(refused, 3), cause)
        return sightings

    def _record(
        self, connection: Connection, batch: Sequence[tuple[Standing, str]], sightings: Sequence[_Sighting]
    ) -> None:
        key = self.watchlist.key
        # One that has changed meanwhile is still due, and one that another process has searched is done.
        unchanged = set(watchlists.standings(connection, key, among=[it.key for it, _ in batch]))
        done = [it._replace(searched=it.revision, passing=passing) for it, passing in batch if it in unchanged]
        keys = {it.id: it.key for it in done}
        recorded = defaultdict[tuple[str, str], list[HitId]](list)
        for stored in watchlist_hits.read(connection, key, among=list(keys.values())):
            place = KeptHit.model_validate(stored.hit).place_in(stored.recording)
            recorded[place.recording, term_key(place.term)].append(place)
        new = _new_among([it for it in sightings if it.hit.recording in keys], recorded)
        new.sort(key=lambda it: (keys[it.hit.recording], it.hit.start, it.hit.channel))
        shared: dict[str, Any] = {"watchlist": key, "found": time.time()}
        rows = [shared | {"recording": keys[hit.recording], "query": query, "hit": _kept(hit)} for query, hit in new]
        watchlist_hits.append(connection, rows)
        watchlists.write_standings(connection, key, done)


def _new_among(sightings: Sequence[_Sighting], recorded: Mapping[tuple[str, str], Sequence[HitId]]) -> list[_Sighting]:
    """A hit that several queries find belongs to the first."""
    groups = defaultdict[tuple[str, str], dict[tuple[str, float, float], _Sighting]](dict)
    for it in sightings:
        groups[it.hit.recording, term_key(it.hit.matched)].setdefault((it.hit.channel, it.hit.start, it.hit.end), it)
    new = []
    for group, by_place in groups.items():
        own = list(by_place.values())
        new += [own[at] for at in unrecorded([it.hit for it in own], recorded.get(group, ()))]
    return new


def _kept(hit: Hit) -> dict[str, Any]:
    return KeptHit.model_validate(hit).model_dump(mode="json")


def _passing(snapshot: Snapshot, where: Sequence[str], speakers: Sequence[str]) -> dict[str, str]:
    """By recording, a text that changes whenever the filters leave another part of it."""
    catalog = snapshot.catalog
    try:
        met = set(compress(catalog.fields.ids, catalog.fields.meeting(where)))
    except InputError:  # no recording has the field yet
        return {}
    if not speakers:
        return dict.fromkeys(met, EVERYTHING)
    everyone = ((it.recording, label) for it in snapshot.engine.blocks.members for label in it.speakers)
    labels = defaultdict[str, set[str]](set)
    for recording, label in compress(everyone, catalog.speakers.among(speakers)):
        labels[recording].add(label)
    return {recording: ascii(sorted(own)) for recording, own in labels.items() if recording in met}
