"""saidwhen media"""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, open_database
from saidwhen.app.cli.console import fail, say, tracked
from saidwhen.indexer.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from saidwhen.app.store.database import Database

media = typer.Typer(help="Give recordings their audio or video, for the page to play.", no_args_is_help=True)

Recording = Annotated[str, typer.Argument(help="The recording's id.")]


@media.command()
def attach(recording: Recording, file: Annotated[Path, typer.Argument(help="Audio or video.")], db: Db = None) -> None:
    """Keep a copy of FILE for a recording, in place of any that it had."""
    from saidwhen.app.media import attach_file

    if file.is_dir():
        raise InputError(f"{file} is a folder. Use `saidwhen media attach-folder`.")
    attach_file(open_database(db), recording, file)
    say(f"Attached {file} to {recording}.")


@media.command()
def attach_folder(folder: Annotated[Path, typer.Argument(help="Subfolders are read too.")], db: Db = None) -> None:
    """Attach each audio or video file in FOLDER to the recording that it is named after."""
    database = open_database(db)
    by_recording = _files_by_recording(folder)
    attached = failed = 0
    for recording, files in tracked(by_recording.items(), "Attaching", len(by_recording)):
        try:
            _attach_only(database, recording, files)
            attached += 1
        except NotFoundError as error:
            say(f"Skipped {files[0]}: {error}")
        except InputError as error:
            fail(str(error))
            failed += 1
    say(f"Attached media to {attached:,} of {len(by_recording):,} recordings named in {folder}.")
    if failed or not attached:
        raise typer.Exit(1)


@media.command()
def detach(recording: Recording, db: Db = None) -> None:
    """Remove the copy of a recording's audio or video. Its transcripts stay."""
    from saidwhen.app.media import detach

    detach(open_database(db), recording)
    say(f"Detached the media of {recording}.")


def _files_by_recording(folder: Path) -> dict[str, list[Path]]:
    from saidwhen.indexer.files import names
    from saidwhen.indexer.files.finding import media_under

    if not folder.is_dir():
        raise NotFoundError(f"{folder}: no such folder")
    found = defaultdict(list)
    for path in media_under(folder):
        found[names.parse(path.name).recording].append(path)
    if not found:
        raise NotFoundError(f"{folder}: there is no audio or video in this folder")
    return found


def _attach_only(database: "Database", recording: str, files: list[Path]) -> None:
    from saidwhen.app.media import attach_file

    if len(files) > 1:
        raise InputError(f"{files[0]} and {files[1]} are both named after {recording}. Choose with `media attach`.")
    attach_file(database, recording, files[0])
