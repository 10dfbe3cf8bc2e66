"""Opening a database, and its transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from saidwhen.app.store.home import Home
from saidwhen.app.store.plain import AnyConnection, all_rows, execute, one_value
from saidwhen.app.store.revisions import REVISIONS, revision_of
from saidwhen.app.store.sqlite import BUSY_SECONDS, SqliteFile, file_name
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError

# A SQLite file is made, filled and searched without SQLAlchemy, so what needs it comes when it is first used.
if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

# The second is how a write fails on the connection that a full disk leaves us with.
SIGNS_OF_A_FULL_DISK = ("disk I/O error", "attempt to write a readonly database")


class Database:
    def __init__(self, location: str, create: bool = False, data: Path | None = None) -> None:
        """`location` is a file path or a SQLAlchemy URL, and `data` the folder for media and blocks."""
        self._made: Engine | None = None
        self._making = threading.Lock()
        if "://" in location:
            from saidwhen.app.store import engines

            self.name = engines.public_name(url := engines.to_url(location))
            self._made = None if url.get_backend_name() == "sqlite" else engines.postgres_engine(url)
        else:
            self.name = file_name(location)
        self.file = None if self._made else Path(self.name).resolve()
        if self.file:
            _find_or_make(self.file, self.name, create)
        self._sqlite = SqliteFile(self.file) if self.file else None
        self.read_only = bool(self._sqlite and self._sqlite.read_only)
        try:
            with self.read_plainly() as connection:
                revision = revision_of(connection, self.name)
            if self._sqlite and create and revision is None:
                revision = self._create(self._sqlite)
            self._is_current = revision == REVISIONS[-1]
            self._migrate(create, must=False)
            self.home = Home(f"{self.file}.") if self.file and not data else self._home_within(data)
        except BaseException:
            self._disconnect()
            raise

    @contextmanager
    def read(self) -> Iterator["Connection"]:
        """One consistent view, which never waits for a writer."""
        with self._explained(), self._engine.connect() as connection:
            if not self.file:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def read_plainly(self) -> Iterator[AnyConnection]:
        """As `read`, for `plain` SQL alone."""
        if self._sqlite:
            with self._explained(), self._sqlite.lent() as own:
                own.execute("BEGIN")
                yield own
        else:
            with self.read() as connection:
                yield connection

    @contextmanager
    def write(self) -> Iterator["Connection"]:
        """All or nothing, and one writer at a time."""
        if self.read_only:
            raise StorageError(f"{self.name}: the file or its folder is read-only, so it can only be searched.")
        self._migrate(create=False, must=True)
        with self._explained(), self._engine.execution_options(writing=True).begin() as connection:
            if not self.file:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s'")
            _raise_generation(connection)
            yield connection

    @contextmanager
    def write_plainly(self) -> Iterator[AnyConnection]:
        """As `write`, for `plain` SQL alone."""
        if self._sqlite and self._is_current and not self.read_only:
            with self._explained(), self._sqlite.writing() as own:
                _raise_generation(own)
                yield own
        else:
            with self.write() as connection:
                yield connection

    @contextmanager
    def read_to_write(self) -> Iterator[AnyConnection]:
        """As `read_plainly`, for a writer, which needs the newest tables."""
        if not self._is_current:
            with self.write():
                pass
        with self.read_plainly() as connection:
            yield connection

    def is_current(self, connection: AnyConnection) -> bool:
        """False for a database of an earlier release that could not be migrated, as when it is read-only."""
        return self._is_current or revision_of(connection, self.name) == REVISIONS[-1]

    def generation(self) -> int:
        with self.read_plainly() as connection:
            return generation(connection)

    def identity(self) -> str:
        with self.read_plainly() as connection:
            return str(one_value(connection, "SELECT identity FROM state"))

    def bytes_on_server(self) -> int:
        """Of our tables in PostgreSQL, with their indexes."""
        from saidwhen.app.store.schema import metadata

        with self.read_plainly() as connection:
            size = "SELECT pg_total_relation_size(to_regclass(:name))"
            return sum(all_rows(connection, size, name=name)[0][0] or 0 for name in metadata.tables)

    def forget_old_pages(self, seconds: float) -> bool:
        """Clear deleted rows from SQLite's WAL. False if it stayed in use for that long."""
        with self._explained():
            return not self._sqlite or self._sqlite.empty_wal(seconds)

    def close(self) -> None:
        """Leave all that was written in the SQLite file itself, even if another process has it open."""
        if self._sqlite:
            self._sqlite.copy_wal()
        self._disconnect()

    @property
    def _engine(self) -> "Engine":
        with self._making:
            if not self._made:
                from saidwhen.app.store.engines import sqlite_engine

                assert self._sqlite
                self._made = sqlite_engine(self._sqlite)
            return self._made

    def _create(self, file: SqliteFile) -> str | None:
        """Gives its revision. Of several processes that start at once, one makes it, and the others find it made."""
        from saidwhen.app.store.creating import create_tables

        with self._explained():
            file.use_wal()
            with file.writing() as connection:
                if revision_of(connection, self.name) is None:
                    create_tables(connection)
                return revision_of(connection, self.name)

    def _migrate(self, create: bool, must: bool) -> None:
        if not self._is_current:
            from saidwhen.app.store.migrating import migrate

            with self._explained():
                self._is_current = migrate(self._engine, self._sqlite, self.name, create, must)

    def _disconnect(self) -> None:
        if self._sqlite:
            self._sqlite.close()
        if self._made:
            self._made.dispose()

    def _home_within(self, data: Path | None) -> Home:
        from platformdirs import user_data_path

        if self.file:
            name, address, serial = self.file.name, str(self.file), str(self.file.stat().st_ino)
        else:
            from saidwhen.app.store.engines import postgres_whereabouts

            with self.read() as connection:
                name, address, serial = postgres_whereabouts(connection)
        folder = data.expanduser().resolve() if data else user_data_path("saidwhen")
        return Home.within(folder, f"{name}-{self.identity()}", address, serial)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"{self.name}: {_cause(error)}") from error
        except Exception as error:
            if self._made:
                from sqlalchemy import exc

                if isinstance(error, exc.DataError):
                    raise InputError(f"The database can't hold that value: {_cause(error.orig)}") from error
                if isinstance(error, exc.DBAPIError):
                    raise StorageError(f"{self.name}: {_cause(error.orig)}") from error
                if isinstance(error, exc.TimeoutError):
                    raise StorageError(f"{self.name}: all connections stayed busy. Try again.") from error
            raise


def generation(connection: AnyConnection) -> int:
    return int(one_value(connection, "SELECT generation FROM state"))


def _raise_generation(connection: AnyConnection) -> None:
    execute(connection, "UPDATE state SET generation = generation + 1")


def _cause(error: object) -> str:
    """PostgreSQL's further lines may quote stored rows."""
    cause = str(error).strip().partition("\n")[0]
    return f"{cause}. The disk may be full." if cause in SIGNS_OF_A_FULL_DISK else cause


def _find_or_make(file: Path, name: str, create: bool) -> None:
    if file.is_dir():
        raise InputError(f"{name} is a folder, not a database file.")
    if not create and not file.exists():
        raise NotFoundError(f"There is no database at {name}. Make one with `saidwhen index`.")
    if not file.parent.is_dir():
        raise NotFoundError(f"{name}: its folder does not exist.")
    with suppress(OSError):  # SQLite gives its other files this one's mode, and words any failure
        os.close(os.open(file, os.O_CREAT | os.O_EXCL, 0o600))
