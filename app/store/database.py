"""Opening a database, and its transactions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, exc, select, update

from saidwhen.app.settings import load_settings
from saidwhen.app.store import engines, schema
from saidwhen.app.store.migrating import migrate
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError


class Database:
    def __init__(self, location: str, create: bool = False, data: Path | None = None) -> None:
        """`location` is a file path or a SQLAlchemy URL. The schema is brought up to date.

        `data` is the folder for media and blocks, by default that of the settings.
        """
        url = engines.to_url(location)
        self.name = engines.public_name(url)
        self.file = Path(self.name).resolve() if url.get_backend_name() == "sqlite" else None
        self.location = str(self.file or location)
        data = data or load_settings().data
        self.data = data and data.expanduser().resolve()
        if self.file:
            _check_file(self.file, self.name, create)
        self.read_only = bool(self.file and engines.is_read_only(self.file))
        self._engine = engines.sqlite_engine(self.file) if self.file else engines.postgres_engine(url)
        try:
            with self._explained():
                migrate(self._engine, self.name, create)
            self._prefix = f"{self.file}." if self.file and not self.data else f"{self._home()}/"
        except BaseException:
            self.close()
            raise

    def folder(self, purpose: str) -> Path:
        """Where files that belong to this database are kept."""
        return Path(self._prefix + purpose)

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
        with self._explained(), self._engine.execution_options(writing=True).begin() as connection:
            if not self.file:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{engines.BUSY_SECONDS}s'")
            connection.execute(update(schema.state).values(generation=schema.state.c.generation + 1))
            yield connection

    def forget_old_pages(self, seconds: float) -> bool:
        """Clear deleted rows from SQLite's WAL. False if it stayed in use for that long."""
        with self._explained():
            return not self.file or engines.empty_wal(self._engine, seconds)

    def close(self) -> None:
        """Drop the open connections. Later calls make new ones."""
        self._engine.dispose()

    def finish(self) -> None:
        """Close, and leave all that was written in the SQLite file itself, even if another process has it open."""
        if self.file and self.file.exists() and not self.read_only:
            with suppress(exc.DBAPIError):  # as on a full disk. The WAL keeps it all.
                engines.copy_wal(self._engine)
        self.close()

    def _home(self) -> Path:
        """Named so that no other database, not even a copy of this one, takes its files for leftovers."""
        from platformdirs import user_data_path

        with self.read() as connection:
            identity = connection.execute(select(schema.state.c.identity)).scalar_one()
            name = self.file.name if self.file else connection.exec_driver_sql("SELECT current_database()").scalar_one()
        return (self.data or user_data_path("saidwhen")) / re.sub(r"[^\w.-]", "_", f"{name}-{identity}")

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
    return str(error.orig).strip().partition("\n")[0]


def _check_file(file: Path, name: str, create: bool) -> None:
    if file.is_dir():
        raise InputError(f"{name} is a folder, not a database file.")
    if not create and not file.exists():
        raise NotFoundError(f"There is no database at {name}. Make one with `saidwhen index`.")
    if not file.parent.is_dir():
        raise NotFoundError(f"{name}: its folder does not exist.")
