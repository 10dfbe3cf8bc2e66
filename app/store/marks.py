"""Users' marks on hits and on whole spellings."""

from collections.abc import Iterator

from sqlalchemy import Connection, delete, func, insert, select

from saidwhen.app.store.database import generation
from saidwhen.app.store.schema import marks, recordings
from saidwhen.indexer.model.network import Timing
from saidwhen.search.marks import HitId, Mark, SpellingId, Verdict


def read(connection: Connection) -> Iterator[tuple[int, Mark]]:
    """Each with its key, the oldest first."""
    for it in connection.execute(select(marks, recordings.c.id).outerjoin(recordings).order_by(marks.c.key)):
        place = it.channel, it.start, it.end
        subject = HitId(it.term, it.id, *place, Timing(it.timing)) if it.id else SpellingId(it.term, it.heard)
        yield it.key, Mark(subject, it.heard, Verdict(it.verdict))


def version(connection: Connection) -> object:
    """Differs after any change, and after a marked recording is renamed."""
    newest = func.max(marks.c.revision), func.max(recordings.c.revision)
    return connection.execute(select(func.count(), *newest).select_from(marks.outerjoin(recordings))).one()


def add(connection: Connection, mark: Mark, recording: int | None) -> None:
    """`recording` is the key of a hit's."""
    values = mark.subject._asdict() | {"heard": mark.heard, "verdict": mark.verdict, "recording": recording}
    connection.execute(insert(marks).values(values | {"revision": generation(connection)}))


def remove(connection: Connection, key: int) -> None:
    connection.execute(delete(marks).where(marks.c.key == key))
