"""Making the tables of a new database."""

import sqlite3
from pathlib import Path
from secrets import token_hex

import orjson

from saidwhen.app.store.plain import AnyConnection, execute, insert
from saidwhen.app.store.revisions import REVISIONS
from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.packaged import kept


def create_tables(connection: AnyConnection) -> None:
    if isinstance(connection, sqlite3.Connection):
        digest = short_digest(Path(__file__).with_name("schema.py").read_bytes())
        for statement in orjson.loads(kept("sqlalchemy", f"schema-{digest}", _sqlite_statements)):
            connection.execute(statement)
    else:
        from saidwhen.app.store import schema

        schema.metadata.create_all(connection)
    insert(connection, "state", [{"generation": 0, "identity": token_hex(6)}])
    execute(connection, "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    insert(connection, "alembic_version", [{"version_num": REVISIONS[-1]}])


def _sqlite_statements() -> bytes:
    """As SQLAlchemy writes them for the schema. They are kept, so that indexing need not import it."""
    from sqlalchemy import create_engine

    from saidwhen.app.store import schema

    engine = create_engine("sqlite://")
    with engine.connect() as connection:
        schema.metadata.create_all(connection)
        made = connection.exec_driver_sql("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid")
        statements = list(made.scalars())
    engine.dispose()
    return orjson.dumps(statements)
