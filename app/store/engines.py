"""Connecting to SQLite and to PostgreSQL.

Two execution options choose the transaction on SQLite: `writing` takes the write lock at once, and `bare` begins none.
"""

import os
import sqlite3
import time
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError

from saidwhen.indexer.errors import InputError, missing_extra

BUSY_SECONDS = 60
CONNECT_SECONDS = 10
RETRY_SECONDS = 0.05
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


def sqlite_engine(file: Path) -> Engine:
    read_only = is_read_only(file)

    def connect() -> sqlite3.Connection:
        uri = file.as_uri()
        if read_only:
            # SQLite can't make its WAL files here. While there are none, nobody is writing, and it can do without.
            uri += "?mode=ro" if Path(f"{file}-wal").exists() else "?mode=ro&immutable=1"
        # Left to itself, the driver would begin no transaction before a SELECT or a CREATE.
        connection = sqlite3.connect(uri, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    # An immutable connection never looks for changes, so it is not kept for another transaction.
    pool = {"poolclass": NullPool} if read_only else {"poolclass": QueuePool, "pool_size": 20, "max_overflow": -1}
    engine = create_engine("sqlite://", creator=connect, hide_parameters=True, **pool)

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
