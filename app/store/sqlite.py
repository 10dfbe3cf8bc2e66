"""Connecting to a SQLite file, with the driver alone."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from saidwhen.indexer.errors import InputError

BUSY_SECONDS = 60
RETRY_SECONDS = 0.05
IDLE_CONNECTIONS = 20
NO_ROOM = ("SQLITE_IOERR", "SQLITE_FULL", "SQLITE_CANTOPEN")


def file_name(path: str | None) -> str:
    if not path or path == ":memory:":
        raise InputError("The database needs a file, since several threads and processes share it.")
    return str(Path(path).expanduser())


class Immutable(sqlite3.Connection):
    """Needs no WAL files. It never looks for changes, so it serves one transaction."""


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self._path, self._wal = path, Path(f"{path}-wal")
        self.read_only = path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))
        self._idle: list[sqlite3.Connection] = []

    def connect(self) -> sqlite3.Connection:
        """A read-only folder or a full disk takes no WAL files. While they would hold nothing, none is needed."""
        wal = self._wal
        if not self.read_only or wal.exists():
            try:
                return self._connect("ro" if self.read_only else "rwc")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith(NO_ROOM) or (wal.exists() and wal.stat().st_size):
                    raise
        return self._connect("ro&immutable=1", Immutable)

    @contextmanager
    def lent(self) -> Iterator[sqlite3.Connection]:
        """A connection that no other thread has. Any transaction on it is rolled back afterwards."""
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self.connect()
        try:
            yield connection
            connection.rollback()
        except BaseException:
            connection.close()
            raise
        if isinstance(connection, Immutable) or len(self._idle) >= IDLE_CONNECTIONS:
            connection.close()
        else:
            self._idle.append(connection)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, with the write lock taken at once."""
        with self.lent() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def copy_wal(self) -> None:
        """Bring the database's own file up to date, as far as that needs no waiting."""
        if self._path.exists() and not self.read_only:
            with suppress(sqlite3.Error), self.lent() as connection:  # as on a full disk. The WAL keeps it all.
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)").close()

    def use_wal(self) -> None:
        """Let readers go on while another process writes. SQLite refuses this without waiting if it is busy."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                with self.lent() as connection:
                    connection.execute("PRAGMA journal_mode = WAL").close()
                    return
            except sqlite3.OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(RETRY_SECONDS)

    def empty_wal(self, seconds: float) -> bool:
        """Drop the old pages that the WAL keeps. False if readers or writers held on to it for that long."""
        deadline = time.monotonic() + seconds
        with self.lent() as connection:
            # Writers wait while a checkpoint waits, so it tries often and briefly.
            connection.execute("PRAGMA busy_timeout = 200").close()
            while is_busy := connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
                if time.monotonic() > deadline:
                    break
                time.sleep(RETRY_SECONDS)
            connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}").close()
        return not is_busy

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connect(self, mode: str, factory: type[sqlite3.Connection] = sqlite3.Connection) -> sqlite3.Connection:
        # Left to itself, the driver would begin no transaction before a SELECT or a CREATE.
        options: dict[str, Any] = {"isolation_level": None, "check_same_thread": False, "uri": True}
        connection = sqlite3.connect(f"{self._path.as_uri()}?mode={mode}", BUSY_SECONDS, factory=factory, **options)
        try:
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA schema_version")
        except sqlite3.Error:
            connection.close()
            raise
        return connection
