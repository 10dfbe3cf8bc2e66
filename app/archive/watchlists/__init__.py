"""Named lists of queries, for which each recording is searched as it arrives."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from saidwhen.app.archive.searching import as_tuple
from saidwhen.app.archive.watchlists.catching_up import CatchingUp
from saidwhen.app.archive.watchlists.definition import WatchDefinition, check_watchlist_name
from saidwhen.app.archive.watchlists.outbox import Outbox
from saidwhen.app.archive.watchlists.recorded import WatchlistHit, to_hits
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.store import watchlist_hits, watchlists
from saidwhen.app.store.database import Database
from saidwhen.app.store.snapshots import Snapshots
from saidwhen.app.store.watching import count_watchlists
from saidwhen.app.store.watchlists import FROM_THE_START, StoredWatchlist
from saidwhen.indexer.errors import InputError, TooLargeError

MAX_WATCHLISTS = 1000
MAX_CURSOR = 2**53


class WatchlistSummary(BaseModel):
    name: str
    size: int = Field(description="Its queries and terms.")
    hits: int
    unread: int


class Watchlist(WatchlistSummary, WatchDefinition):
    id: str = Field(description="A UUID, which stays through edits and backups.")
    read: int = Field(description="The cursor up to which its hits are marked as read.")
    unprinted: int = Field(description="The hits that `saidwhen watch new` has yet to print.")
    waiting: int = Field(description="The recordings that it has yet to search.")


@dataclass(frozen=True)
class Watchlists:
    _database: Database
    _snapshots: Snapshots
    _executor: Executor
    _page_url: str

    def __iter__(self) -> Iterator[WatchlistSummary]:
        """By name."""
        with self._database.read() as connection:
            return iter([_summary(connection, it) for it in self._all(connection)])

    @property
    def outbox(self) -> Outbox:
        return Outbox(self._database, self._page_url)

    def get(self, name: str) -> Watchlist:
        with self._database.read() as connection:
            stored = self._require(connection, name)
            oldest = min(it.edition for it in stored.entries)
            return Watchlist(
                **dict(_summary(connection, stored)),
                **dict(WatchDefinition.from_entries(stored.entries, stored.filters)),
                id=stored.stamp,
                read=stored.read,
                unprinted=watchlist_hits.count(connection, stored.key, stored.printed),
                waiting=len(watchlists.standings(connection, stored.key, watched_by=oldest, only_changed=True)),
            )

    def put(self, name: str, *, existing: bool = False, **choices: Any) -> Watchlist:
        """Make a list of `queries` and `terms`, with `where`, `speaker`, `min_score` and `forms`, or replace them all.

        What is new in it is for the recordings that arrive from now on, and with `existing` for the others too.
        """
        with self._database.write() as connection:
            _store(connection, name, WatchDefinition.from_choices(**choices), existing)
        return self.get(name)

    def add(
        self, name: str, *queries: str, terms: str | Sequence[str] = (), existing: bool = False, **filters: Any
    ) -> Watchlist:
        """As `put`, but a list of that name keeps its queries, its terms and the filters that are not given."""
        with self._database.write() as connection:
            stored = watchlists.find(connection, name)
            old = (
                WatchDefinition.from_entries(stored.entries, stored.filters)
                if stored
                else WatchDefinition.from_choices()
            )
            texts = {"queries": [*old.queries, *queries], "terms": [*old.terms, *as_tuple(terms)]}
            _store(connection, name, WatchDefinition.from_choices(**old.filters | filters | texts), existing)
        return self.get(name)

    def remove(self, name: str) -> None:
        """With its hits."""
        with self._database.write() as connection:
            watchlists.remove(connection, watchlists.require(connection, name).key)

    def warnings(self, watchlist: Watchlist) -> list[str]:
        return list(watchlist.obstacles(self._snapshots.current()))

    def catch_up(self, name: str | None = None) -> None:
        """Search what one list, or any, has not searched yet. Indexing does so by itself."""
        with self._database.read() as connection:
            chosen = self._all(connection) if name is None else [self._require(connection, name)]
        for stored in () if self._database.read_only else chosen:
            CatchingUp(self._database, self._snapshots, self._executor, stored).run()

    def hits(
        self,
        name: str,
        after: int = 0,
        *,
        before: int | None = None,
        limit: int | None = None,
        reverse: bool = False,
        page_url: str | None = None,
    ) -> list[WatchlistHit]:
        """Those between two cursors, in the order in which they were recorded. This changes nothing."""
        _check_counts(after, before or 0, limit or 0)
        with self._database.read() as connection:
            rows = watchlist_hits.read(connection, self._require(connection, name).key, after, before, limit, reverse)
        return to_hits(self._database, rows, page_url or self._page_url)

    @contextmanager
    def new(self, name: str, peek: bool = False) -> Iterator[list[WatchlistHit]]:
        """The hits that it has not given before. With `peek`, or if the `with` block raises, they stay new."""
        self.catch_up(name)
        with self._database.read() as connection:
            printed = self._require(connection, name).printed
        yield (hits := self.hits(name, printed))
        if hits and not peek:
            self._advance(name, "printed", hits[-1].cursor)

    def mark_read(self, name: str, cursor: int) -> None:
        """Up to that cursor. What is read stays so."""
        _check_counts(cursor)
        self._advance(name, "read", cursor)

    def _advance(self, name: str, reader: str, cursor: int) -> None:
        with self._database.write() as connection:
            stored, last = watchlists.require(connection, name), watchlist_hits.progress(connection).last_cursor
            watchlists.change(connection, stored.key, **{reader: max(getattr(stored, reader), min(cursor, last))})

    def _all(self, connection: Connection) -> list[StoredWatchlist]:
        return watchlists.read_all(connection) if self._database.is_current(connection) else []

    def _require(self, connection: Connection, name: str) -> StoredWatchlist:
        if not self._database.is_current(connection):
            raise watchlists.missing(name)
        return watchlists.require(connection, name)


def _summary(connection: Connection, stored: StoredWatchlist) -> WatchlistSummary:
    hits, unread = (watchlist_hits.count(connection, stored.key, after) for after in (0, stored.read))
    return WatchlistSummary(name=stored.name, size=len(stored.entries), hits=hits, unread=unread)


def _store(connection: Connection, name: str, definition: WatchDefinition, existing: bool) -> None:
    check_watchlist_name(name)
    definition.check()
    stored = watchlists.find(connection, name)
    edition = (stored.edition if stored else FROM_THE_START) + 1
    entries = definition.entries(FROM_THE_START) if existing else definition.entries(edition, stored)
    values = {"entries": entries, "filters": definition.filters, "edition": edition}
    if stored:
        watchlists.change(connection, key := stored.key, **values)
        watchlists.begin_edition(connection, key, edition)
    else:
        if count_watchlists(connection) >= MAX_WATCHLISTS:
            raise TooLargeError(f"There are {MAX_WATCHLISTS:,} watchlists already, which is the limit.")
        key = watchlists.add(connection, name=name, stamp=str(uuid4()), printed=0, read=0, **values)
        watchlists.pass_over_all(connection, key, edition)
    if existing:
        watchlists.search_again(connection, key)


def _check_counts(*numbers: int) -> None:
    if not all(0 <= it <= MAX_CURSOR for it in numbers):
        raise InputError(f"A cursor or a limit is from 0 to {MAX_CURSOR:,}.")
