"""Finding a hit by its id, and marking it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection

from saidwhen.app.store import marks, recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.app.store.snapshots import Snapshots
from saidwhen.indexer.errors import InputError, NotFoundError, quoted
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.marks import HitId, Mark, Marks, SpellingId, Verdict, by_term, from_id, term_key
from saidwhen.search.marks.teaching import has_moved
from saidwhen.search.options import Filter, SearchOptions
from saidwhen.search.query.parsing import MAX_QUERY_CHARACTERS
from saidwhen.search.ranking.acceptance import NEAR_MISS
from saidwhen.search.ranking.distance import WEAKEST_DISTANCE
from saidwhen.search.ranking.heard import heard_key
from saidwhen.search.results import Hit


@dataclass(frozen=True)
class Marked:
    """A mark on a whole spelling has no place."""

    id: str
    term: str
    verdict: Verdict
    heard: str
    recording: str | None = None
    start: Seconds | None = None
    end: Seconds | None = None

    @classmethod
    def from_mark(cls, mark: Mark) -> "Marked":
        it = mark.subject
        place = (it.recording, it.start, it.end) if isinstance(it, HitId) else ()
        return cls(mark.id, it.term, mark.verdict, mark.heard, *place)


@dataclass(frozen=True)
class UserMarks:
    _database: Database
    _snapshots: Snapshots
    _page_url: str

    def __iter__(self) -> Iterator[Marked]:
        return iter(self.list())

    def hit(self, id: str) -> Hit:
        """As it is now. Its times may have moved, and its id with them unless it is marked."""
        if not isinstance(place := from_id(id), HitId):
            raise InputError("That is the id of a spelling, and not of a hit.")
        hits: list[Hit] = []
        for choices in {"min_score": 0}, {"all": True}:  # only the second lists what was too unlikely to rank
            hits += self._search(place, None, **choices)
            if same := next((it for it in hits if it.id == id), None):
                return same
        starts, ends = np.array([(it.start, it.end) for it in hits], float).reshape(-1, 2).T
        on_channel = np.array([it.channel == place.channel for it in hits], np.bool_)
        likely = [it.score >= NEAR_MISS or it.distance <= WEAKEST_DISTANCE or bool(it.mark) for it in hits]
        moved = has_moved(self._snapshots.current().engine.blocks, place)
        if (nearest := place.nearest(starts, ends, on_channel, np.array(likely, np.bool_), moved)) is None:
            raise NotFoundError(
                f"{quoted(place.term)} is no longer found at {place.start:g} s of {quoted(place.recording)}."
            )
        return hits[nearest]

    def set(self, id: str, verdict: Verdict | str) -> Marked:
        """On a hit or a whole spelling, in place of any mark that it had."""
        if verdict not in list(Verdict):
            raise InputError(f"The verdict is {' or '.join(Verdict)}, not {quoted(verdict)}.")
        if isinstance(subject := from_id(id), HitId):
            hit = self._hit_or_words(id, subject)
            mark = Mark(from_id(hit.id), hit.heard, Verdict(verdict))
        else:
            mark = Mark(subject, subject.heard, Verdict(verdict))
        with self._database.write() as connection:
            _remove(connection, mark.subject)
            store_mark(connection, mark)
        return Marked.from_mark(mark)

    def clear(self, id: str) -> None:
        subjects = [from_id(id)]
        if isinstance(subjects[0], HitId):
            with suppress(InputError):  # a mark can be undone even when its hit has gone
                subjects.append(from_id(self.hit(id).id))
        with self._database.write() as connection:
            if not any(_remove(connection, it) for it in subjects):
                raise NotFoundError("That has no mark.")

    def _hit_or_words(self, id: str, place: HitId) -> Hit:
        """A hit that only another spelling or a forgotten pronunciation found is no candidate of its term."""
        try:
            return self.hit(id)
        except NotFoundError:
            for hit in self._search(place, by_term([Mark(place, "", Verdict.RIGHT)])):
                if hit.mark:
                    return hit
            raise

    def _search(self, place: HitId, assumed: Marks | None = None, **choices: Any) -> list[Hit]:
        """Its term in its recording."""
        now = self._snapshots.current()
        if not now.catalog.holds(place.recording):
            raise NotFoundError(f"There is no recording {quoted(place.recording)}.")
        query = now.parse(place.term) if "*" in place.term else now.pronounce(place.term)
        options, filter = SearchOptions(page_url=self._page_url, **choices), Filter(frozenset([place.recording]))
        return now.engine.search(query, options, filter, map, now.catalog, assumed or now.marks).hits

    def list(self, term: str | None = None, recording: str | None = None) -> list[Marked]:
        """The newest first."""
        with self._database.read() as connection:
            stored = [it for _, it in marks.read(connection)] if self._database.is_current(connection) else []
        return [
            it
            for it in map(Marked.from_mark, reversed(stored))
            if (term is None or term_key(term) == term_key(it.term)) and recording in (None, it.recording)
        ]


def store_mark(connection: Connection, mark: Mark) -> None:
    subject = mark.subject
    for text in subject.term, mark.heard:
        if len(text) > 2 * MAX_QUERY_CHARACTERS or UNSTORABLE.search(" ".join(text.split())):
            raise InputError(f"{quoted(text)} can't be marked: it is too long, or has a control character.")
    key = recordings.require(connection, subject.recording)["key"] if isinstance(subject, HitId) else None
    marks.add(connection, mark, key)


def _remove(connection: Connection, subject: HitId | SpellingId) -> bool:
    def identity(it: HitId | SpellingId) -> tuple[object, ...]:
        return term_key(it.term), *(it[1:] if isinstance(it, HitId) else [heard_key(it.heard)])

    keys = [key for key, mark in marks.read(connection) if identity(mark.subject) == identity(subject)]
    for key in keys:
        marks.remove(connection, key)
    return bool(keys)
