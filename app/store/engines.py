"""Connecting to SQLite and to PostgreSQL.

Two execution options choose the transaction on SQLite: `writing` takes the write lock at once, and `bare` begins none.
"""

import os
import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError

from saidwhen.indexer.errors import InputError, missing_extra

BUSY_SECONDS = 60
CONNECT_SECONDS = 10
RETRY_SECONDS = 0.05
NO_ROOM = ("SQLITE_IOERR", "SQLITE_FULL", "SQLITE_CANTOPEN")
# The second is how a write fails on the connection that a full disk leaves us with.
SIGNS_OF_A_FULL_DISK = ("disk I/O error", "attempt to write a readonly database")
SERVER_CONNECTIONS, SPARE_SERVER_CONNECTIONS = 10, 10


def to_url(location: str) -> URL:
    """No message quotes the location, since it may hold a password."""
    try:
        url = make_url(location) if "://" in location else URL.create("sqlite", database=location)
    except (ArgumentError, ValueError):
        raise InputError("The database is neither a file path nor a URL like postgresql://USER@HOST/NAME.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        if "@" in f"{url.host}{url.database}":
            raise InputError("The database's URL has more than one `@`. In a password, write it as %40.")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise InputError("The database must be a SQLite file or a postgresql:// URL.")
    if url.database in (None, "", ":memory:"):
        raise InputError("The database needs a file, since several threads and processes share it.")
    return url.set(database=str(Path(url.database or "").expanduser()))


def public_name(url: URL) -> str:
    """For messages. The query is left out, since it too may hold a password."""
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()


def is_read_only(file: Path) -> bool:
    return file.exists() and not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))


class _Immutable(sqlite3.Connection):
    """Needs no WAL files. It never looks for changes, so it serves one transaction."""


def sqlite_engine(file: Path) -> Engine:
    read_only, wal = is_read_only(file), Path(f"{file}-wal")

    def connect(mode: str, factory: type[sqlite3.Connection] = sqlite3.Connection) -> sqlite3.Connection:
        # Left to itself, the driver would begin no transaction before a SELECT or a CREATE.
        options: dict[str, Any] = {"isolation_level": None, "check_same_thread": False, "uri": True}
        connection = sqlite3.connect(f"{file.as_uri()}?mode={mode}", BUSY_SECONDS, factory=factory, **options)
        try:
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA schema_version")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def connect_as_able() -> sqlite3.Connection:
        """A read-only folder or a full disk takes no WAL files. While they would hold nothing, none is needed."""
        if not read_only or wal.exists():
            try:
                return connect("ro" if read_only else "rwc")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith(NO_ROOM) or (wal.exists() and wal.stat().st_size):
                    raise
        return connect("ro&immutable=1", _Immutable)

    engine = create_engine(
        "sqlite://", creator=connect_as_able, hide_parameters=True, poolclass=QueuePool, pool_size=20, max_overflow=-1
    )

    @event.listens_for(engine, "checkin")
    def discard_immutable(connection: object, entry: Any) -> None:
        if isinstance(connection, _Immutable):
            entry.invalidate()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options = connection.get_execution_options()
        if not options.get("bare"):
            connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")

    return engine


def use_wal(engine: Engine) -> None:
    """Let readers go on while another process writes. SQLite refuses this at once, without waiting, if it is busy."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            with engine.execution_options(bare=True).connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
                return
        except OperationalError as error:
            if "locked" not in str(error.orig) or time.monotonic() > deadline:
                raise
            time.sleep(RETRY_SECONDS)


def copy_wal(engine: Engine) -> None:
    """Bring the database's own file up to date, as far as that needs no waiting."""
    with engine.execution_options(bare=True).connect() as connection:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").close()


def empty_wal(engine: Engine, seconds: float) -> bool:
    """Drop the old pages that the WAL keeps. False if readers or writers held on to it for that long."""
    deadline = time.monotonic() + seconds
    with engine.execution_options(bare=True).connect() as connection:
        # Writers wait while a checkpoint waits, so it tries often and briefly.
        connection.exec_driver_sql("PRAGMA busy_timeout = 200").close()
        try:
            while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                if time.monotonic() > deadline:
                    return False
                time.sleep(RETRY_SECONDS)
            return True
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}").close()


def postgres_whereabouts(connection: Connection) -> tuple[str, str, str]:
    """The database's name, its address, and a serial that no dump of it has."""
    name, server, number = connection.exec_driver_sql(
        "SELECT datname, system_identifier, oid FROM pg_database, pg_control_system()"
        " WHERE datname = current_database()"
    ).one()
    return name, f"postgresql://{connection.engine.url.host}:{connection.engine.url.port}/{name}", f"{server}/{number}"


def postgres_engine(url: URL) -> Engine:
    defaults = {"connect_timeout": str(CONNECT_SECONDS), "application_name": "saidwhen", "client_encoding": "utf8"}
    try:
        return create_engine(
            url.set(query=defaults | dict(url.query)),
            pool_pre_ping=True,
            pool_size=SERVER_CONNECTIONS,
            max_overflow=SPARE_SERVER_CONNECTIONS,
            isolation_level="READ COMMITTED",
            hide_parameters=True,
        )
    except ImportError as error:
        raise missing_extra("PostgreSQL", "postgres") from error
