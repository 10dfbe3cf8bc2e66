"""Watchlists in a backup. They keep their hits, their cursors and what they have searched."""

from typing import Any

from sqlalchemy import Connection

from saidwhen.app.archive.backup.format import SavedCursors, SavedWatchlist
from saidwhen.app.archive.watchlists.definition import WatchDefinition, check_watchlist_name
from saidwhen.app.store import recordings, watchlist_hits, watchlists
from saidwhen.app.store.watchlists import UNSEARCHED, Standing, StoredWatchlist, WatchEntry
from saidwhen.indexer.errors import InputError, quoted


def dump_watchlist(connection: Connection, stored: StoredWatchlist) -> dict[str, Any]:
    met = [it for it in watchlists.standings(connection, stored.key) if it.searched is not None]
    hits = watchlist_hits.read(connection, stored.key)
    return {name: getattr(stored, name) for name in ("name", "stamp", "filters", "edition", "printed", "read")} | {
        "entries": list(map(tuple, stored.entries)),
        "recordings": [(it.id, it.searched == it.revision, it.passing, it.predates) for it in met],
        "hits": [(it.cursor, it.recording, it.query, it.found, it.hit) for it in hits],
    }


def dump_cursors(connection: Connection) -> dict[str, int]:
    progress = watchlist_hits.progress(connection)
    return {"last": progress.last_cursor, "delivered": progress.delivered}


def restore_cursors(connection: Connection, saved: SavedCursors) -> None:
    if last := max(saved.last, watchlist_hits.progress(connection).last_cursor):
        watchlist_hits.set_progress(connection, last_cursor=last, delivered=min(saved.delivered, last), message="")


def restore_watchlist(connection: Connection, saved: SavedWatchlist, taken: set[int]) -> None:
    """After the recordings and the cursors. `taken` are the cursors of the hits so far, which this one's join."""
    check_watchlist_name(saved.name)
    if watchlists.find(connection, saved.name):
        raise InputError(f"the watchlist {quoted(saved.name)} comes twice.")
    definition = WatchDefinition.from_entries([WatchEntry(*it) for it in saved.entries], saved.filters)
    definition.check()
    versions, last = recordings.versions(connection), watchlist_hits.progress(connection).last_cursor
    if unknown := ({it[0] for it in saved.recordings} | {it[1] for it in saved.hits}) - versions.keys():
        raise LookupError(f"it names {quoted(min(unknown))}, which is not among the recordings")
    for cursor, *_ in saved.hits:
        if cursor in taken or cursor > last:
            raise ValueError(f"the cursor {cursor} comes twice, or is past the last")
        taken.add(cursor)
    values = saved.model_dump(mode="json", exclude={"recordings", "hits"}) | {"filters": definition.filters}
    key = watchlists.add(connection, **values)
    standings = {}
    for id, is_searched, passing, predates in saved.recordings:
        recording, revision = versions[id]
        standings[id] = Standing(recording, id, revision, revision if is_searched else UNSEARCHED, passing, predates)
    watchlists.write_standings(connection, key, standings.values())
    rows = [
        {"cursor": cursor, "watchlist": key, "recording": versions[id][0], "query": query, "found": found}
        | {"hit": hit.model_dump(mode="json")}
        for cursor, id, query, found, hit in saved.hits
    ]
    watchlist_hits.put(connection, rows)
