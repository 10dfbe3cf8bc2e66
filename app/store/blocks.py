"""Which block each recording is in, and the blocks' files."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from sqlalchemy import Connection, Row, delete, insert, select, update

from saidwhen.app.store.database import Database
from saidwhen.app.store.home import make_private
from saidwhen.app.store.schema import blocks, networks, recordings
from saidwhen.indexer.errors import StorageError, quoted
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.packing import PackedNetwork, unpack_network

if TYPE_CHECKING:
    from saidwhen.search.blocks import Block

# About 130 hours. Larger blocks scan no faster, and take longer to rebuild after a deletion.
FULL_BINS, FULL_RECORDINGS = 5_000_000, 10_000

Packed = list[tuple[str, PackedNetwork]]
"""Networks, each with its recording's id."""


class Filling:
    """The new blocks of one transaction. Its recordings share them, so that a large write does not make many."""

    def __init__(self) -> None:
        self._open: dict[str, str] = {}

    def add(self, connection: Connection, language: str, bins: int) -> str:
        has_room = blocks.c.bins + bins <= FULL_BINS, blocks.c.recordings < FULL_RECORDINGS
        grown = update(blocks).values(bins=blocks.c.bins + bins, recordings=blocks.c.recordings + 1)
        name = self._open.get(language)
        if not (name and connection.execute(grown.where(blocks.c.id == name, *has_room)).rowcount):
            name = self._open[language] = uuid4().hex
            connection.execute(
                insert(blocks), {"id": name, "language": language, "bins": bins, "recordings": 1, "removed": 0}
            )
        return name


def leave(connection: Connection, block: str, bins: int) -> None:
    its = blocks.c.id == block
    fewer = {"recordings": blocks.c.recordings - 1, "removed": blocks.c.removed + 1, "bins": blocks.c.bins - bins}
    connection.execute(update(blocks).where(its).values(fewer))
    connection.execute(delete(blocks).where(its, blocks.c.recordings == 0))


def listed(connection: Connection, among: Sequence[str] = ()) -> Sequence[Row]:
    return connection.execute(select(blocks).where(*[blocks.c.id.in_(among)] * bool(among)).order_by(blocks.c.id)).all()


def members(connection: Connection, block: str) -> set[str]:
    return set(connection.scalars(select(recordings.c.id).where(recordings.c.block == block)))


def read_packed(connection: Connection, names: Sequence[str]) -> Packed:
    parts = select(recordings.c.id, networks.c.arcs, networks.c.times, networks.c.words).join(networks)
    chosen = parts.where(recordings.c.block.in_(names)).order_by(recordings.c.key, networks.c.channel)
    return [(recording, PackedNetwork(*packed)) for recording, *packed in connection.execute(chosen)]


def replace(connection: Connection, old: Sequence[str], new: str, held: int) -> None:
    """`held` counts the recordings in the new block's file. Those that left since are masked, as in any block."""
    if rows := listed(connection, old):
        count, bins = sum(row.recordings for row in rows), sum(row.bins for row in rows)
        sizes = {"recordings": count, "bins": bins, "removed": held - count}
        connection.execute(insert(blocks).values(id=new, language=rows[0].language, **sizes))
        connection.execute(update(recordings).where(recordings.c.block.in_(old)).values(block=new))
        connection.execute(delete(blocks).where(blocks.c.id.in_(old)))


def path_of(database: Database, block: str) -> Path:
    return database.home.folder("blocks") / f"{block}.block"


def build(path: Path, packed: Packed) -> list["Block"]:
    """Lay networks out as a block for each language, and save them, unless the disk is full or read-only."""
    # Most runs of `saidwhen index` build no block, and need not wait for the search code to load.
    from saidwhen.search.blocks import save_blocks, to_blocks

    built = to_blocks([(recording, _unpacked(recording, network)) for recording, network in packed])
    with suppress(OSError):
        make_private(path.parent)
        save_blocks(built, path)
    return built


def _unpacked(recording: str, network: PackedNetwork) -> Network:
    try:
        return unpack_network(network)
    except Exception as error:
        raise StorageError(
            f"What is stored for {quoted(recording)} is damaged. Delete it, and index it again."
        ) from error
