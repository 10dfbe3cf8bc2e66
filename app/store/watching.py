"""What indexing needs of the watchlists."""

from saidwhen.app.store.plain import AnyConnection, delete, one_value


def count_watchlists(connection: AnyConnection) -> int:
    return int(one_value(connection, "SELECT count(*) FROM watchlists"))


def forget_recording(connection: AnyConnection, recording: int) -> None:
    """It holds other speech now, which is new to every list."""
    for table in "watched", "watchlist_hits":
        delete(connection, table, recording=recording)
