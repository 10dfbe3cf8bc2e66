"""The hits that a webhook has yet to accept, a message at a time. All servers on a database share its place."""

import time
from dataclasses import dataclass
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Connection

from saidwhen.app.archive.watchlists.recorded import WatchlistHit, to_hits
from saidwhen.app.store import watchlist_hits
from saidwhen.app.store.database import Database

HITS_IN_A_MESSAGE = 20
# For so long a message is left to the server that took it, which may have been killed.
LEASE_SECONDS = 60
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 5.0, 600.0


class Delivery(NamedTuple):
    id: str
    """The same in every attempt."""
    hits: list[WatchlistHit]


@dataclass(frozen=True)
class Outbox:
    _database: Database
    _page_url: str

    def take(self) -> Delivery | None:
        """The oldest that is not delivered, if it is time to try it."""
        with self._database.read() as connection:
            if not (self._database.is_current(connection) and _is_due(connection)):
                return None
        with self._database.write() as connection:
            if not _is_due(connection):
                return None
            progress = watchlist_hits.progress(connection)
            id, after = progress.message, progress.delivered
            # Its hits may all have left with their recordings.
            if not (id and (rows := watchlist_hits.read(connection, None, after, progress.message_end + 1))):
                id, rows = f"msg_{token_hex(16)}", watchlist_hits.read(connection, None, after, limit=HITS_IN_A_MESSAGE)
            until = time.time() + LEASE_SECONDS
            watchlist_hits.set_progress(connection, message=id, message_end=rows[-1].cursor, next_attempt=until)
        return Delivery(id, to_hits(self._database, rows, self._page_url))

    def accepted(self, delivery: Delivery) -> None:
        with self._database.write() as connection:
            if (progress := watchlist_hits.progress(connection)).message == delivery.id:
                end = progress.message_end
                watchlist_hits.set_progress(connection, delivered=end, message="", failures=0, next_attempt=0)

    def failed(self, delivery: Delivery) -> float:
        """Gives the seconds until the next attempt."""
        with self._database.write() as connection:
            progress = watchlist_hits.progress(connection)
            pause = min(FIRST_RETRY_SECONDS * 2.0 ** min(progress.failures, 30), LONGEST_RETRY_SECONDS)
            if progress.message == delivery.id:
                failures = progress.failures + 1
                watchlist_hits.set_progress(connection, failures=failures, next_attempt=time.time() + pause)
        return pause


def _is_due(connection: Connection) -> bool:
    progress = watchlist_hits.progress(connection)
    # A longer wait than any that is set means that a clock was put back.
    is_waiting = 0 < progress.next_attempt - time.time() <= LONGEST_RETRY_SECONDS
    return not is_waiting and bool(watchlist_hits.read(connection, None, progress.delivered, limit=1))
