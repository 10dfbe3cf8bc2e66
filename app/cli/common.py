"""Options and steps that several commands share."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.console import progress, tracked

if TYPE_CHECKING:
    from saidwhen.app.searching import Searcher
    from saidwhen.app.store.database import Database

Db = Annotated[
    str | None,
    typer.Option(
        "--db", metavar="DB", help="A SQLite file or a postgresql:// URL.", show_default="SAIDWHEN_DB or saidwhen.db"
    ),
]
Model = Annotated[
    Path | None,
    typer.Option("--model", metavar="MODEL", help="A file from `saidwhen train`.", show_default="the shipped model"),
]
Ray = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Spread the work over a running Ray cluster, or `auto`.")
]

until_command_ends = ExitStack()


def open_database(db: str | None, create: bool = False) -> "Database":
    """Open the database, and rebuild any networks that another version built."""
    from saidwhen.app.indexing.storing import rebuild_outdated
    from saidwhen.app.settings import load_settings
    from saidwhen.app.store.database import Database

    database = Database(load_settings(db=db).db, create)
    until_command_ends.callback(database.finish)
    if not database.read_only and rebuild_outdated(
        database, lambda names: tracked(names, "Rebuilding networks", len(names))
    ):
        merge_blocks(database)
    return database


def open_searcher(
    db: str | None, model: Path | None = None, recording: str | None = None, topic: str | None = None
) -> "Searcher":
    from saidwhen.app.searching import Searcher
    from saidwhen.app.settings import load_settings
    from saidwhen.app.store.shelf import Shelf

    database = open_database(db)
    return Searcher.open(database, Shelf(database), recording, topic, load_settings(model=model).model)


def merge_blocks(database: "Database") -> None:
    from saidwhen.app.store.merging import tidy

    with progress("Merging blocks") as report:
        tidy(database, report)
