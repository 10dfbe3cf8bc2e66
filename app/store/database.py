"""Opening a database, and its transactions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, exc, select, update

from saidwhen.app.store import engines, schema
from saidwhen.app.store.home import Home
from saidwhen.app.store.migrating import is_current, migrate
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError


class Database:
    def __init__(self, location: str, create: bool = False, data: Path | None = None) -> None:
        """`location` is a file path or a SQLAlchemy URL, and `data` the folder for media and blocks."""
        url = engines.to_url(location)
        self.name = engines.public_name(url)
        self.file = Path(self.name).resolve() if url.get_backend_name() == "sqlite" else None
        if self.file:
            _find_or_make(self.file, self.name, create)
        self.read_only = bool(self.file and engines.is_read_only(self.file))
        self._engine = engines.sqlite_engine(self.file) if self.file else engines.postgres_engine(url)
        try:
            with self._explained():
                self._is_current = migrate(self._engine, self.name, create, must=False)
            self.home = Home(f"{self.file}.") if self.file and not data else self._home_within(data)
        except BaseException:
            self._engine.dispose()
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which never waits for a writer."""
        with self._explained(), self._engine.connect() as connection:
            if not self.file:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """All or nothing, and one writer at a time."""
        if self.read_only:
            raise StorageError(f"{self.name}: the file or its folder is read-only, so it can only be searched.")
        with self._explained():
            self._is_current = self._is_current or migrate(self._engine, self.name, create=False, must=True)
            with self._engine.execution_options(writing=True).begin() as connection:
                if not self.file:
                    connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{engines.BUSY_SECONDS}s'")
                connection.execute(update(schema.state).values(generation=schema.state.c.generation + 1))
                yield connection

    @contextmanager
    def read_to_write(self) -> Iterator[Connection]:
        """As `read`, for a writer, which needs the newest tables."""
        if not self._is_current:
            with self.write():
                pass
        with self.read() as connection:
            yield connection

    def is_current(self, connection: Connection) -> bool:
        """False for a database of an earlier release that could not be migrated, as when it is read-only."""
        return self._is_current or is_current(connection, self.name)

    def generation(self) -> int:
        with self.read() as connection:
            return generation(connection)

    def identity(self) -> str:
        with self.read() as connection:
            return str(connection.execute(select(schema.state.c.identity)).scalar_one())

    def forget_old_pages(self, seconds: float) -> bool:
        """Clear deleted rows from SQLite's WAL. False if it stayed in use for that long."""
        with self._explained():
            return not self.file or engines.empty_wal(self._engine, seconds)

    def close(self) -> None:
        """Leave all that was written in the SQLite file itself, even if another process has it open."""
        if self.file and self.file.exists() and not self.read_only:
            with suppress(exc.DBAPIError):  # as on a full disk. The WAL keeps it all.
                engines.copy_wal(self._engine)
        self._engine.dispose()

    def _home_within(self, data: Path | None) -> Home:
        from platformdirs import user_data_path

        with self.read() as connection:
            if self.file:
                name, address, serial = self.file.name, str(self.file), str(self.file.stat().st_ino)
            else:
                name, address, serial = engines.postgres_whereabouts(connection)
        folder = data.expanduser().resolve() if data else user_data_path("saidwhen")
        return Home.within(folder, f"{name}-{self.identity()}", address, serial)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exc.DataError as error:
            raise InputError(f"The database can't hold that value: {_cause(error)}") from error
        except exc.DBAPIError as error:
            raise StorageError(f"{self.name}: {_cause(error)}") from error
        except exc.TimeoutError as error:
            raise StorageError(f"{self.name}: all connections stayed busy. Try again.") from error


def generation(connection: Connection) -> int:
    return connection.execute(select(schema.state.c.generation)).scalar_one()


def _cause(error: exc.DBAPIError) -> str:
    """PostgreSQL's further lines may quote stored rows."""
    cause = str(error.orig).strip().partition("\n")[0]
    return f"{cause}. The disk may be full." if cause in engines.SIGNS_OF_A_FULL_DISK else cause


def _find_or_make(file: Path, name: str, create: bool) -> None:
    if file.is_dir():
        raise InputError(f"{name} is a folder, not a database file.")
    if not create and not file.exists():
        raise NotFoundError(f"There is no database at {name}. Make one with `saidwhen index`.")
    if not file.parent.is_dir():
        raise NotFoundError(f"{name}: its folder does not exist.")
    with suppress(OSError):  # SQLite gives its other files this one's mode, and words any failure
        os.close(os.open(file, os.O_CREAT | os.O_EXCL, 0o600))
