"""What a search reads: the database's blocks, opened from their files or rebuilt, the lexicon and the marks."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saidwhen.app.store import blocks, lexicon, marks
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.plain import AnyConnection
from saidwhen.app.store.stored_metadata import StoredMetadata
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.search.blocks import Block, Scope
from saidwhen.search.blocks.files import open_blocks
from saidwhen.search.engine import Engine
from saidwhen.search.marks import NO_MARKS, Marks, by_term
from saidwhen.search.metadata import Catalog
from saidwhen.search.query import Expression, Lexicon, Query
from saidwhen.search.ranking import Ranker

Stamp = tuple[int, int, int] | None
"""Differs after any change to a file. None if it is missing."""


class _Opened(NamedTuple):
    scopes: list[Scope]
    recordings: int
    path: Path
    stamp: Stamp

    def is_intact(self) -> bool:
        """A mapped file that was written to gives wrong hits, or SIGBUS. One that was only removed stays readable."""
        return _stamp(self.path) in (self.stamp, None)


@dataclass(frozen=True)
class Snapshot:
    """The archive as it stood at one moment."""

    generation: int
    engine: Engine
    catalog: Catalog
    lexicon: Lexicon
    blocks: dict[str, _Opened]
    marks: Marks
    marks_version: object

    def pronounce(self, term: str) -> Query:
        return Query.from_text(term, self.engine.languages or [Recipe.language], self.lexicon)

    def parse(self, query: str) -> Expression:
        return Expression.from_text(query, self.pronounce)

    def is_intact(self) -> bool:
        return all(block.is_intact() for block in self.blocks.values())


class Snapshots:
    def __init__(
        self, database: Database, ranker: Ranker | None, follow: Callable[[list[Block]], object] | None = None
    ) -> None:
        """`follow` is given each new snapshot's blocks, in the snapshots' order."""
        self._database, self._ranker, self._follow = database, ranker, follow
        self._lock = threading.Lock()
        self._latest = Snapshot(-1, engine := Engine([], ranker), Catalog(engine.blocks), {}, {}, NO_MARKS, None)

    def current(self) -> Snapshot:
        """With every write committed so far, by any process."""
        if (latest := self._latest).generation == self._database.generation() and latest.is_intact():
            return latest
        with self._lock, self._database.read_plainly() as connection:
            if self._latest.generation != generation(connection) or not self._latest.is_intact():
                self._latest = self._following(self._latest, connection)
                if self._follow:
                    self._follow([scope.block for scope in self._latest.engine.scopes])
            return self._latest

    def _following(self, last: Snapshot, connection: AnyConnection) -> Snapshot:
        opened = {row.id: self._open(connection, row, last.blocks.get(row.id)) for row in blocks.listed(connection)}
        known: Lexicon = lexicon.StoredLexicon(self._database) if lexicon.has_entries(connection) else {}
        is_same = len(opened) == len(last.blocks) and all(it is last.blocks.get(id) for id, it in opened.items())
        engine = last.engine if is_same else Engine([own for it in opened.values() for own in it.scopes], self._ranker)
        catalog = Catalog(engine.blocks, StoredMetadata(self._database))
        marked, marks_version = last.marks, self._database.is_current(connection) and marks.version(connection)
        if marks_version and marks_version != last.marks_version:
            marked = by_term(mark for _, mark in marks.read(connection))
        return Snapshot(generation(connection), engine, catalog, known, opened, marked, marks_version)

    def _open(self, connection: AnyConnection, row: blocks.BlockRow, known: _Opened | None) -> _Opened:
        path = blocks.path_of(self._database, row.id)
        if known and known.is_intact():
            if known.recordings == row.recordings:
                return known
            stamp, found = known.stamp, [it.block for it in known.scopes]
        else:
            stamp, found = _stamp(path), open_blocks(path, verify=known is not None)
        held = _recordings_in(found)
        live = held if len(held) == row.recordings and not row.removed else blocks.members(connection, row.id)
        if not live <= held:
            built = blocks.build(path, blocks.read_packed(connection, [row.id]))
            stamp, found = _stamp(path), open_blocks(path, verify=True)
            if not live <= _recordings_in(found):
                found = built
        scopes = [Scope(block, np.array([member.recording in live for member in block.members])) for block in found]
        return _Opened(scopes, row.recordings, path, stamp)


def _recordings_in(found: Sequence[Block]) -> set[str]:
    return {member.recording for block in found for member in block.members}


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
