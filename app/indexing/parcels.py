"""Reading and aligning a batch of files, with no database at hand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from saidwhen.app.indexing.preparing import IndexOptions, Prepared, prepare
from saidwhen.app.store.rows import Stored
from saidwhen.indexer.errors import InputError, OutputError
from saidwhen.indexer.files.finding import File, Skipped
from saidwhen.indexer.reading import Sourced, read_files

Batch = Sequence[File]
Delivery = tuple[str, list[Sourced]]


class FileRead(NamedTuple):
    path: str
    format: str
    recognizer: str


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


def prepare_parcel(options: IndexOptions, parcel: Parcel) -> Report:
    batch, stored = parcel
    return prepare_batch(batch, stored.get, options)


def prepare_batch(batch: Batch, find: Callable[[str], Stored | None], options: IndexOptions) -> Report:
    contents = read_files(batch)
    outcomes = [prepare_delivery(delivery, find(delivery[0]), options) for delivery in contents.recordings.items()]
    return Report(outcomes, contents.skipped, list(map(str, contents.failures)))


def prepare_delivery(delivery: Delivery, stored: Stored | None, options: IndexOptions) -> Outcome:
    """An output that can't be used is left out, and the rest are indexed, unless it is unclear who is right."""
    recording, outputs = delivery
    transcripts = tuple(it.transcript for it in outputs)
    files = tuple(dict.fromkeys(FileRead(it.file, it.format, it.transcript.recognizer) for it in outputs))
    failures: list[str] = []
    while True:
        try:
            return Outcome(recording, files, prepare(recording, transcripts, stored, options), failures)
        except InputError as error:
            culprits = set(error.recognizers) if isinstance(error, OutputError) else set()
            blamed = [file for file in files if file.recognizer in culprits] or files
            failures.append(f"{', '.join(dict.fromkeys(file.path for file in blamed))}: {error}")
            transcripts = tuple(transcript for transcript in transcripts if transcript.recognizer not in culprits)
            files = tuple(file for file in files if file not in blamed)
            if not files:
                return Outcome(recording, files, None, failures)
