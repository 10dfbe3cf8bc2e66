"""Users' marks on hits and on whole spellings."""

from collections.abc import Iterator

from saidwhen.app.store.database import generation
from saidwhen.app.store.plain import AnyConnection, all_rows, delete, insert
from saidwhen.indexer.model.network import Timing
from saidwhen.search.marks import HitId, Mark, SpellingId, Verdict

_JOINED = "marks m LEFT JOIN recordings r ON r.key = m.recording"


def read(connection: AnyConnection) -> Iterator[tuple[int, Mark]]:
    """Each with its key, the oldest first."""
    columns = 'm.key, m.term, m.heard, m.verdict, r.id, m.channel, m.start, m."end", m.timing'
    rows = all_rows(connection, f"SELECT {columns} FROM {_JOINED} ORDER BY m.key")
    for key, term, heard, verdict, id, channel, start, end, timing in rows:
        subject = HitId(term, id, channel, start, end, Timing(timing)) if id else SpellingId(term, heard)
        yield key, Mark(subject, heard, Verdict(verdict))


def version(connection: AnyConnection) -> object:
    """Differs after any change, and after a marked recording is renamed."""
    return all_rows(connection, f"SELECT count(*), max(m.revision), max(r.revision) FROM {_JOINED}")


def add(connection: AnyConnection, mark: Mark, recording: int | None) -> None:
    """`recording` is the key of a hit's."""
    values = mark.subject._asdict() | {"heard": mark.heard, "verdict": mark.verdict, "recording": recording}
    insert(connection, "marks", [values | {"revision": generation(connection)}])


def remove(connection: AnyConnection, key: int) -> None:
    delete(connection, "marks", key=key)
