"""Watchlists' hits, in the order of their cursors, and how far the webhook has got among them."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from saidwhen.app.store.schema import recordings, watch_progress, watchlist_hits, watchlists

_cursor = watchlist_hits.c.cursor


class StoredHit(NamedTuple):
    cursor: int
    watchlist: str
    recording: str
    query: str
    found: float
    hit: dict[str, Any]


class WatchProgress(NamedTuple):
    last_cursor: int = 0
    """It outlasts its hit, so that no cursor is given twice."""
    delivered: int = 0
    message: str = ""
    """The id of the message that holds the hits after `delivered` up to `message_end`, until it is accepted."""
    message_end: int = 0
    failures: int = 0
    next_attempt: float = 0.0


def progress(connection: Connection) -> WatchProgress:
    row = connection.execute(select(*(watch_progress.c[name] for name in WatchProgress._fields))).first()
    return WatchProgress(*row or ())


def set_progress(connection: Connection, **changes: Any) -> None:
    new = progress(connection)._replace(**changes)
    connection.execute(delete(watch_progress))
    connection.execute(insert(watch_progress).values(new._asdict()))


def append(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    """Writers take turns, so a reader never sees a cursor before all the lower ones."""
    if rows:
        last = progress(connection).last_cursor
        put(connection, [row | {"cursor": cursor} for cursor, row in enumerate(rows, last + 1)])
        set_progress(connection, last_cursor=last + len(rows))


def put(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    """With the cursors that they have."""
    if rows:
        connection.execute(insert(watchlist_hits), rows)


def read(
    connection: Connection,
    watchlist: int | None,
    after: int = 0,
    before: int | None = None,
    limit: int | None = None,
    reverse: bool = False,
    among: Collection[int] | None = None,
) -> list[StoredHit]:
    """One list's, or all lists'. `among` are recordings' keys."""
    own = (watchlist_hits.c[name] for name in ("query", "found", "hit"))
    chosen = select(_cursor, watchlists.c.name, recordings.c.id, *own).join_from(watchlist_hits, watchlists)
    chosen = chosen.join_from(watchlist_hits, recordings).where(_cursor > after)
    if watchlist is not None:
        chosen = chosen.where(watchlist_hits.c.watchlist == watchlist)
    if before is not None:
        chosen = chosen.where(_cursor < before)
    if among is not None:
        chosen = chosen.where(watchlist_hits.c.recording.in_(among))
    ordered = chosen.order_by(_cursor.desc() if reverse else _cursor).limit(limit)
    return [StoredHit(*row) for row in connection.execute(ordered)]


def count(connection: Connection, watchlist: int, after: int = 0) -> int:
    its = watchlist_hits.c.watchlist == watchlist, _cursor > after
    return connection.execute(select(func.count()).where(*its)).scalar_one()
