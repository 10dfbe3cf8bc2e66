"""SQLAlchemy's engines for SQLite and for PostgreSQL.

On SQLite, the execution option `writing` takes the write lock at once.
"""

from typing import Any

from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from saidwhen.app.store.sqlite import IDLE_CONNECTIONS, Immutable, SqliteFile, file_name
from saidwhen.indexer.errors import InputError, missing_extra

CONNECT_SECONDS = 10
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
    return url.set(database=file_name(url.database))


def public_name(url: URL) -> str:
    """For messages. The query is left out, since it too may hold a password."""
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()


def sqlite_engine(file: SqliteFile) -> Engine:
    engine = create_engine(
        "sqlite://",
        creator=file.connect,
        hide_parameters=True,
        poolclass=QueuePool,
        pool_size=IDLE_CONNECTIONS,
        max_overflow=-1,
    )

    @event.listens_for(engine, "checkin")
    def discard_immutable(connection: object, entry: Any) -> None:
        if isinstance(connection, Immutable):
            entry.invalidate()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")

    return engine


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
