"""saidwhen media"""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, media_in, open_archive
from saidwhen.app.cli.console import fail, say
from saidwhen.indexer.errors import InputError, NotFoundError

media = typer.Typer(help="Give recordings their audio or video, for the page to play.", no_args_is_help=True)

Recording = Annotated[str, typer.Argument(help="The recording's id.")]
LinkMedia = Annotated[bool, typer.Option("--link-media", help="Refer to audio or video where it lies, with no copy.")]


@media.command()
def attach(
    recording: Recording,
    file: Annotated[Path, typer.Argument(help="Audio or video.")],
    db: Db = None,
    link_media: LinkMedia = False,
) -> None:
    """Keep a copy of FILE for a recording, in place of any that it had."""
    if file.is_dir():
        raise InputError(f"{file} is a folder. Use `saidwhen media attach-folder`.")
    open_archive(db).media.attach(recording, file, link_media)
    say(f"Attached {file} to {recording}.")


@media.command()
def attach_folder(
    folder: Annotated[Path, typer.Argument(help="Subfolders are read too.")],
    db: Db = None,
    link_media: LinkMedia = False,
) -> None:
    """Attach each audio or video file in FOLDER to the recording that it is named after."""
    from saidwhen.indexer.files import names
    from saidwhen.indexer.files.finding import find

    archive, by_recording = open_archive(db), defaultdict(list)
    files = media_in(folder)
    by_folder = find(files).media_ids
    for path in files:
        by_recording[by_folder.get(path) or names.parse(path.name).recording].append(path)
    attached = failed = 0
    with archive.jobs.run("attach") as job:
        for recording, [file, *others] in job.tracked(by_recording.items()):
            try:
                if others:
                    raise InputError(
                        f"{file} and {others[0]} are both named after {recording}. Choose with `media attach`."
                    )
                archive.media.attach(recording, file, link_media)
                attached += 1
            except NotFoundError as error:
                say(f"Skipped {file}: {error}")
            except InputError as error:
                fail(str(error))
                failed += 1
    say(f"Attached media to {attached:,} of {len(by_recording):,} recordings named in {folder}.")
    if failed or not attached:
        raise typer.Exit(1)


@media.command()
def detach(recording: Recording, db: Db = None) -> None:
    """Remove the copy of a recording's audio or video, or the link to it. Its transcripts stay."""
    open_archive(db).media.detach(recording)
    say(f"Detached the media of {recording}.")
