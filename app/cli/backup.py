"""saidwhen export and saidwhen import"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, open_archive
from saidwhen.app.cli.console import fail, say
from saidwhen.indexer.errors import quoted

if TYPE_CHECKING:
    from saidwhen.app.archive.backup.format import BackupContents


def export(file: Annotated[Path, typer.Argument(help="The ZIP file to write.")], db: Db = None) -> None:
    """Back up the recordings, lexicon, models and media in one file. The service may go on running."""
    # Outdated networks are not rebuilt first: a backup holds none, and should change nothing.
    archive = open_archive(db, rebuild=False)
    contents, lost = archive.backups.export(file)
    for recording in lost:
        fail(f"The media of {quoted(recording)} is not in {archive.media.folder}, so the backup lacks it.")
    say(f"Exported to {file}: {_counts(contents)}.")
    if lost:
        raise typer.Exit(1)


def restore(file: Annotated[Path, typer.Argument(help="A file from `saidwhen export`.")], db: Db = None) -> None:
    """Fill a new database from a backup."""
    from saidwhen.app.archive.backup.reading import Backup

    Backup(file).close()  # a wrong file must not leave an empty database behind
    archive = open_archive(db, create=True)
    say(f"Imported into {archive.database.name}: {_counts(archive.backups.restore(file))}.")


def _counts(contents: "BackupContents") -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in contents)
