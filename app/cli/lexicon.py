"""saidwhen lexicon"""

from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, open_database
from saidwhen.app.cli.console import say

lexicon = typer.Typer(help="Store your own pronunciations of names.", no_args_is_help=True)

Language = Annotated[
    str | None, typer.Option(help="The language of the phonemes.", show_default="the recordings' or en")
]


@lexicon.command()
def add(
    term: Annotated[str, typer.Argument(help="A word or name.")],
    pronunciations: Annotated[list[str], typer.Argument(metavar="PRONUNCIATION...", help='Such as "SH AH V AO N".')],
    language: Language = None,
    db: Db = None,
) -> None:
    """Store how a term is said, in place of what was stored for it."""
    from saidwhen.app.lexicon import store, to_entry, usual_language

    database = open_database(db)
    entry = to_entry(term, pronunciations, language or usual_language(database))
    store(database, [entry])
    say(f"{entry.term} is now also searched as /{'/ and /'.join(entry.pronunciations)}/.")


@lexicon.command()
def load(
    file: Annotated[Path, typer.Argument(help="A table with the columns `term` and `pronunciation`.")],
    language: Language = None,
    db: Db = None,
) -> None:
    """Store all the pronunciations in a file, or none if one is wrong."""
    from saidwhen.app.lexicon import read_entries, store, usual_language

    database = open_database(db)
    entries = read_entries(file, language or usual_language(database))
    store(database, entries)
    say(f"Terms stored: {len(entries):,}.")


@lexicon.command("list")
def show(db: Db = None) -> None:
    """Print the lexicon as a table that `load` reads."""
    from saidwhen.app.lexicon import entries

    stored = entries(open_database(db))
    print("term\tpronunciation\tlanguage")
    for entry in stored:
        for pronunciation in entry.pronunciations:
            print(entry.term, pronunciation, entry.language, sep="\t")


@lexicon.command()
def remove(term: str, language: Language = None, db: Db = None) -> None:
    """Forget a term's stored pronunciations."""
    from saidwhen.app.lexicon import remove, usual_language

    database = open_database(db)
    remove(database, term, language or usual_language(database))
