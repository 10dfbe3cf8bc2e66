"""Users' own pronunciations."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import JSON, BigInteger, Column, Connection, String, Table, delete, func, insert, select

from saidwhen.app.store.database import generation
from saidwhen.app.store.schema import metadata
from saidwhen.search.query import Lexicon

lexicon = Table(
    "lexicon",
    metadata,
    Column("language", String, primary_key=True),
    Column("spelling", String, primary_key=True),
    Column("term", String, nullable=False),
    Column("pronunciations", JSON, nullable=False),
    Column("revision", BigInteger, nullable=False),
)


class Entry(NamedTuple):
    language: str
    spelling: str
    term: str
    pronunciations: list[str]
    """Each is phonemes with spaces between them."""


def read_entries(connection: Connection) -> list[Entry]:
    chosen = select(*(lexicon.c[name] for name in Entry._fields)).order_by(lexicon.c.language, lexicon.c.spelling)
    return [Entry(*row) for row in connection.execute(chosen)]


def read_lexicon(connection: Connection) -> Lexicon:
    return {
        (entry.language, entry.spelling): [tuple(phonemes.split()) for phonemes in entry.pronunciations]
        for entry in read_entries(connection)
    }


def lexicon_version(connection: Connection) -> object:
    """Differs after any change."""
    return connection.execute(select(func.count(), func.max(lexicon.c.revision))).one()


def write_entries(connection: Connection, entries: Iterable[Entry]) -> None:
    revision = generation(connection)
    for entry in entries:
        remove_entry(connection, entry.language, entry.spelling)
        connection.execute(insert(lexicon).values(**entry._asdict(), revision=revision))


def remove_entry(connection: Connection, language: str, spelling: str) -> bool:
    its = delete(lexicon).where(lexicon.c.language == language, lexicon.c.spelling == spelling)
    return connection.execute(its).rowcount > 0
