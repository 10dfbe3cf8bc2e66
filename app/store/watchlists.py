"""Watchlists, and which revision of each recording they have searched."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, and_, bindparam, delete, insert, literal, or_, select, update

from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.app.store.schema import recordings, watched, watchlists
from saidwhen.indexer.errors import NotFoundError, quoted

# The edition of a query that is also for the recordings that were there before it.
FROM_THE_START = 0
# No recording has this revision.
UNSEARCHED = -1


class WatchEntry(NamedTuple):
    text: str
    is_plain: bool
    edition: int
    """That of its list, when it was added."""


class StoredWatchlist(NamedTuple):
    key: int
    name: str
    stamp: str
    entries: list[WatchEntry]
    filters: dict[str, Any]
    edition: int
    printed: int
    read: int


class Standing(NamedTuple):
    """A recording's, with one list."""

    key: int
    id: str
    revision: int
    searched: int | None
    """The revision that was searched last."""
    passing: str | None
    """What the filters left of it then."""
    predates: int | None

    def is_watched_by(self, edition: int) -> bool:
        return self.predates is None or edition < self.predates


def read_all(connection: Connection) -> list[StoredWatchlist]:
    return sorted(map(_from_row, connection.execute(select(watchlists))), key=lambda it: it.name)


def find(connection: Connection, name: str) -> StoredWatchlist | None:
    if UNSTORABLE.search(name):
        return None
    row = connection.execute(select(watchlists).where(watchlists.c.name == name)).one_or_none()
    return None if row is None else _from_row(row)


def require(connection: Connection, name: str) -> StoredWatchlist:
    if (found := find(connection, name)) is None:
        raise missing(name)
    return found


def missing(name: str) -> NotFoundError:
    return NotFoundError(f"There is no watchlist {quoted(name)}.")


def add(connection: Connection, **values: Any) -> int:
    return connection.execute(insert(watchlists).returning(watchlists.c.key), values).scalar_one()


def change(connection: Connection, key: int, **values: Any) -> None:
    connection.execute(update(watchlists).where(watchlists.c.key == key).values(values))


def remove(connection: Connection, key: int) -> None:
    connection.execute(delete(watchlists).where(watchlists.c.key == key))


def pass_over_all(connection: Connection, key: int, edition: int) -> None:
    """For a new list, to which every recording is old."""
    rows = select(literal(key), recordings.c.key, recordings.c.revision, literal(""), literal(edition))
    connection.execute(insert(watched).from_select(["watchlist", "recording", "revision", "passing", "predates"], rows))


def begin_edition(connection: Connection, key: int, edition: int) -> None:
    """The recordings that the list has met are old to what this edition adds."""
    met = watched.c.watchlist == key, watched.c.predates.is_(None)
    connection.execute(update(watched).where(*met).values(predates=edition))


def search_again(connection: Connection, key: int) -> None:
    connection.execute(update(watched).where(watched.c.watchlist == key).values(revision=UNSEARCHED))


def standings(
    connection: Connection,
    key: int,
    *,
    watched_by: int = FROM_THE_START,
    only_changed: bool = False,
    among: Iterable[int] | None = None,
) -> list[Standing]:
    """Of the recordings that are not old to that edition, in the order in which they were written."""
    own = recordings.c.key, recordings.c.id, recordings.c.revision
    chosen = (
        select(*own, watched.c.revision, watched.c.passing, watched.c.predates)
        .outerjoin(watched, and_(watched.c.recording == recordings.c.key, watched.c.watchlist == key))
        .where(or_(watched.c.predates.is_(None), watched.c.predates > watched_by))
        .order_by(recordings.c.revision, recordings.c.key)
    )
    if only_changed:
        chosen = chosen.where(watched.c.revision.is_distinct_from(recordings.c.revision))
    if among is not None:
        chosen = chosen.where(recordings.c.key.in_(list(among)))
    return [Standing(*row) for row in connection.execute(chosen)]


def write_standings(connection: Connection, key: int, new: Iterable[Standing]) -> None:
    rows: list[Mapping[str, Any]] = [
        {"watchlist": key, "recording": it.key, "revision": it.searched, "passing": it.passing, "predates": it.predates}
        for it in new
    ]
    if rows:
        its = watched.c.watchlist == bindparam("watchlist"), watched.c.recording == bindparam("recording")
        connection.execute(delete(watched).where(*its), rows)
        connection.execute(insert(watched), rows)


def _from_row(row: Any) -> StoredWatchlist:
    values = {name: row._mapping[name] for name in StoredWatchlist._fields}
    return StoredWatchlist(**values)._replace(entries=[WatchEntry(*it) for it in row.entries])
