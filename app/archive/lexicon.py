"""Keeping the lexicon: pronunciations that users give for the names they search for."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from saidwhen.app.store import blocks, lexicon
from saidwhen.app.store.database import Database
from saidwhen.app.store.lexicon import LexiconEntry
from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.indexer.errors import InputError, NotFoundError, bad_line, quoted
from saidwhen.indexer.files.tables import read_table
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.search.query import MAX_READINGS, read_pronunciation

MAX_CHARACTERS = 200


class UserLexicon:
    """Where no language is given, it is the recordings' if they are all in one, and else English."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[LexiconEntry]:
        with self._database.read_plainly() as connection:
            return iter(lexicon.read_entries(connection))

    def get(self, term: str, language: str | None = None) -> LexiconEntry | None:
        """What `add` would replace. Letter case and punctuation make no difference."""
        key = _key(term, self._code(language))
        with self._database.read_plainly() as connection:
            return lexicon.find_entry(connection, *key)

    def add(self, term: str, *pronunciations: str, language: str | None = None) -> LexiconEntry:
        """Store how a term is said, in place of what was stored for it."""
        return self._store([to_entry(term, pronunciations, self._code(language))])[0]

    def load(
        self, table: str | PathLike[str], language: str | None = None, encoding: str | None = None
    ) -> list[LexiconEntry]:
        """All or nothing. The columns are `term`, `pronunciation` and perhaps `language`, and terms may repeat."""
        entries: dict[tuple[str, str], LexiconEntry] = {}
        code = self._code(language)
        for line, values in read_table(Path(table), ["term", "pronunciation"], encoding):
            try:
                entry = to_entry(values["term"], [values["pronunciation"]], values.get("language") or code)
                if earlier := entries.get(key := entry[:2]):
                    entry = to_entry(earlier.term, earlier.pronunciations + entry.pronunciations, entry.language)
                entries[key] = entry
            except InputError as error:
                raise bad_line(str(table), line, " ".join(values.values()), str(error).rstrip(".")) from error
        return self._store(list(entries.values()))

    def remove(self, term: str, language: str | None = None) -> None:
        key = _key(term, self._code(language))
        with self._database.write_plainly() as connection:
            if not lexicon.remove_entry(connection, *key):
                raise NotFoundError(f"The lexicon has no {quoted(term)} in `{key[0]}`.")

    def _store(self, entries: list[LexiconEntry]) -> list[LexiconEntry]:
        with self._database.write_plainly() as connection:
            lexicon.write_entries(connection, entries)
        return entries

    def _code(self, language: str | None) -> str:
        if language:
            return get_language(language).code
        with self._database.read_plainly() as connection:
            codes = {block.language for block in blocks.listed(connection)}
        return codes.pop() if len(codes) == 1 else Recipe.language


def to_entry(term: str, pronunciations: Sequence[str], language: str) -> LexiconEntry:
    code = get_language(language).code
    if any(len(text) > MAX_CHARACTERS or UNSTORABLE.search(text) for text in [term, *pronunciations]):
        raise InputError(f"A term or pronunciation has at most {MAX_CHARACTERS} characters, and no control character.")
    readings = list(dict.fromkeys(" ".join(read_pronunciation(it.strip().strip("/"), code)) for it in pronunciations))
    if not 1 <= len(readings) <= MAX_READINGS:
        raise InputError(f"A term has 1 to {MAX_READINGS} pronunciations.")
    return LexiconEntry(*_key(term, code), term.strip(), readings)


def _key(term: str, code: str) -> tuple[str, str]:
    return code, get_language(code).spelling(term[: MAX_CHARACTERS + 1])
