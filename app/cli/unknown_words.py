"""saidwhen unknown-words"""

from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, Where, open_archive
from saidwhen.app.cli.console import plain, say
from saidwhen.app.cli.tables import Cell, RowFormat, print_json, print_rows
from saidwhen.app.clock import clock

if TYPE_CHECKING:
    from saidwhen.search.unknown_words.listing import UnknownWord

unknown_words = typer.Typer(help="List what the transcripts get wrong again and again, and spell it right.")

WORD_COLUMNS = ("id", "score", "count", "spelled")
PLACE_COLUMNS = ("recording", "channel", "start", "end", "heard", "context", "link")


@unknown_words.callback(invoke_without_command=True)
@unknown_words.command("list")
def show(
    context: typer.Context,
    where: Where = None,
    recording: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this recording. It may be repeated.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many words to list.")] = 20,
    places: Annotated[int, typer.Option(min=1, help="How many places to list for each.")] = 3,
    format: Annotated[RowFormat, typer.Option(help="tsv and csv have a row for each place.")] = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """List the places that sound alike and are probably one misspelled word or name."""
    if context.invoked_subcommand:
        # Or `--db X spell ...` would write to another database than X.
        if where or recording or db or (limit, places, format) != (20, 3, RowFormat.TABLE):
            context.fail(f"Options go after `{context.invoked_subcommand}`.")
        return
    words = open_archive(db).unknown_words.find(
        where=where or (), recording=recording or None, limit=limit, places=places
    )
    if format is RowFormat.JSON:
        print_json(words)
    elif format is not RowFormat.TABLE:
        rows: list[list[Cell]] = [
            [word.id, word.score, word.count, word.spelled or "", *(getattr(place, it) for it in PLACE_COLUMNS)]
            for word in words
            for place in word.places
        ]
        print_rows([*WORD_COLUMNS, *PLACE_COLUMNS], rows, format)
    elif words:
        print("\n\n".join("\n".join(map(plain, _lines(word))) for word in words))
        say("To give one its right spelling: saidwhen unknown-words spell ID SPELLING")
    else:
        say("No word seems to be misspelled in two places or more.")


def _lines(word: "UnknownWord") -> list[str]:
    spellings = ", ".join(f"{it.heard} ({it.count:,})" for it in word.spellings)
    return [
        spellings + (f"  = {word.spelled}" if word.spelled else ""),
        f"  id {word.id}  score {word.score:.2f}  places {word.count:,}  recordings {word.recordings:,}",
        *(f"  {it.recording}  {clock(it.start)}  {_marked(it.context, *it.match)}" for it in word.places),
    ]


def _marked(text: str, start: int, end: int) -> str:
    return f"{text[:start]}[{text[start:end]}]{text[end:]}"


@unknown_words.command()
def spell(
    id: Annotated[str, typer.Argument(help="As the list gives it.")],
    spelling: Annotated[str, typer.Argument(help="The word or name, spelled right.")],
    db: Db = None,
) -> None:
    """Add an unknown word's pronunciations to the lexicon, under its right spelling."""
    entry = open_archive(db).unknown_words.spell(id, spelling)
    say(f"{entry.term} is now also searched as /{'/ and /'.join(entry.pronunciations)}/.")
