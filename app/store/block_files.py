"""Where a database's block files are, and making one."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from saidwhen.app.store.database import Database
from saidwhen.indexer.model.network import Network

if TYPE_CHECKING:
    from saidwhen.search.blocks import Block


def block_path(database: Database, block: str) -> Path:
    return database.folder("blocks") / f"{block}.block"


def shelve(database: Database, name: str, networks: Sequence[tuple[str, Network]]) -> "Block":
    """Build a block, save it and map it. Where the disk is full or read-only, it serves from memory."""
    # Most runs of `saidwhen index` build no block, and need not wait for the search code to load.
    from saidwhen.search.blocks import to_block
    from saidwhen.search.blocks.files import open_block, save_block

    block, path = to_block(networks), block_path(database, name)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        save_block(block, path)
        return open_block(path) or block
    return block
