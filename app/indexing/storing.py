"""Storing outputs, beside other writers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from sqlalchemy import select

from app.indexing.preparing import IndexOptions, Prepared, prepare
from app.store import recordings, schema
from app.store.database import Database
from app.store.recordings import OvertakenError, Stored
from indexer.build import builder_version
from indexer.errors import MissingExtraError
from indexer.transcript import Transcript


def read_stored(database: Database, recording: str) -> Stored | None:
    with database.read() as connection:
        return recordings.read_stored(connection, recording)


def commit(database: Database, prepared: Iterable[Prepared]) -> None:
    """All in one transaction. Raises OvertakenError if another writer changed one of the recordings first."""
    if changes := [(change.rows, change.revision) for change in prepared if change.rows]:
        with database.write() as connection:
            for rows, revision in changes:
                recordings.write(connection, rows, revision)


def index(database: Database, sent: Mapping[str, Sequence[Transcript]], options: IndexOptions) -> list[Prepared]:
    """Add outputs to recordings, all or none. Networks are built outside the transaction, and again if overtaken."""
    while True:
        prepared = [prepare(name, outputs, read_stored(database, name), options) for name, outputs in sent.items()]
        with suppress(OvertakenError):
            commit(database, prepared)
            return prepared


def rebuild(database: Database, recording: str, options: IndexOptions) -> None:
    """Build a recording again from its stored transcripts."""
    while stored := read_stored(database, recording):
        with suppress(OvertakenError):
            commit(database, [prepare(recording, [], stored, options)])
            return


def rebuild_outdated(database: Database, track: Callable[[Sequence[str]], Iterable[str]] = iter) -> bool:
    """Rebuild the networks that another version of the indexer or of a language built. True if there were any."""
    table = schema.recordings
    outdated: list[str] = []
    with database.read() as connection:
        for language, builder in connection.execute(select(table.c.language, table.c.builder).distinct()).all():
            with suppress(MissingExtraError):  # the other languages can still be searched
                if builder != builder_version(language):
                    chosen = select(table.c.id).where(table.c.language == language, table.c.builder == builder)
                    outdated += connection.scalars(chosen)
    for recording in track(outdated) if outdated else ():
        rebuild(database, recording, IndexOptions())
    return bool(outdated)
