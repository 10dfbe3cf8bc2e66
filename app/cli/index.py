"""saidwhen index and saidwhen reindex"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, Encoding, Kinds, Ray, open_archive
from saidwhen.app.cli.console import fail, plain, say
from saidwhen.app.cli.media import LinkMedia
from saidwhen.app.cli.transcribe import CtcModel, Device, Recognizers, Track, WhisperModel
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.names import is_media
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.recognizers import DEFAULT_DEVICE

if TYPE_CHECKING:
    from saidwhen.app.archive.report import Indexed, IndexReport
    from saidwhen.indexer.files.finding import Found

NOTHING = "There are no transcripts there."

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
        str | None,
        typer.Option(help="The language spoken.", show_default="the recording's, the file's, detected in audio, or en"),
    ] = None,
    selection: SelectionChoice = None,
    kind: Kinds = None,
    unit: ForcedUnit = None,
    model: ClassifierFile = None,
    ray: Ray = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Leave out such files and folders.")] = None,
    encoding: Encoding = None,
    replace: Annotated[bool, typer.Option("--replace", help="Let other speech replace a stored recording.")] = False,
    recognizers: Recognizers = None,
    whisper_model: WhisperModel = None,
    ctc_model: CtcModel = None,
    device: Device = DEFAULT_DEVICE,
    track: Track = None,
    link_media: LinkMedia = False,
) -> None:
    """Index recognizers' outputs, or transcribe and index audio. Files with the same stem are one recording."""
    from saidwhen.app.archive.choices import AudioChoices, IndexChoices
    from saidwhen.indexer.files.finding import find

    choices = IndexChoices.checked(
        language=language, encoding=encoding, selection=selection, unit=unit, kind=kind or [], replace=replace
    )
    audio = AudioChoices(recognizers, whisper_model, ctc_model, None, device, track, link_media)
    found = find(paths, exclude or ())
    if not (found.groups or found.media):  # a slip in the command must leave no empty database behind
        _print_problems(found)
        raise typer.Exit(1) if found.failures else InputError(NOTHING)
    archive = open_archive(db, True, model, ray)
    statuses, read = _follow(archive.index_each(found, [], choices, audio))
    if not statuses:
        raise InputError(NOTHING)
    if read and (unused := sorted(choices.kinds().keys() - read)):
        say(f"Warning: --kind names {', '.join(unused)}, but the recognizers are {', '.join(sorted(read))}.")
    _sum_up(archive.database.name, statuses)


def reindex(
    recordings: Annotated[
        list[str] | None, typer.Argument(metavar="[RECORDING]...", help="Their ids.", show_default="all")
    ] = None,
    db: Db = None,
    selection: SelectionChoice = None,
    unit: ForcedUnit = None,
    model: ClassifierFile = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Forget the model and thresholds that each recording was built with.")
    ] = False,
) -> None:
    """Build the networks again from the stored transcripts, under other settings."""
    from saidwhen.app.archive.choices import IndexChoices

    archive = open_archive(db, model=model)
    reports = archive.reindex_each(recordings or (), IndexChoices(selection=selection, unit=unit), reset)
    statuses, _ = _follow(reports, with_outputs=False)
    _sum_up(archive.database.name, statuses)


def _follow(reports: Iterable["IndexReport"], with_outputs: bool = True) -> tuple[Counter[str], set[str]]:
    """Print a line for each recording as it is stored. Gives the counts of what happened, and the recognizers read."""
    latest, failures, recognizers = dict[str, str](), 0, set()
    for report in reports:
        _print_problems(report)
        for it in report.recordings:
            if latest.get(it.recording, "unchanged") == "unchanged":  # its audio may follow its transcript
                latest[it.recording] = it.status
        failures += len(report.failures)
        for recording, file in report.attached.items():
            say(f"Attached {file} to {recording}.")
        for indexed in report.recordings:
            outputs = f", {_outputs(indexed)}" if with_outputs else ""
            print(plain(f"{indexed.recording}: {indexed.status}{outputs}"), flush=True)
            for note in indexed.notes:
                say(f"{indexed.recording}: {note}")
            recognizers |= {it.recognizer for it in indexed.read}
    return Counter([*latest.values(), *["failed"] * failures]), recognizers


def _sum_up(database: str, statuses: Counter[str]) -> None:
    counts = [f"{count:,} {status}" for status, count in sorted(statuses.items(), key=lambda it: it[0] == "failed")]
    say(f"Recordings in {database}: {', '.join(counts) or 'none'}.")
    if statuses["failed"]:
        raise typer.Exit(1)


def _outputs(indexed: "Indexed") -> str:
    heard = f"audio in {indexed.language}"
    read = ", ".join(
        dict.fromkeys(f"{it.recognizer} ({heard if is_media(it.file) else it.format})" for it in indexed.read)
    )
    others = ", ".join(sorted(set(indexed.recognizers) - {it.recognizer for it in indexed.read}))
    if not read:
        return f"holding {others}"
    return f"from {read}, beside {others}" if others else f"from {read}"


def _print_problems(report: "IndexReport | Found") -> None:
    for path, reason in report.skipped:
        say(f"Skipped {path}: {reason}")
    for failure in report.failures:
        fail(str(failure))
