"""Opening a database, and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, select, update
from sqlalchemy.exc import ArgumentError, DBAPIError

from app.store import schema
from app.store.migrating import migrate
from indexer.errors import InputError, NotFoundError, StorageError

BUSY_SECONDS = 60


class Database:
    def __init__(self, location: str, create: bool = False) -> None:
        """`location` is a file path or a SQLAlchemy URL. The schema is brought up to date."""
        self.location = location
        url = _to_url(location)
        self.file = Path(url.database or "").resolve() if url.get_backend_name() == "sqlite" else None
        self.name = url.database if self.file else url.render_as_string(hide_password=True)
        if self.file:
            _check_file(self.file, str(self.name), create)
        self._engine = _sqlite(url) if self.file else _server(url)
        with self._explained():
            migrate(self._engine, str(self.name), create)

    def folder(self, purpose: str) -> Path:
        """Where files that belong to this database are kept."""
        if self.file:
            return self.file.with_name(f"{self.file.name}.{purpose}")
        from platformdirs import user_cache_path

        return user_cache_path("saidwhen") / purpose / sha256(str(self.name).encode()).hexdigest()[:16]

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
        with self._explained(), self._engine.execution_options(writing=True).begin() as connection:
            connection.execute(update(schema.state).values(generation=schema.state.c.generation + 1))
            yield connection

    def close(self) -> None:
        """Drop the open connections. Later calls make new ones."""
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise StorageError(f"{self.name}: {str(error.orig).strip()}") from error


def generation(connection: Connection) -> int:
    return connection.execute(select(schema.state.c.generation)).scalar_one()


def _to_url(location: str) -> URL:
    try:
        url = make_url(location) if "://" in location else URL.create("sqlite", database=location)
        url.get_dialect()
    except (ArgumentError, ValueError) as error:
        raise InputError("The database is neither a file path nor a URL that SQLAlchemy knows.") from error
    if url.get_backend_name() != "sqlite":
        return url
    if url.database in (None, "", ":memory:"):
        raise InputError("The database needs a file, since several threads and processes share it.")
    return url.set(database=str(Path(url.database or "").expanduser()))


def _check_file(file: Path, name: str, create: bool) -> None:
    if file.is_dir():
        raise InputError(f"{name} is a folder, not a database file.")
    if not create and not file.exists():
        raise NotFoundError(f"There is no database at {name}. Make one with `saidwhen index`.")
    if not file.parent.is_dir():
        raise NotFoundError(f"{name}: its folder does not exist.")


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # The driver would begin no transaction before a SELECT or a CREATE.
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")

    return engine


def _server(url: URL) -> Engine:
    try:
        return create_engine(url, pool_pre_ping=True)
    except ImportError as error:
        raise InputError(f"The driver for {url.drivername} is not installed: {error}") from error
