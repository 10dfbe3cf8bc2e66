"""Which block each recording is in, and the blocks' files."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

from saidwhen.app.store.database import Database
from saidwhen.app.store.home import make_private
from saidwhen.app.store.plain import AnyConnection, all_rows, delete, execute, insert, select, update
from saidwhen.indexer.errors import StorageError, quoted
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.packing import PackedNetwork, unpack_network

if TYPE_CHECKING:
    from saidwhen.search.blocks import Block

# About 270 hours. Each block adds a little to every search, but larger ones take longer to rebuild after a deletion.
FULL_BINS, FULL_RECORDINGS = 10_000_000, 10_000

Packed = list[tuple[str, PackedNetwork]]
"""Networks, each with its recording's id."""


class BlockRow(NamedTuple):
    id: str
    language: str
    bins: int
    recordings: int
    removed: int


class Filling:
    """The new blocks of one transaction. Its recordings share them, so that a large write does not make many."""

    def __init__(self) -> None:
        self._open: dict[str, str] = {}

    def add(self, connection: AnyConnection, language: str, bins: int) -> str:
        grown = (
            "UPDATE blocks SET bins = bins + :bins, recordings = recordings + 1"
            f" WHERE id = :id AND bins + :bins <= {FULL_BINS} AND recordings < {FULL_RECORDINGS}"
        )
        name = self._open.get(language)
        if not (name and execute(connection, grown, id=name, bins=bins).rowcount):
            name = self._open[language] = uuid4().hex
            insert(connection, "blocks", [BlockRow(name, language, bins, recordings=1, removed=0)._asdict()])
        return name


def leave(connection: AnyConnection, block: str, bins: int) -> None:
    fewer = "recordings = recordings - 1, removed = removed + 1, bins = bins - :bins"
    execute(connection, f"UPDATE blocks SET {fewer} WHERE id = :id", id=block, bins=bins)
    delete(connection, "blocks", id=block, recordings=0)


def listed(connection: AnyConnection) -> list[BlockRow]:
    return [BlockRow(**row) for row in select(connection, "blocks", "id")]


def members(connection: AnyConnection, block: str) -> set[str]:
    return {id for (id,) in all_rows(connection, "SELECT id FROM recordings WHERE block = :block", block=block)}


def read_packed(connection: AnyConnection, names: Sequence[str]) -> Packed:
    chosen = (
        "SELECT r.id, n.arcs, n.times, n.words FROM recordings r JOIN networks n ON n.recording = r.key"
        " WHERE r.block IN :names ORDER BY r.key, n.channel"
    )
    return [(id, PackedNetwork(*packed)) for id, *packed in all_rows(connection, chosen, names=list(names))]


def replace(connection: AnyConnection, old: Sequence[str], new: str, held: int) -> None:
    """`held` counts the recordings in the new block's file. Those that left since are masked, as in any block."""
    gone = set(old)
    if rows := [row for row in listed(connection) if row.id in gone]:
        count, bins = sum(row.recordings for row in rows), sum(row.bins for row in rows)
        insert(connection, "blocks", [BlockRow(new, rows[0].language, bins, count, held - count)._asdict()])
        update(connection, "recordings", {"block": new}, block=list(old))
        delete(connection, "blocks", id=list(old))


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
