"""Indexing many files: workers read and align them, and this process stores the results in order.

SQLAlchemy is imported late, so that the workers for a new database need not wait for it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from saidwhen.app.indexing.parcels import (
    Batch,
    Delivery,
    Parcel,
    Report,
    prepare_batch,
    prepare_delivery,
    prepare_parcel,
)
from saidwhen.app.indexing.preparing import IndexOptions
from saidwhen.app.indexing.workers import map_ahead, map_in_processes
from saidwhen.indexer.files.finding import recording_of
from saidwhen.indexer.reading import read_files

if TYPE_CHECKING:
    from saidwhen.app.cluster import Cluster
    from saidwhen.app.store.database import Database


def open_and_index(
    location: str,
    open_database: Callable[[str], "Database"],
    batches: Sequence[Batch],
    options: IndexOptions,
    cluster: "Cluster | None",
) -> tuple["Database", Iterator[Report]]:
    """Making a database takes about as long as aligning an hour, so for a new one the workers start first."""
    if cluster or "://" in location or Path(location).expanduser().exists():
        database = open_database(location)
        return database, index_batches(database, batches, options, cluster)
    reports = map_in_processes(partial(prepare_parcel, options), [(batch, {}) for batch in batches], is_busy=True)
    database = open_database(location)
    return database, _stored(database, batches, reports, options)


def index_batches(
    database: "Database", batches: Sequence[Batch], options: IndexOptions, cluster: "Cluster | None" = None
) -> Iterator[Report]:
    """Each report comes once its recordings are stored."""
    if cluster:
        parcels = (_to_parcel(database, batch) for batch in batches)
        reports = map_ahead(cluster, partial(prepare_parcel, options), parcels, 2 * cluster.cores)
    else:
        database.close()  # an open SQLite connection must not cross a fork
        reports = map_in_processes(partial(_prepare_from_disk, database.location, options), batches)
    return _stored(database, batches, reports, options)


def _stored(
    database: "Database", batches: Sequence[Batch], reports: Iterator[Report], options: IndexOptions
) -> Iterator[Report]:
    from saidwhen.app.indexing.storing import read_stored, try_commit

    seen: set[str] = set()
    for batch, report in zip(batches, reports, strict=True):
        deliveries: list[Delivery] = []
        for position, outcome in enumerate(report.outcomes):
            # What this run has just stored is never replaced: that would lose a recording without a word.
            is_repeat = outcome.recording in seen
            own = replace(options, replace=False) if is_repeat else options
            while is_repeat or (outcome.prepared and not try_commit(database, [outcome.prepared])):
                deliveries = deliveries or list(read_files(batch).recordings.items())
                delivery = deliveries[position]
                outcome = prepare_delivery(delivery, read_stored(database, delivery[0]), own)
                report.outcomes[position], is_repeat = outcome, False
            if outcome.prepared:
                seen.add(outcome.recording)
        yield report


def _prepare_from_disk(location: str, options: IndexOptions, batch: Batch) -> Report:
    from saidwhen.app.indexing.storing import read_stored
    from saidwhen.app.store.database import Database

    with closing(Database(location)) as database:
        return prepare_batch(batch, partial(read_stored, database), options)


def _to_parcel(database: "Database", batch: Batch) -> Parcel:
    """With what is stored under the files' stem. A file that names another stored recording is redone here."""
    from saidwhen.app.indexing.storing import read_stored

    return [file.loaded() for file in batch], {recording_of(batch): read_stored(database, recording_of(batch))}
