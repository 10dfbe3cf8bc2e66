"""saidwhen reindex"""

from collections import Counter
from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, merge_blocks, open_database
from saidwhen.app.cli.console import fail, plain, say, tracked
from saidwhen.app.cli.index import ClassifierFile, ForcedUnit, SelectionChoice


def reindex(
    recordings: Annotated[
        list[str] | None, typer.Argument(metavar="[RECORDING]...", help="Their ids.", show_default="all")
    ] = None,
    db: Db = None,
    selection: SelectionChoice = None,
    unit: ForcedUnit = None,
    model: ClassifierFile = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Forget the model and thresholds that each recording was built with.")
    ] = False,
) -> None:
    """Build the networks again from the stored transcripts, under other settings."""
    from saidwhen.app.catalogue import recording_ids
    from saidwhen.app.indexing.preparing import IndexOptions
    from saidwhen.app.indexing.storing import rebuild_many
    from saidwhen.app.selection_settings import chosen_classifier

    options = IndexOptions(selection=selection, unit=unit, classifier=chosen_classifier(model), reset=reset)
    database = open_database(db)
    names = recording_ids(database, recordings)
    statuses: Counter[str] = Counter()
    for name, outcome in tracked(rebuild_many(database, names, options), "Reindexing", len(names)):
        if isinstance(outcome, Exception):
            fail(f"{name}: {outcome}")
            statuses["failed"] += 1
        else:
            print(plain(f"{name}: {outcome}"), flush=True)
            statuses[outcome] += 1
    merge_blocks(database)
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    say(f"Recordings in {database.name}: {counts or 'none'}.")
    if statuses["failed"]:
        raise typer.Exit(1)
