"""saidwhen index and saidwhen reindex"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, Encoding, Kinds, Ray, new_executor, open_archive, until_command_ends
from saidwhen.app.cli.console import fail, plain, say
from saidwhen.app.cli.media import LinkMedia
from saidwhen.app.cli.transcribe import CtcModel, Device, Recognizers, Track, WhisperModel
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError
from saidwhen.indexer.files.layout import IdFrom
from saidwhen.indexer.files.names import is_media
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.recognizers import DEFAULT_DEVICE

if TYPE_CHECKING:
    from saidwhen.app.archive.archive import Archive
    from saidwhen.app.archive.report import Indexed, IndexReport, OutputRead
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
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Transcripts, audio, or folders of them.")],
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
    as_: Annotated[
        str | None,
        typer.Option("--as", metavar="RECOGNIZER", help="Who wrote the transcripts.", show_default="by their paths"),
    ] = None,
    id_from: Annotated[
        IdFrom | None, typer.Option(help="Whose name is a recording's id.", show_default="by the files' names")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be done, and store nothing.")] = False,
    sync: Annotated[
        bool, typer.Option("--sync", help="Also follow renames, and remove what has gone from these folders.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Sync whenever the folders change, until Ctrl-C.")] = False,
) -> None:
    """Index recognizers' outputs, or transcribe and index audio. Files with the same stem are one recording."""
    from saidwhen.app.archive.choices import AudioChoices, IndexChoices
    from saidwhen.app.archive.syncing import check_folders
    from saidwhen.indexer.files.finding import find

    choices = IndexChoices.checked(
        language=language, encoding=encoding, selection=selection, unit=unit, kind=kind or [], replace=replace
    )
    audio = AudioChoices(recognizers, whisper_model, ctc_model, None, device, track, link_media)
    if watch and dry_run:
        raise InputError("--watch stores what it finds, so it can't be a dry run. Try --sync --dry-run.")
    look = partial(find, paths, exclude or (), id_from, as_)
    found = look()
    if sync or watch:
        check_folders(paths, found)
    if not (found.groups or found.media):  # a slip in the command must leave no empty database behind
        _print_problems(found)
        raise typer.Exit(1) if found.failures else InputError(NOTHING)
    archive = _open_to_try(db, model, ray) if dry_run else open_archive(db, True, model, ray)
    if watch:
        with suppress(KeyboardInterrupt):
            _watch(archive.database.name, look, found, lambda it: archive.sync_each(paths, it, choices, audio))
        return
    if sync:
        reports = archive.sync_each(paths, found, choices, audio, dry_run)
    else:
        reports = archive.index_each(found, [], choices, audio, dry_run)
    statuses, read = _follow(reports, dry_run=dry_run)
    if not statuses:
        raise InputError(NOTHING)
    if read and not sync and (unused := sorted(choices.kinds().keys() - read)):
        say(f"Warning: --kind names {', '.join(unused)}, but the recognizers are {', '.join(sorted(read))}.")
    _sum_up("a dry run, which stored nothing" if dry_run else archive.database.name, statuses)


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


def _open_to_try(db: str | None, model: Path | None, ray: str | None) -> "Archive":
    """Where there is no database yet, an empty one that is thrown away stands in for it."""
    from saidwhen.app.archive.archive import Archive
    from saidwhen.app.settings import load_settings

    with suppress(NotFoundError):
        return open_archive(db, model=model, ray=ray, rebuild=False)
    scratch = Path(until_command_ends.enter_context(TemporaryDirectory()), "dry.db")
    settings = load_settings(db=str(scratch), model=model).for_archive
    settings["data"] = None
    return until_command_ends.enter_context(Archive(**settings, executor=new_executor(ray), create=True))


def _watch(
    database: str, look: Callable[[], "Found"], first: "Found", sync: Callable[["Found"], Iterator["IndexReport"]]
) -> None:
    """A problem is told once for as long as it lasts."""
    from saidwhen.app.archive.watching import changes

    told, problems, must_retry = set[object](), set[object](), False

    def is_new(problem: object) -> bool:
        problems.add(problem)
        return problem not in told

    def news(reports: Iterator["IndexReport"]) -> Iterator["IndexReport"]:
        for report in reports:
            report.recordings = [it for it in report.recordings if it.status != "unchanged"]
            report.skipped = list(filter(is_new, report.skipped))
            report.failures = [it for it in report.failures if is_new(str(it))]
            report.unchanged = []
            yield report

    def is_retry_due() -> bool:
        return must_retry

    say(f"Watching for changes, to keep {database} in step. Ctrl-C ends it.")
    for found in changes(look, first, is_retry_due):
        told, problems, must_retry = problems, set(), False
        try:
            _follow(news(sync(found)))
        except (InputError, StorageError, OSError) as error:
            must_retry = not isinstance(error, InputError)  # the cause may pass with no change to the files
            if is_new(str(error)):
                fail(str(error))


def _follow(
    reports: Iterable["IndexReport"], with_outputs: bool = True, dry_run: bool = False
) -> tuple[Counter[str], set[str]]:
    """Print a line for each recording as it is stored. Gives the counts of what happened, and the recognizers read."""
    latest, failures, recognizers = dict[str, str](), 0, set()
    for report in reports:
        _print_problems(report)
        for it in report.recordings:
            if latest.get(it.recording, "unchanged") == "unchanged":  # its audio may follow its transcript
                latest[it.recording] = it.status
        failures += len(report.failures)
        latest |= {it: "unchanged" for it in report.unchanged if it not in latest}
        for old in report.renamed:
            latest.pop(old, None)
        latest |= dict.fromkeys(report.renamed.values(), "renamed") | dict.fromkeys(report.removed, "removed")
        latest |= {it: "to transcribe" for it in report.unheard if it not in latest}
        lines = [f"{new}: renamed, from {old}" for old, new in report.renamed.items()]
        lines += [f"{it}: removed" for it in report.removed]
        lines += [f"{it}: to transcribe, from {file}" for it, file in report.unheard.items()]
        for line in lines:
            print(plain(line), flush=True)
        for recording, file in report.attached.items():
            say(f"{'Would attach' if dry_run else 'Attached'} {file} to {recording}.")
        for indexed in report.recordings:
            outputs = f", {_outputs(indexed)}" if with_outputs else ""
            language = f", in {indexed.language}" if dry_run else ""
            print(plain(f"{indexed.recording}: {indexed.status}{language}{outputs}"), flush=True)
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
    def source(it: "OutputRead") -> str:
        return f"audio in {indexed.language}" if is_media(it.file) and it.format == "native" else it.format

    read = ", ".join(dict.fromkeys(f"{it.recognizer} ({source(it)})" for it in indexed.read))
    others = ", ".join(sorted(set(indexed.recognizers) - {it.recognizer for it in indexed.read}))
    if not read:
        return f"holding {others}"
    return f"from {read}, beside {others}" if others else f"from {read}"


def _print_problems(report: "IndexReport | Found") -> None:
    for path, reason in report.skipped:
        say(f"Skipped {path}: {reason}")
    for failure in report.failures:
        fail(str(failure))
