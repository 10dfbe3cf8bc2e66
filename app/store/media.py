"""Which file holds each recording's audio or video."""

from typing import NamedTuple

from sqlalchemy import BigInteger, Column, Connection, ForeignKey, Integer, String, Table, delete, insert, select

from saidwhen.app.store.schema import metadata

media = Table(
    "media",
    metadata,
    Column("recording", Integer, ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True),
    Column("file", String, nullable=False),
    Column("type", String, nullable=False),
    Column("bytes", BigInteger, nullable=False),
)


class Media(NamedTuple):
    file: str
    """Its name in the database's media folder."""
    type: str
    bytes: int


def find(connection: Connection, key: int) -> Media | None:
    row = connection.execute(select(media.c.file, media.c.type, media.c.bytes).where(media.c.recording == key)).first()
    return Media(*row) if row else None


def files(connection: Connection) -> set[str]:
    return set(connection.scalars(select(media.c.file)))


def write(connection: Connection, key: int, new: Media) -> Media | None:
    """Gives what the recording had before."""
    old = remove(connection, key)
    connection.execute(insert(media).values(recording=key, **new._asdict()))
    return old


def remove(connection: Connection, key: int) -> Media | None:
    """Gives what the recording had. Its file stays until it is swept."""
    old = find(connection, key)
    connection.execute(delete(media).where(media.c.recording == key))
    return old
