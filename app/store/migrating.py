"""Bringing a database's schema up to date."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

import migrations
from indexer.errors import InputError, NotFoundError

FOLDER = Path(migrations.__file__).parent
# Migrations are named by number, so that a database is seen to be current without the cost of importing Alembic.
REVISIONS = sorted(path.name.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def migrate(engine: Engine, name: str, create: bool) -> None:
    with engine.connect() as connection:
        revision = _revision(connection, name)
    if revision == REVISIONS[-1]:
        return
    if revision is None and not create:
        raise NotFoundError(f"{name} holds no index. Make one with `saidwhen index`.")

    from alembic import command
    from alembic.config import Config

    with engine.execution_options(writing=True).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        command.upgrade(config, "head")
    if engine.dialect.name == "sqlite":
        # Readers then go on while another process writes. It can't be set inside a transaction.
        with closing(engine.raw_connection()) as raw:
            raw.cursor().execute("PRAGMA journal_mode = WAL").close()


def _revision(connection: Connection, name: str) -> str | None:
    tables = set(inspect(connection).get_table_names())
    if not tables:
        return None
    if not {"alembic_version", "passages"} <= tables:
        raise InputError(f"{name} is another program's database.")
    revision: str = connection.execute(text("SELECT version_num FROM alembic_version")).scalar_one()
    if revision not in REVISIONS:
        raise InputError(f"{name} was written by a newer saidwhen. Upgrade to open it.")
    return revision
