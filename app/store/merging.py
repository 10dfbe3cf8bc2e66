"""Keeping blocks few and large, and clearing away the files of those that are gone."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import groupby
from pathlib import Path
from uuid import uuid4

from saidwhen.app.jobs.executor import Executor
from saidwhen.app.store import blocks
from saidwhen.app.store.blocks import FULL_BINS, FULL_RECORDINGS, BlockRow
from saidwhen.app.store.database import Database
from saidwhen.app.store.home import make_private
from saidwhen.indexer.files.writing import PARTIAL

SMALL_BINS = 100_000
LEAST_MERGED = 4
# While writes go on, this many blocks of one order of size become one of the next.
CROWD = 16

Plan = Callable[[Sequence[BlockRow]], list[list[BlockRow]]]
"""The groups of blocks that are each to become one."""


def at_rest(rows: Sequence[BlockRow]) -> list[list[BlockRow]]:
    """As few blocks as is worth the work, and none that still holds a recording that left."""
    groups = list(_alike(rows))
    merged = [group for group in groups if len(group) >= LEAST_MERGED]
    return merged + [[row] for group in groups if len(group) < LEAST_MERGED for row in group if row.removed]


def amid_writes(rows: Sequence[BlockRow]) -> list[list[BlockRow]]:
    """Only what bounds the number of blocks, so that a long load rewrites each recording three or four times."""

    def tier(row: BlockRow) -> tuple[str, int]:
        return row.language, int(math.log(max(row.bins, 1), CROWD))

    tiers = [list(own) for _, own in groupby(sorted(rows, key=tier), tier)]
    return [group for own in tiers if len(own) >= CROWD for group in _alike(own) if len(group) >= LEAST_MERGED]


def merge(database: Database, executor: Executor, plan: Plan) -> None:
    """Searches go on meanwhile: a new block's file is written before the database points to it."""

    def planned() -> list[list[BlockRow]]:
        with database.read_plainly() as connection:
            return plan(blocks.listed(connection))

    if not planned() and (plan is amid_writes or not _leftovers(database)):
        return
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):  # without the folder, blocks are built in memory when they are needed
            stack.enter_context(FileLock(make_private(database.home.folder("blocks")) / "lock", mode=0o600))
        stack.callback(_sweep, database)
        if groups := planned():
            with executor.jobs.run("merge") as job:
                for group in job.tracked(groups):
                    _merge(database, executor, [row.id for row in group])


def _alike(rows: Sequence[BlockRow]) -> Iterator[list[BlockRow]]:
    """Blocks go with others of about their size, so a recording is rewritten a few times as the archive grows."""
    group: list[BlockRow] = []
    bins = count = 0
    for row in sorted(rows, key=lambda row: (row.language, row.bins)):
        fits = (
            row.bins <= min(FULL_BINS - bins, max(2 * bins, SMALL_BINS)) and count + row.recordings <= FULL_RECORDINGS
        )
        if group and not (fits and row.language == group[0].language):
            yield group
            group, bins, count = [], 0, 0
        group.append(row)
        bins, count = bins + row.bins, count + row.recordings
    yield group


def _merge(database: Database, executor: Executor, old: Sequence[str]) -> None:
    with database.read_plainly() as connection:
        packed = blocks.read_packed(connection, old)
    if packed:
        executor.run_here(_save, blocks.path_of(database, new := uuid4().hex), packed)
        with database.write_plainly() as connection:
            blocks.replace(connection, old, new, len({recording for recording, _ in packed}))


def _save(path: Path, packed: blocks.Packed) -> None:
    """So that a worker does not send the block back."""
    blocks.build(path, packed)


def _sweep(database: Database) -> None:
    for path in _leftovers(database):
        with suppress(OSError):
            path.unlink()


def _leftovers(database: Database) -> set[Path]:
    # Listed before the database is read, so that the file of a block made in between is not taken for a leftover.
    folder = database.home.folder("blocks")
    files = {*folder.glob("*.block"), *folder.glob(f"*{PARTIAL}")}
    with database.read_plainly() as connection:
        live = {blocks.path_of(database, row.id) for row in blocks.listed(connection)}
    return files - live
