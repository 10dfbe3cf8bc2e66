"""saidwhen list, meta and speakers"""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, Encoding, Where, open_archive
from saidwhen.app.cli.console import say
from saidwhen.app.cli.tables import Cell, RowFormat, print_json, print_rows, shortened
from saidwhen.indexer.errors import InputError, quoted, some_of

meta = typer.Typer(help="Give recordings a title, a date, a URL or any other field.", no_args_is_help=True)
speakers = typer.Typer(help="Name the speakers that a recognizer told apart.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(metavar="ID", help="The recording's id.")]
Format = Annotated[RowFormat, typer.Option(help="How to print them.")]
WIDEST_CELL = 50


def list_recordings(
    where: Where = None,
    sort: Annotated[str, typer.Option(metavar="FIELD|-FIELD", help="Their order.")] = "recording",
    db: Db = None,
    format: Format = RowFormat.TABLE,
) -> None:
    """List the recordings, with their metadata."""
    listed = open_archive(db).recordings.page(where=where or [], sort=sort).recordings
    if format is RowFormat.JSON:
        print_json([{"recording": it.id} | it.model_dump(mode="json") for it in listed])
        return
    fields = set().union(*(it.metadata for it in listed))
    first = ["recording", *(it for it in ("title", "date") if it in fields), "language", "seconds", "words"]
    header = [*first, *sorted(fields - set(first))]
    width = WIDEST_CELL if format is RowFormat.TABLE else None
    rows = []
    for it in listed:
        own: dict[str, Cell] = {"recording": it.id, "language": it.language, "words": it.words}
        own |= {"seconds": round(it.seconds) if width else it.seconds}
        own |= {field: shortened(value, width) if width else value for field, value in it.metadata.items()}
        rows.append([own.get(field, "") for field in header])
    print_rows(header, rows, format)
    if not rows:
        say("No recording meets that." if where else "There are no recordings.")


@meta.command("set")
def set_fields(
    id: Id,
    pairs: Annotated[list[str], typer.Argument(metavar="FIELD=VALUE...", help="With no value, the field is removed.")],
    db: Db = None,
) -> None:
    """Set fields of one recording."""
    fields: dict[str, str] = {}
    for pair in pairs:
        field, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"Give FIELD=VALUE, in quotes if it has spaces, and not {quoted(pair)}.")
        if fields.setdefault(field, value) != value:
            raise InputError(f"The field {quoted(field)} is given twice.")
    (archive := open_archive(db)).metadata.set(id, fields)
    stored = [f"{field}={shortened(it, WIDEST_CELL)}" for field, it in archive.recordings.summary(id).metadata.items()]
    say(f"{id} has {', '.join(stored) or 'no metadata'}.")


@meta.command()
def load(
    table: Annotated[Path, typer.Argument(help="A table with a `recording` column. Every other column is a field.")],
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Pass over rows of no stored recording.")
    ] = False,
    encoding: Encoding = None,
    db: Db = None,
) -> None:
    """Set the fields of many recordings, or of none if a row is wrong."""
    recordings, fields, unknown = astuple(open_archive(db).metadata.load(table, encoding, skip_unknown))
    if unknown:
        say(f"Skipped {some_of(unknown)}: there is no such recording.")
    if "speaker" in fields:
        say("Warning: --speaker and --count-by speaker are for transcripts' labels. For this field, use --where.")
    say(f"Set {', '.join(fields) or 'nothing'} for {recordings:,} recording{'s' * (recordings != 1)}.")


@speakers.command()
def name(
    id: Id,
    label: Annotated[str, typer.Argument(help="As the recognizer has it, such as 2 or SPEAKER_01.")],
    name: Annotated[str, typer.Argument(help="An empty one brings the label back.")],
    db: Db = None,
) -> None:
    """Name a speaker of one recording."""
    open_archive(db).metadata.set(id, speakers={label: name})
    say(f"The speaker {label} of {id} {f'is {name}' if name.strip() else 'has no name'}.")


@speakers.command("list")
def list_speakers(id: Id, db: Db = None, format: Format = RowFormat.TABLE) -> None:
    """List a recording's speakers, with where each first speaks."""
    archive = open_archive(db)
    rows = [
        (it.label, it.name or "", round(it.seconds), round(it.start), it.first_words)
        for it in archive.recordings.speakers(id)
    ]
    print_rows(("label", "name", "seconds", "start", "first_words"), rows, format)
    if not rows:
        say(f"None of the transcripts of {id} says who speaks.")
