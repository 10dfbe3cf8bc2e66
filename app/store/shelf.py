"""The blocks that the database lists, opened from their files or rebuilt."""

import threading

import numpy as np
from sqlalchemy import Connection, Row, select

from saidwhen.app.store.block_files import block_path, shelve
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.lexicon import lexicon_version, read_lexicon
from saidwhen.app.store.recordings import read_networks
from saidwhen.app.store.schema import blocks, recordings
from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.files import open_block
from saidwhen.search.engine import Engine
from saidwhen.search.query import Lexicon


class Shelf:
    """Hands out an engine that holds every write committed so far, by any process."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._generation = -1
        self._scopes: dict[str, tuple[int, Scope]] = {}
        self._engine = Engine([])
        self._lexicon_version: object = None
        self.lexicon: Lexicon = {}
        """As it stood at the last call of `engine`."""

    def engine(self) -> Engine:
        with self._database.read() as connection:
            if generation(connection) == self._generation:
                return self._engine
        with self._lock, self._database.read() as connection:
            if (current := generation(connection)) != self._generation:
                rows = connection.execute(select(blocks).order_by(blocks.c.id)).all()
                self._scopes = {row.id: (row.recordings, self._scope(connection, row)) for row in rows}
                self._engine = Engine([scope for _, scope in self._scopes.values()])
                if (version := lexicon_version(connection)) != self._lexicon_version:
                    self.lexicon, self._lexicon_version = read_lexicon(connection), version
                self._generation = current
            return self._engine

    def _scope(self, connection: Connection, row: Row) -> Scope:
        count, known = self._scopes.get(row.id, (0, None))
        if known and count == row.recordings:
            return known
        block = known.block if known else open_block(block_path(self._database, row.id))
        if block and not row.removed and len({member.recording for member in block.members}) == row.recordings:
            return Scope.whole(block)
        live = set(connection.scalars(select(recordings.c.id).where(recordings.c.block == row.id)))
        if not block or not live <= {member.recording for member in block.members}:
            block = shelve(self._database, row.id, list(read_networks(connection, recordings.c.block == row.id)))
        return Scope(block, np.array([member.recording in live for member in block.members]))
