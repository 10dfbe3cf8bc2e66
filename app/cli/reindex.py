"""saidwhen reindex"""

from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, open_archive
from saidwhen.app.cli.index import ClassifierFile, ForcedUnit, SelectionChoice, follow, sum_up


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
    from saidwhen.app.archive.choices import IndexChoices

    archive = open_archive(db, model=model)
    reports = archive.reindex_each(recordings or (), IndexChoices(selection=selection, unit=unit), reset)
    statuses, _ = follow(reports, with_outputs=False)
    sum_up(archive.database.name, statuses)
