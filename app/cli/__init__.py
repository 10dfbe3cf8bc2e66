"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated

import typer

from saidwhen.app.cli import (
    admin,
    clips,
    demo,
    evaluate,
    index,
    lexicon,
    marks,
    media,
    metadata,
    search,
    serve,
    topics,
    train,
    transcribe,
    unknown_words,
    watchlists,
)
from saidwhen.app.cli.common import until_command_ends
from saidwhen.app.cli.console import Warnings, allow_any_text, fail
from saidwhen.indexer.errors import InputError, StorageError

log = logging.getLogger("saidwhen")

cli = typer.Typer(
    help="Find where a word or phrase was spoken, even when every transcript misspells it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
cli.command()(demo.demo)
cli.command()(index.index)
cli.command()(search.search)
cli.command("list")(metadata.list_recordings)
cli.command()(marks.mark)
cli.command("marks")(marks.list_marks)
cli.command()(clips.clips)
cli.command()(serve.serve)
cli.command()(admin.stats)
cli.command()(admin.delete)
cli.command()(index.reindex)
cli.command()(evaluate.evaluate)
cli.command()(train.train)
cli.command()(transcribe.transcribe)
cli.command("build-models")(transcribe.build_models)
cli.command()(admin.export)
cli.command("import")(admin.restore)
cli.add_typer(metadata.meta, name="meta")
cli.add_typer(metadata.speakers, name="speakers")
cli.add_typer(lexicon.lexicon, name="lexicon")
cli.add_typer(unknown_words.unknown_words, name="unknown-words")
cli.add_typer(watchlists.watch, name="watch")
cli.add_typer(topics.topics, name="topics")
cli.add_typer(media.media, name="media")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"saidwhen {version('saidwhen')}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # No work here is matrix algebra large enough to repay OpenBLAS for starting its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Libraries and tokens are many objects that last. Searching them for cycles took a fifth of a short command.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    allow_any_text()
    log.addHandler(warnings := Warnings(logging.WARNING))
    until_command_ends.callback(log.removeHandler, warnings)
    try:
        with until_command_ends:
            cli()
    except (InputError, StorageError, OSError) as error:
        fail(str(error))
        sys.exit(1)
