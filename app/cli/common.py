"""Options and steps that several commands share."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from saidwhen.app.cli.console import showing_progress
from saidwhen.indexer.errors import NotFoundError
from saidwhen.indexer.model.transcript import Kind

if TYPE_CHECKING:
    from saidwhen.app.archive.archive import Archive
    from saidwhen.app.jobs.executor import Executor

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
    str | None,
    typer.Option(
        "--ray", metavar="ADDRESS", envvar="SAIDWHEN_RAY", help="Spread the work over a running Ray cluster, or `auto`."
    ),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of the text files, such as cp1251.", show_default="detected")
]
Kinds = Annotated[
    list[str] | None, typer.Option("--kind", metavar="NAME=KIND", help=f"What a recognizer writes: {', '.join(Kind)}.")
]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=VALUE", help="Only recordings that meet this. Also != < <= > >=. It may be repeated."),
]

until_command_ends = ExitStack()


def new_executor(ray: str | None = None, workers: int | None = None) -> "Executor":
    from saidwhen.app.jobs.executor import Executor
    from saidwhen.indexer.parallel import cores

    return Executor(workers or cores(), ray, showing_progress)


def open_archive(
    db: str | None, create: bool = False, model: Path | None = None, ray: str | None = None, rebuild: bool = True
) -> "Archive":
    """With the environment's settings, where no option overrides them."""
    from saidwhen.app.archive.archive import Archive

    chosen: dict[str, Any] = {"db": db, "model": model}
    # Loading the settings' code takes as long as a search, and with no variable set it would change nothing.
    if db is None or any(name.upper().startswith("SAIDWHEN_") for name in os.environ):
        from saidwhen.app.settings import load_settings

        chosen = load_settings(**chosen).for_archive
    archive = Archive(**chosen, executor=new_executor(ray), create=create, rebuild=rebuild)
    return until_command_ends.enter_context(archive)


def media_in(folder: Path) -> list[Path]:
    from saidwhen.indexer.files.finding import media_under

    if not folder.is_dir():
        raise NotFoundError(f"{folder}: no such folder")
    if not (files := media_under(folder)):
        raise NotFoundError(f"{folder}: there is no audio or video in this folder")
    return files
