"""saidwhen mark and saidwhen marks"""

from enum import StrEnum
from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, open_archive
from saidwhen.app.cli.console import say
from saidwhen.app.cli.tables import RowFormat, print_rows
from saidwhen.indexer.errors import quoted

COLUMNS = "term", "verdict", "heard", "recording", "start", "end", "id"


class Answer(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    CLEAR = "clear"


def mark(
    id: Annotated[str, typer.Argument(metavar="HIT_ID", help="A hit's or a spelling's, from --format tsv or json.")],
    verdict: Annotated[Answer, typer.Argument(metavar="right|wrong|clear")],
    db: Db = None,
) -> None:
    """Say whether a hit is right. The term's other candidates learn from it."""
    marks = open_archive(db).marks
    if verdict is Answer.CLEAR:
        marks.clear(id)
        return say("The mark is gone.")
    it = marks.set(id, verdict.value)
    where = "wherever it is written" if it.recording is None else f"at {it.start:g} s of {quoted(it.recording)}"
    return say(f"{quoted(it.heard)} {where} is {it.verdict} for {quoted(it.term)}.")


def list_marks(
    term: Annotated[str | None, typer.Argument(help="Only this term's.")] = None,
    recording: Annotated[str | None, typer.Option(metavar="ID", help="Only those in this recording.")] = None,
    format: Annotated[RowFormat, typer.Option(help="How to print them.")] = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """List the marks, the newest first."""
    cells = ([getattr(it, name) for name in COLUMNS] for it in open_archive(db).marks.list(term, recording))
    print_rows(COLUMNS, [["" if it is None else it for it in row] for row in cells], format)
