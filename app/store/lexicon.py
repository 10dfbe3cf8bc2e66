"""Users' own pronunciations."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.plain import AnyConnection, Row, delete, insert, one_value, select
from saidwhen.indexer.languages import Phonemes

REMEMBERED_TERMS = 2**14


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
    return list(map(_entry, select(connection, "lexicon", "language, spelling")))


def find_entry(connection: AnyConnection, language: str, spelling: str) -> LexiconEntry | None:
    return next(map(_entry, select(connection, "lexicon", language=language, spelling=spelling)), None)


def write_entries(connection: AnyConnection, entries: Iterable[LexiconEntry]) -> None:
    """Each in place of any of its language and spelling. They go in the index's order, which is quicker."""
    revision = generation(connection)
    rows = (
        {"language": language, "spelling": spelling, "term": term, "pronunciations": said, "revision": revision}
        for language, spelling, term, said in sorted(entries, key=attrgetter("spelling"))
    )
    insert(connection, "lexicon", rows, key="language, spelling")


def remove_entry(connection: AnyConnection, language: str, spelling: str) -> bool:
    return delete(connection, "lexicon", language=language, spelling=spelling) > 0


def _entry(row: Row) -> LexiconEntry:
    return LexiconEntry(*map(row.__getitem__, LexiconEntry._fields))
