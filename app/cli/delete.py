"""saidwhen delete"""

from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, open_archive
from saidwhen.app.cli.console import say


def delete(
    recordings: Annotated[list[str], typer.Argument(metavar="ID...", help="The recordings' ids.")],
    recognizer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Remove only this recognizer's outputs.")
    ] = None,
    db: Db = None,
) -> None:
    """Remove recordings, with their transcripts and media."""
    open_archive(db).delete(*recordings, recognizer=recognizer)
    named = recordings[0] if len(set(recordings)) == 1 else f"{len(set(recordings)):,} recordings"
    say(f"Deleted {named}." if recognizer is None else f"Deleted the outputs of {recognizer} from {named}.")
