"""Keeping the lexicon: pronunciations that users give for the names they search for."""

from collections.abc import Sequence
from pathlib import Path

from saidwhen.app import catalogue
from saidwhen.app.store import lexicon
from saidwhen.app.store.database import Database
from saidwhen.app.store.lexicon import Entry
from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.indexer.errors import InputError, NotFoundError, bad_line, quoted
from saidwhen.indexer.files.tables import read_table
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.search.query import MAX_READINGS, read_pronunciation, spelling_of

MAX_CHARACTERS = 200


def usual_language(database: Database) -> str:
    """The language of an entry that names none: the recordings', if they are all in one."""
    codes = catalogue.languages(database)
    return codes[0] if len(codes) == 1 else Recipe.language


def to_entry(term: str, pronunciations: Sequence[str], language: str) -> Entry:
    code = get_language(language).code
    if any(len(text) > MAX_CHARACTERS or UNSTORABLE.search(text) for text in [term, *pronunciations]):
        raise InputError(f"A term or pronunciation has at most {MAX_CHARACTERS} characters, and no control character.")
    said = list(dict.fromkeys(" ".join(read_pronunciation(text.strip().strip("/"), code)) for text in pronunciations))
    if not 1 <= len(said) <= MAX_READINGS:
        raise InputError(f"A term has 1 to {MAX_READINGS} pronunciations.")
    return Entry(code, _spelling(term, code), term.strip(), said)


def read_entries(path: Path, language: str) -> list[Entry]:
    """A table with the columns `term` and `pronunciation`, and perhaps `language`. A term may have several rows."""
    entries: dict[tuple[str, str], Entry] = {}
    for line, values in read_table(path, ["term", "pronunciation"]):
        try:
            entry = to_entry(values["term"], [values["pronunciation"]], values.get("language") or language)
            earlier = entries.get(entry[:2], entry)
            entries[entry[:2]] = to_entry(earlier.term, earlier.pronunciations + entry.pronunciations, entry.language)
        except InputError as error:
            raise bad_line(str(path), line, " ".join(values.values()), str(error).rstrip(".")) from error
    return list(entries.values())


def store(database: Database, entries: Sequence[Entry]) -> None:
    with database.write() as connection:
        lexicon.write_entries(connection, entries)


def entries(database: Database) -> list[Entry]:
    with database.read() as connection:
        return lexicon.read_entries(connection)


def remove(database: Database, term: str, language: str) -> None:
    code = get_language(language).code
    with database.write() as connection:
        if not lexicon.remove_entry(connection, code, _spelling(term[: MAX_CHARACTERS + 1], code)):
            raise NotFoundError(f"The lexicon has no {quoted(term)} in `{code}`.")


def _spelling(term: str, code: str) -> str:
    return spelling_of(get_language(code).readings(term)[0])
