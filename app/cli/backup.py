"""saidwhen export and saidwhen import"""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, merge_blocks, open_database
from saidwhen.app.cli.console import fail, say, tracked
from saidwhen.indexer.errors import quoted

if TYPE_CHECKING:
    from saidwhen.app.backup.format import Contents


def export(file: Annotated[Path, typer.Argument(help="The ZIP file to write.")], db: Db = None) -> None:
    """Back up the recordings, lexicon, models and media in one file. The service may go on running."""
    from saidwhen.app import backup
    from saidwhen.app.settings import load_settings
    from saidwhen.app.store.database import Database

    # Outdated networks are not rebuilt first: a backup holds none, and should change nothing.
    with closing(Database(load_settings(db=db).db)) as database:
        contents, lost = backup.export(database, file, lambda names: tracked(names, "Exporting", len(names)))
    for recording in lost:
        fail(f"The media of {quoted(recording)} is not in {database.folder('media')}, so the backup lacks it.")
    say(f"Exported to {file}: {_counts(contents)}.")
    if lost:
        raise typer.Exit(1)


def restore(file: Annotated[Path, typer.Argument(help="A file from `saidwhen export`.")], db: Db = None) -> None:
    """Fill a new database from a backup."""
    from saidwhen.app import backup

    with closing(backup.Backup(file)) as opened:
        database = open_database(db, create=True)
        backup.restore(database, opened, lambda numbers: tracked(numbers, "Importing", len(numbers)))
        merge_blocks(database)
    say(f"Imported into {database.name}: {_counts(opened.contents)}.")


def _counts(contents: "Contents") -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in contents)
