"""saidwhen index"""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, Ray, merge_blocks, open_database
from saidwhen.app.cli.console import fail, plain, say, tracked
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.model.transcript import Kind

if TYPE_CHECKING:
    from saidwhen.app.cluster import Cluster
    from saidwhen.app.indexing.parcels import Outcome, Report
    from saidwhen.app.indexing.preparing import IndexOptions
    from saidwhen.app.store.database import Database
    from saidwhen.indexer.files.finding import Skipped

SelectionChoice = Annotated[
    Selection | None, typer.Option(help="How to shrink the networks.", show_default="the recording's or auto")
]
ForcedUnit = Annotated[Unit | None, typer.Option(help="Force one unit throughout.")]
ClassifierFile = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="MODEL", help="A file from `saidwhen train`.", show_default="the recording's or the shipped"
    ),
]


def index(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Transcripts, audio, or folders named after recognizers.")
    ],
    db: Db = None,
    language: Annotated[
        str | None, typer.Option(help="The language spoken.", show_default="the recording's, the file's or en")
    ] = None,
    selection: SelectionChoice = None,
    kind: Annotated[
        list[str] | None, typer.Option(metavar="NAME=KIND", help=f"What a recognizer writes: {', '.join(Kind)}.")
    ] = None,
    unit: ForcedUnit = None,
    model: ClassifierFile = None,
    ray: Ray = None,
    replace: Annotated[bool, typer.Option("--replace", help="Let other speech replace a stored recording.")] = False,
) -> None:
    """Index recognizers' outputs, or transcribe and index audio. Files with the same stem are one recording."""
    from saidwhen.app.cluster import connect
    from saidwhen.app.indexing.batches import open_and_index
    from saidwhen.app.indexing.preparing import IndexOptions, parse_kinds
    from saidwhen.app.selection_settings import chosen_classifier
    from saidwhen.app.settings import load_settings
    from saidwhen.indexer.files.finding import find
    from saidwhen.indexer.languages import get_language

    code, kinds = language and get_language(language).code, parse_kinds(kind or [])
    options = IndexOptions(code, selection, unit, kinds, replace, chosen_classifier(model))
    found = find(paths)
    _report(found.skipped, list(map(str, found.failures)))
    if not found.groups and not found.media:
        raise typer.Exit(1) if found.failures else InputError("There are no transcripts there.")
    if found.media and code not in (None, "en"):
        raise InputError(f"{found.media[0]}: only English audio can be transcribed. Index a transcript of it instead.")
    location = load_settings(db=db).db
    with connect(ray) as cluster:
        database, reports = open_and_index(
            location, partial(open_database, create=True), found.groups, options, cluster
        )
        succeeded = not found.groups or follow(database, reports, len(found.groups), options)
        if found.media:
            succeeded &= index_audio(database, found.media, options, cluster)
    if not succeeded or found.failures:
        raise typer.Exit(1)


def index_audio(
    database: "Database", audio: Sequence[Path], options: "IndexOptions", cluster: "Cluster | None"
) -> bool:
    """Transcribe, index and attach. Outputs wait on disk until they are stored, so the same command can go on."""
    from saidwhen.app.cli.transcribe import transcribe_files
    from saidwhen.app.indexing.batches import index_batches
    from saidwhen.app.media import attach_file
    from saidwhen.indexer.files.finding import find

    out = database.folder("heard") / sha256(b"\0".join(bytes(path.resolve()) for path in audio)).hexdigest()[:16]
    failures = transcribe_files(audio, out, cluster=cluster)
    _report([], failures)
    heard = {path.stem: path for path in reversed(audio) if not any(it.startswith(f"{path}:") for it in failures)}
    stored = set()

    def attach(outcome: "Outcome") -> None:
        stored.add(outcome.recording)
        try:
            attach_file(database, outcome.recording, heard[outcome.recording])
        except InputError as error:
            say(f"Warning: the page can't play {outcome.recording}: {error}")

    outputs = [path for path in sorted(out.glob("*/*.json")) if path.stem in heard]
    batches = find(outputs).groups
    reports = index_batches(database, batches, options, cluster)
    succeeded = not batches or follow(database, reports, len(batches), options, attach)
    for path in outputs:
        if path.stem in stored:
            path.unlink()
    if succeeded:
        shutil.rmtree(out, ignore_errors=True)
        with suppress(OSError):  # another run's outputs are there
            out.parent.rmdir()
    return succeeded and not failures


def follow(
    database: "Database",
    reports: Iterator["Report"],
    batches: int,
    options: "IndexOptions",
    on_stored: Callable[["Outcome"], None] = lambda outcome: None,
) -> bool:
    """Print a line for each recording as it is stored, and then a summary. False if anything failed."""
    statuses: Counter[str] = Counter()
    recognizers = set()
    failed = 0
    for report in tracked(reports, "Indexing", batches):
        failures = [*report.failures, *(failure for outcome in report.outcomes for failure in outcome.failures)]
        _report(report.skipped, failures)
        failed += len(failures)
        for outcome in report.outcomes:
            if outcome.prepared:
                print(plain(f"{outcome.recording}: {outcome.prepared.status}, from {_sources(outcome)}"), flush=True)
                statuses[outcome.prepared.status] += 1
                recognizers |= {file.recognizer for file in outcome.files}
                on_stored(outcome)
    merge_blocks(database)
    if not statuses and not failed:
        raise InputError("There are no transcripts there.")
    if statuses and (unused := sorted(set(options.kinds) - recognizers)):
        say(f"Warning: --kind names {', '.join(unused)}, but the recognizers are {', '.join(sorted(recognizers))}.")
    counts = [f"{count:,} {status}" for status, count in statuses.items()] + [f"{failed:,} failed"] * bool(failed)
    say(f"Recordings in {database.name}: {', '.join(counts)}.")
    return not failed


def _sources(outcome: "Outcome") -> str:
    return ", ".join(f"{file.recognizer} ({file.format})" for file in outcome.files)


def _report(skipped: Sequence["Skipped"], failures: Sequence[str]) -> None:
    for path, reason in skipped:
        say(f"Skipped {path}: {reason}")
    for failure in failures:
        fail(failure)
