"""Storing outputs, beside other writers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from sqlalchemy import select

from saidwhen.app.indexing.preparing import IndexOptions, Prepared, Status, prepare
from saidwhen.app.indexing.workers import map_in_processes
from saidwhen.app.media import sweep
from saidwhen.app.store import media, models, recordings, schema
from saidwhen.app.store.database import Database
from saidwhen.app.store.recordings import OvertakenError
from saidwhen.app.store.rows import Stored
from saidwhen.indexer.build import is_outdated
from saidwhen.indexer.errors import InputError, MissingExtraError
from saidwhen.indexer.model.transcript import Transcript

# A worker opens the database once for a task, which for short recordings takes longer than building one.
MOST_PER_TASK = 16


def read_stored(database: Database, recording: str) -> Stored | None:
    with database.read() as connection:
        stored = recordings.read_stored(connection, recording)
        if stored and stored.recipe.model:
            return replace(stored, classifier=models.find(connection, stored.recipe.model))
        return stored


def commit(database: Database, prepared: Iterable[Prepared]) -> None:
    """All in one transaction. Raises OvertakenError if another writer changed one of the recordings first."""
    if changes := [(change.rows, change) for change in prepared if change.rows]:
        with database.write() as connection:
            for rows, change in changes:
                recordings.write(connection, rows, change.revision)
                if change.status is Status.REPLACED:  # its audio is of the old speech
                    media.remove(connection, recordings.require(connection, change.recording)["key"])
                if rows.classifier:
                    models.keep(connection, rows.classifier)
        if any(change.status is Status.REPLACED for _, change in changes):
            sweep(database)


def try_commit(database: Database, prepared: Iterable[Prepared]) -> bool:
    """False, with nothing stored, if another writer was first."""
    with suppress(OvertakenError):
        commit(database, prepared)
        return True
    return False


def index(database: Database, sent: Mapping[str, Sequence[Transcript]], options: IndexOptions) -> list[Prepared]:
    """Add outputs to recordings, all or none. Networks are built outside the transaction, and again if overtaken."""
    while True:
        prepared = [prepare(name, outputs, read_stored(database, name), options) for name, outputs in sent.items()]
        if try_commit(database, prepared):
            return prepared


def rebuild(database: Database, recording: str, options: IndexOptions) -> Prepared | None:
    """Build a recording again from its stored transcripts. None if it is gone."""
    while stored := read_stored(database, recording):
        if try_commit(database, [prepared := prepare(recording, [], stored, options)]):
            return prepared
    return None


def rebuild_many(
    database: Database, names: Sequence[str], options: IndexOptions
) -> Iterator[tuple[str, Status | InputError]]:
    """Workers build, and this process stores. A recording that can't be built stays as it was."""
    database.close()  # an open SQLite connection must not cross a fork
    size = 1 + min(MOST_PER_TASK, len(names) // 16)
    tasks = [names[first : first + size] for first in range(0, len(names), size)]
    outcomes = map_in_processes(partial(_prepare_again, database.location, options), tasks)
    return _stored_again(database, chain.from_iterable(outcomes), options)


def _prepare_again(
    location: str, options: IndexOptions, names: Sequence[str]
) -> list[tuple[str, Prepared | InputError]]:
    outcomes: list[tuple[str, Prepared | InputError]] = []
    with closing(Database(location)) as database:
        for name in names:
            try:
                if stored := read_stored(database, name):
                    outcomes.append((name, prepare(name, [], stored, options)))
            except InputError as error:
                outcomes.append((name, error))
    return outcomes


def _stored_again(
    database: Database, outcomes: Iterable[tuple[str, Prepared | InputError]], options: IndexOptions
) -> Iterator[tuple[str, Status | InputError]]:
    for name, outcome in outcomes:
        if isinstance(outcome, InputError):
            yield name, outcome
            continue
        if try_commit(database, [outcome]):
            yield name, outcome.status
        elif again := rebuild(database, name, options):
            yield name, again.status


def rebuild_outdated(database: Database, track: Callable[[Sequence[str]], Iterable[str]] = iter) -> bool:
    """Rebuild the networks that another version of the indexer or of a language built. True if there were any."""
    table = schema.recordings
    outdated: list[str] = []
    with database.read() as connection:
        for language, builder in connection.execute(select(table.c.language, table.c.builder).distinct()).all():
            with suppress(MissingExtraError):  # the other languages can still be searched
                if is_outdated(builder, language):
                    chosen = select(table.c.id).where(table.c.language == language, table.c.builder == builder)
                    outdated += connection.scalars(chosen)
    for recording in track(outdated) if outdated else ():
        rebuild(database, recording, IndexOptions(classifier=None, thresholds={}))
    return bool(outdated)
