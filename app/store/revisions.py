"""Which revision of the schema a database has."""

import sqlite3
from pathlib import Path

from saidwhen import migrations
from saidwhen.app.store.plain import AnyConnection, all_rows, one_value
from saidwhen.indexer.errors import InputError

FOLDER = Path(migrations.__file__).parent
# Migrations are named by number, so that a database is seen to be current without the cost of importing Alembic.
REVISIONS = sorted(path.name.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def revision_of(connection: AnyConnection, name: str) -> str | None:
    tables = _tables(connection)
    if not tables:
        return None
    if not {"alembic_version", "passages"} <= tables:
        raise InputError(f"{name} is another program's database.")
    revision: str = one_value(connection, "SELECT version_num FROM alembic_version")
    if revision not in REVISIONS:
        raise InputError(f"{name} was written by a newer saidwhen. Upgrade to open it.")
    return revision


def _tables(connection: AnyConnection) -> set[str]:
    if isinstance(connection, sqlite3.Connection):
        return {name for (name,) in all_rows(connection, "SELECT name FROM sqlite_master WHERE type = 'table'")}
    from sqlalchemy import inspect

    return set(inspect(connection).get_table_names())
