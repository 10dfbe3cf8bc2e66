"""Users' own pronunciations."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import orjson

from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.plain import AnyConnection, all_rows, execute, one_value
from saidwhen.indexer.languages import Phonemes

if TYPE_CHECKING:
    from sqlalchemy import Connection

REMEMBERED_TERMS = 2**14
_ENTRIES = "SELECT language, spelling, term, CAST(pronunciations AS TEXT) FROM lexicon"
_ITS = "WHERE language = :language AND spelling = :spelling"


class LexiconEntry(NamedTuple):
    language: str
    spelling: str
    term: str
    pronunciations: list[str]
    """Each is phonemes with spaces between them."""


class StoredLexicon(Mapping[tuple[str, str], list[Phonemes]]):
    """Looks each term up when it is first asked for, so that no search waits for a long lexicon to be read."""

    def __init__(self, database: Database) -> None:
        @lru_cache(REMEMBERED_TERMS)
        def find(language: str, spelling: str) -> LexiconEntry | None:
            with database.read_plainly() as connection:
                return find_entry(connection, language, spelling)

        self._database, self._find = database, find

    def __getitem__(self, key: tuple[str, str]) -> list[Phonemes]:
        if not (entry := self._find(*key)):
            raise KeyError(key)
        return [tuple(phonemes.split()) for phonemes in entry.pronunciations]

    def __iter__(self) -> Iterator[tuple[str, str]]:
        with self._database.read_plainly() as connection:
            return iter([it[:2] for it in read_entries(connection)])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        """Without counting. One is made only of a lexicon that `has_entries`."""
        return True


def has_entries(connection: AnyConnection) -> bool:
    return bool(one_value(connection, "SELECT EXISTS (SELECT 1 FROM lexicon)"))


def read_entries(connection: AnyConnection) -> list[LexiconEntry]:
    return _entries(connection, "ORDER BY language, spelling")


def find_entry(connection: AnyConnection, language: str, spelling: str) -> LexiconEntry | None:
    return next(iter(_entries(connection, _ITS, language=language, spelling=spelling)), None)


def write_entries(connection: "Connection", entries: Iterable[LexiconEntry]) -> None:
    """Each in place of any of its language and spelling."""
    revision = generation(connection)
    rows = [(*it[:3], orjson.dumps(it.pronunciations).decode(), revision) for it in entries]
    # Through the driver, since SQLAlchemy would take longer over each row than the database does.
    places = ", ".join(["?" if connection.dialect.paramstyle == "qmark" else "%s"] * 5)
    replacing = (
        f"INSERT INTO lexicon (language, spelling, term, pronunciations, revision) VALUES ({places})"
        " ON CONFLICT (language, spelling) DO UPDATE"
        " SET term = excluded.term, pronunciations = excluded.pronunciations, revision = excluded.revision"
    )
    if rows:
        connection.exec_driver_sql(replacing, sorted(rows, key=itemgetter(1)))


def remove_entry(connection: AnyConnection, language: str, spelling: str) -> bool:
    return bool(execute(connection, f"DELETE FROM lexicon {_ITS}", language=language, spelling=spelling).rowcount)


def _entries(connection: AnyConnection, which: str, **values: str) -> list[LexiconEntry]:
    rows = all_rows(connection, f"{_ENTRIES} {which}", **values)
    return [LexiconEntry(language, spelling, term, orjson.loads(said)) for language, spelling, term, said in rows]
