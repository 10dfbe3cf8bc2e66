"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import atexit
import gc
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from saidwhen.app.cli.common import until_command_ends
from saidwhen.app.cli.console import Warnings, allow_any_text, fail
from saidwhen.indexer.errors import InputError, StorageError

log = logging.getLogger("saidwhen")

# Each command or group of commands, with its module and its name there.
COMMANDS = {
    "demo": "demo.demo",
    "index": "index.index",
    "search": "search.search",
    "list": "metadata.list_recordings",
    "mark": "marks.mark",
    "marks": "marks.list_marks",
    "clips": "clips.clips",
    "serve": "serve.serve",
    "stats": "admin.stats",
    "delete": "admin.delete",
    "reindex": "index.reindex",
    "evaluate": "evaluate.evaluate",
    "train": "train.train",
    "transcribe": "transcribe.transcribe",
    "build-models": "transcribe.build_models",
    "export": "admin.export",
    "import": "admin.restore",
    "meta": "metadata.meta",
    "speakers": "metadata.speakers",
    "lexicon": "lexicon.lexicon",
    "unknown-words": "unknown_words.unknown_words",
    "watch": "watchlists.watch",
    "topics": "topics.topics",
    "media": "media.media",
}


def program(first_argument: str = "") -> typer.Typer:
    """With only the command that is named, if one is."""
    cli = typer.Typer(
        help="Find where a word or phrase was spoken, even when every transcript misspells it.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    cli.callback()(_options)
    for name in [first_argument] if first_argument in COMMANDS else COMMANDS:
        module, attribute = COMMANDS[name].split(".")
        command = getattr(import_module(f"{__name__}.{module}"), attribute)
        if isinstance(command, typer.Typer):
            cli.add_typer(command, name=name)
        else:
            cli.command(name)(command)
    return cli


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"saidwhen {version('saidwhen')}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # No work here is matrix algebra large enough to repay OpenBLAS for starting its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic would read every installed package's entry points.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Libraries and tokens are many objects that last. Searching them for cycles took a fifth of a short command.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    allow_any_text()
    log.addHandler(warnings := Warnings(logging.WARNING))
    until_command_ends.callback(log.removeHandler, warnings)
    try:
        with until_command_ends:
            program(*sys.argv[1:2])()
    except (InputError, StorageError, OSError) as error:
        fail(str(error))
        sys.exit(1)
