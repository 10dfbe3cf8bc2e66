"""saidwhen index"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import Db, merge_blocks, open_database
from app.cli.console import fail, plain, say, tracked
from indexer.errors import InputError
from indexer.recipe import Selection, Unit
from indexer.transcript import Kind

if TYPE_CHECKING:
    from app.indexing.batches import Outcome
    from app.indexing.preparing import IndexOptions
    from app.store.database import Database
    from indexer.folders import Batch, Skipped


def index(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders named after recognizers.")],
    db: Db = None,
    language: Annotated[
        str | None, typer.Option(help="The language spoken.", show_default="the recording's, the file's or en")
    ] = None,
    selection: Annotated[
        Selection | None, typer.Option(help="How to shrink the networks.", show_default="the recording's or auto")
    ] = None,
    kind: Annotated[
        list[str] | None, typer.Option(metavar="NAME=KIND", help=f"What a recognizer writes: {', '.join(Kind)}.")
    ] = None,
    unit: Annotated[Unit | None, typer.Option(help="Force one unit throughout.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Let other speech replace a stored recording.")] = False,
) -> None:
    """Index recognizers' outputs. Files with the same stem are one recording."""
    from app.indexing.preparing import IndexOptions, parse_kinds
    from indexer.folders import survey
    from indexer.languages import get_language

    options = IndexOptions(language and get_language(language).code, selection, unit, parse_kinds(kind or []), replace)
    found = survey(paths)
    _report(found.skipped, found.failures)
    if not found.batches:
        raise typer.Exit(1) if found.failures else InputError("There are no transcripts there.")
    if not index_files(open_database(db, create=True), found.batches, options) or found.failures:
        raise typer.Exit(1)


def index_files(database: "Database", batches: Sequence["Batch"], options: "IndexOptions") -> bool:
    """Index, and print a line for each recording. False if anything failed."""
    from app.indexing.batches import index_batches

    statuses: Counter[str] = Counter()
    recognizers = set()
    failed = 0
    for report in tracked(index_batches(database, batches, options), "Indexing", len(batches)):
        failures = [*report.failures, *(failure for outcome in report.outcomes for failure in outcome.failures)]
        _report(report.skipped, failures)
        failed += len(failures)
        for outcome in report.outcomes:
            if outcome.prepared:
                print(plain(f"{outcome.recording}: {outcome.prepared.status}, from {_sources(outcome)}"), flush=True)
                statuses[outcome.prepared.status] += 1
                recognizers |= {file.recognizer for file in outcome.files}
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
