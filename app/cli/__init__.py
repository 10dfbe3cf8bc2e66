"""The command line: one module per command. Each imports what it needs when it runs, so that start-up is quick."""

import atexit
import gc
import os
import sys

import typer

from saidwhen.app.cli import (
    backup,
    delete,
    demo,
    evaluate,
    index,
    lexicon,
    media,
    reindex,
    search,
    serve,
    stats,
    topics,
    train,
    transcribe,
)
from saidwhen.app.cli.common import until_command_ends
from saidwhen.app.cli.console import allow_any_text, fail, showing_warnings
from saidwhen.indexer.errors import InputError, StorageError

cli = typer.Typer(
    help="Find where a word or phrase was spoken, even when every transcript misspells it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
cli.command()(demo.demo)
cli.command()(index.index)
cli.command()(search.search)
cli.command()(serve.serve)
cli.command()(stats.stats)
cli.command()(delete.delete)
cli.command()(reindex.reindex)
cli.command()(evaluate.evaluate)
cli.command()(train.train)
cli.command()(transcribe.transcribe)
cli.command("build-models")(transcribe.build_models)
cli.command()(backup.export)
cli.command("import")(backup.restore)
cli.add_typer(lexicon.lexicon, name="lexicon")
cli.add_typer(topics.topics, name="topics")
cli.add_typer(media.media, name="media")


def main() -> None:
    # No work here is matrix algebra large enough to repay OpenBLAS for starting its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Libraries and tokens are many objects that last. Searching them for cycles took a fifth of a short command.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    allow_any_text()
    try:
        with showing_warnings(), until_command_ends:
            cli()
    except (InputError, StorageError, OSError) as error:
        fail(str(error))
        sys.exit(1)
