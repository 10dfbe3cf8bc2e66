"""saidwhen delete"""

from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, open_database
from saidwhen.app.cli.console import say


def delete(recording: Annotated[str, typer.Argument(help="The recording's id.")], db: Db = None) -> None:
    """Remove a recording, with its transcripts and media."""
    from saidwhen.app import deleting

    deleting.delete(open_database(db), recording)
    say(f"Deleted {recording}.")
