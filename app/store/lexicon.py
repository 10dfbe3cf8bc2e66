"""Users' own pronunciations."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from saidwhen.app.store.database import generation
from saidwhen.app.store.schema import lexicon


class LexiconEntry(NamedTuple):
    language: str
    spelling: str
    term: str
    pronunciations: list[str]
    """Each is phonemes with spaces between them."""


def read_entries(connection: Connection) -> list[LexiconEntry]:
    columns = select(*lexicon.c[LexiconEntry._fields])
    return [LexiconEntry(*row) for row in connection.execute(columns.order_by(*lexicon.primary_key))]


def lexicon_version(connection: Connection) -> object:
    """Differs after any change."""
    return connection.execute(select(func.count(), func.max(lexicon.c.revision))).one()


def write_entries(connection: Connection, entries: Iterable[LexiconEntry]) -> None:
    revision = generation(connection)
    for entry in entries:
        remove_entry(connection, entry.language, entry.spelling)
        connection.execute(insert(lexicon).values(**entry._asdict(), revision=revision))


def remove_entry(connection: Connection, language: str, spelling: str) -> bool:
    its = delete(lexicon).where(lexicon.c.language == language, lexicon.c.spelling == spelling)
    return connection.execute(its).rowcount > 0
