"""Indexing many files: workers read and align them, and this process stores the results in order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from app.indexing.preparing import IndexOptions, Prepared, prepare
from app.indexing.storing import commit, read_stored
from app.indexing.workers import map_ahead, map_in_processes
from app.store.database import Database
from app.store.recordings import OvertakenError, Stored
from indexer.errors import InputError, OutputError
from indexer.folders import Batch, Delivery, FileRead, Skipped, load, names

if TYPE_CHECKING:
    from app.cluster import Cluster

Parcel = tuple[Batch, Mapping[str, Stored | None]]
"""All that a worker on another machine needs."""


@dataclass(frozen=True)
class Outcome:
    """What became of one recording's files."""

    recording: str
    files: Sequence[FileRead]
    prepared: Prepared | None
    failures: Sequence[str]


@dataclass(frozen=True)
class Report:
    """What became of one batch."""

    outcomes: list[Outcome] = field(default_factory=list)
    skipped: Sequence[Skipped] = ()
    failures: Sequence[str] = ()


def index_batches(
    database: Database, batches: Sequence[Batch], options: IndexOptions, cluster: "Cluster | None" = None
) -> Iterator[Report]:
    """Each report comes once its recordings are stored."""
    if cluster:
        parcels = (_to_parcel(database, batch) for batch in batches)
        reports = map_ahead(cluster, partial(_prepare_parcel, options), parcels, 2 * cluster.cores)
    else:
        database.close()  # an open SQLite connection must not cross a fork
        reports = map_in_processes(partial(_prepare_from_disk, database.location, options), batches)
    return _stored(database, zip(batches, reports, strict=True), options)


def _stored(database: Database, reports: Iterator[tuple[Batch, Report]], options: IndexOptions) -> Iterator[Report]:
    seen: set[str] = set()
    for batch, report in reports:
        deliveries: list[Delivery] = []
        for position, outcome in enumerate(report.outcomes):
            # What this run has just stored is never replaced: that would lose a recording without a word.
            is_repeat = outcome.recording in seen
            own = replace(options, replace=False) if is_repeat else options
            while is_repeat or not _committed(database, outcome):
                deliveries = deliveries or load(batch).recordings
                delivery = deliveries[position]
                outcome = _prepare_delivery(delivery, read_stored(database, delivery.recording), own)
                report.outcomes[position], is_repeat = outcome, False
            if outcome.prepared:
                seen.add(outcome.recording)
        yield report


def _committed(database: Database, outcome: Outcome) -> bool:
    with suppress(OvertakenError):
        commit(database, [outcome.prepared] if outcome.prepared else [])
        return True
    return False


def _prepare_from_disk(location: str, options: IndexOptions, batch: Batch) -> Report:
    with closing(Database(location)) as database:
        return _prepare_batch(batch, partial(read_stored, database), options)


def _to_parcel(database: Database, batch: Batch) -> Parcel:
    """With what is stored under the files' stems. A file that names another stored recording is redone here."""
    stems = {names.parse(path.name).recording for path in batch.files}
    return batch.with_contents(), {stem: read_stored(database, stem) for stem in stems}


def _prepare_parcel(options: IndexOptions, parcel: Parcel) -> Report:
    batch, stored = parcel
    return _prepare_batch(batch, stored.get, options)


def _prepare_batch(batch: Batch, find: Callable[[str], Stored | None], options: IndexOptions) -> Report:
    loaded = load(batch)
    outcomes = [_prepare_delivery(delivery, find(delivery.recording), options) for delivery in loaded.recordings]
    return Report(outcomes, loaded.skipped, loaded.failures)


def _prepare_delivery(delivery: Delivery, stored: Stored | None, options: IndexOptions) -> Outcome:
    """An output that can't be used is left out, and the rest are indexed, unless it is unclear who is right."""
    transcripts, files = delivery.transcripts, delivery.files
    failures: list[str] = []
    while True:
        try:
            return Outcome(
                delivery.recording, files, prepare(delivery.recording, transcripts, stored, options), failures
            )
        except InputError as error:
            culprits = set(error.recognizers) if isinstance(error, OutputError) else set()
            blamed = [file for file in files if file.recognizer in culprits] or files
            failures.append(f"{', '.join(dict.fromkeys(file.path for file in blamed))}: {error}")
            transcripts = tuple(transcript for transcript in transcripts if transcript.recognizer not in culprits)
            files = tuple(file for file in files if file not in blamed)
            if not files:
                return Outcome(delivery.recording, files, None, failures)
