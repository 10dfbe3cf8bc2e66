"""Bringing a database's schema up to date."""

import sqlite3
import threading

from sqlalchemy import Connection, Engine, exc, func, select

from saidwhen.app.store.creating import create_tables
from saidwhen.app.store.revisions import FOLDER, REVISIONS, revision_of
from saidwhen.app.store.sqlite import SqliteFile
from saidwhen.indexer.errors import NotFoundError

# Later ones only add tables that a search can do without, so a read-only file or a full disk is searched as it is.
OLDEST_READABLE = "0005"
ADVISORY_LOCK = int.from_bytes(b"said")
# Alembic keeps the migration under way in module globals.
_ALEMBIC = threading.Lock()


def migrate(engine: Engine, file: SqliteFile | None, name: str, create: bool, must: bool) -> bool:
    """False if the schema stays behind. Unless it `must` be current, it may where it can be read but not written."""
    with engine.connect() as connection:
        revision = revision_of(connection, name)
    if revision == REVISIONS[-1]:
        return True
    if revision is None and not create:
        raise NotFoundError(f"{name} holds no index. Make one with `saidwhen index`.")
    try:
        if file:
            file.use_wal()
        # Of several processes that start at once, one migrates. The others wait, and then find nothing to do.
        with _ALEMBIC, engine.execution_options(writing=True).begin() as connection:
            if engine.dialect.name == "postgresql":
                connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            (upgrade if revision_of(connection, name) else create_tables)(connection)
    except (exc.DBAPIError, sqlite3.Error):
        if must or (revision or "") < OLDEST_READABLE:
            raise
        return False
    return True


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
