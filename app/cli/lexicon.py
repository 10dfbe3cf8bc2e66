"""saidwhen lexicon"""

from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, Encoding, open_archive
from saidwhen.app.cli.console import say

lexicon = typer.Typer(help="Store your own pronunciations of names.", no_args_is_help=True)

LanguageCode = Annotated[
    str | None, typer.Option(help="The language of the phonemes.", show_default="the recordings' or en")
]


@lexicon.command()
def add(
    term: Annotated[str, typer.Argument(help="A word or name.")],
    pronunciations: Annotated[list[str], typer.Argument(metavar="PRONUNCIATION...", help='Such as "SH AH V AO N".')],
    language: LanguageCode = None,
    db: Db = None,
) -> None:
    """Store how a term is said, in place of what was stored for it."""
    entry = open_archive(db).lexicon.add(term, *pronunciations, language=language)
    say(f"{entry.term} is now also searched as /{'/ and /'.join(entry.pronunciations)}/.")


@lexicon.command()
def load(
    file: Annotated[Path, typer.Argument(help="A table with the columns `term` and `pronunciation`.")],
    encoding: Encoding = None,
    language: LanguageCode = None,
    db: Db = None,
) -> None:
    """Store all the pronunciations in a file, or none if one is wrong."""
    say(f"Terms stored: {len(open_archive(db).lexicon.load(file, language, encoding)):,}.")


@lexicon.command("list")
def show(db: Db = None) -> None:
    """Print the lexicon as a table that `load` reads."""
    stored = list(open_archive(db).lexicon)
    print("term\tpronunciation\tlanguage")
    for entry in stored:
        for pronunciation in entry.pronunciations:
            print(entry.term, pronunciation, entry.language, sep="\t")


@lexicon.command()
def remove(term: str, language: LanguageCode = None, db: Db = None) -> None:
    """Forget a term's stored pronunciations."""
    open_archive(db).lexicon.remove(term, language)
