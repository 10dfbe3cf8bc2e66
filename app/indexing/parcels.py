"""Reading and aligning a batch of files, with no database at hand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from saidwhen.app.indexing.preparing import IndexOptions, Prepared, prepare
from saidwhen.app.store.rows import Stored
from saidwhen.indexer.errors import InputError, OutputError
from saidwhen.indexer.folders import Batch, Delivery, FileRead, Skipped, load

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
    language: str | None = None
    """The one that the files were read with."""


def prepare_parcel(options: IndexOptions, parcel: Parcel) -> Report:
    batch, stored = parcel
    return prepare_batch(batch, stored.get, options)


def prepare_batch(batch: Batch, find: Callable[[str], Stored | None], options: IndexOptions) -> Report:
    stored = find(batch.stem)
    language = options.language or (stored.recipe.language if stored else None)
    loaded = load(batch, language)
    outcomes = [
        prepare_delivery(delivery, stored if delivery.recording == batch.stem else find(delivery.recording), options)
        for delivery in loaded.recordings
    ]
    return Report(outcomes, loaded.skipped, loaded.failures, language)


def prepare_delivery(delivery: Delivery, stored: Stored | None, options: IndexOptions) -> Outcome:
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
