"""Keeping blocks few and large, and clearing away the files of those that are gone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from uuid import uuid4

from filelock import FileLock
from sqlalchemy import Connection, Row, delete, insert, select, update

from saidwhen.app.store.block_files import block_path, shelve
from saidwhen.app.store.database import Database
from saidwhen.app.store.recordings import read_networks
from saidwhen.app.store.schema import blocks, recordings

# About 130 hours. Larger blocks scan no faster, and take longer to rebuild after a deletion.
FULL_BINS = 5_000_000
SMALL_BINS = 100_000
LEAST_MERGED, MOST_MERGED = 4, 10_000


def tidy(database: Database, on_progress: Callable[[int, int], object] = lambda done, total: None) -> None:
    """Merge small blocks, and rewrite those that lost recordings.

    Searches go on meanwhile: a new block's file is written before the database points to it.
    """
    folder = database.folder("blocks")
    with suppress(OSError):  # without the folder, blocks are built in memory when they are needed
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            with database.read() as connection:
                groups = _plan(connection.execute(select(blocks)).all())
            for done, group in enumerate(groups):
                on_progress(done, len(groups))
                _merge(database, group)
            _sweep(database)


def _plan(rows: Sequence[Row]) -> list[list[str]]:
    """Blocks merge with others of about their size, so a recording is rewritten a few times as the archive grows."""
    groups: list[list[Row]] = []
    total = 0
    for row in sorted(rows, key=lambda row: (row.language, row.bins)):
        fits = row.bins <= min(FULL_BINS - total, max(2 * total, SMALL_BINS))
        if not (fits and groups and groups[-1][0].language == row.language and len(groups[-1]) < MOST_MERGED):
            groups.append([])
            total = 0
        groups[-1].append(row)
        total += row.bins
    merged = [[row.id for row in group] for group in groups if len(group) >= LEAST_MERGED]
    return merged + [[row.id] for group in groups if len(group) < LEAST_MERGED for row in group if row.removed]


def _merge(database: Database, old: Sequence[str]) -> None:
    inside = recordings.c.block.in_(old)
    with database.read() as connection:
        rows = _rows(connection, old)
        networks = list(read_networks(connection, inside))
    if not rows:
        return
    name = uuid4().hex
    block = shelve(database, name, networks)
    with database.write() as connection:
        # Recordings that left in the meantime are masked, as in any other block.
        now = _rows(connection, old)
        if not now:
            return
        count = sum(row.recordings for row in now)
        size = {"bins": sum(row.bins for row in now), "removed": sum(row.recordings for row in rows) - count}
        connection.execute(insert(blocks).values(id=name, language=block.language, recordings=count, **size))
        connection.execute(update(recordings).where(inside).values(block=name))
        connection.execute(delete(blocks).where(blocks.c.id.in_(old)))


def _rows(connection: Connection, names: Sequence[str]) -> Sequence[Row]:
    return connection.execute(select(blocks).where(blocks.c.id.in_(names))).all()


def _sweep(database: Database) -> None:
    # Listed before the database is read, so that the file of a block made in between is not taken for a leftover.
    folder = database.folder("blocks")
    files = {*folder.glob("*.block"), *folder.glob("*.partial")}
    with database.read() as connection:
        live = {block_path(database, name) for name in connection.scalars(select(blocks.c.id))}
    for path in files - live:
        with suppress(OSError):
            path.unlink()
