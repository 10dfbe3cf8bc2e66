"""Looking after an archive: saidwhen stats, delete, export and import"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from saidwhen.app.cli.common import Db, open_archive
from saidwhen.app.cli.console import fail, say
from saidwhen.app.cli.tables import ReportFormat, aligned
from saidwhen.indexer.errors import quoted

if TYPE_CHECKING:
    from saidwhen.app.archive.backup.format import BackupContents


def stats(
    db: Db = None, format: Annotated[ReportFormat, typer.Option(help="How to print them.")] = ReportFormat.TABLE
) -> None:
    """Show the size of the index."""
    size = open_archive(db).recordings.size()
    if format is ReportFormat.JSON:
        print(size.model_dump_json(indent=2))
        return
    counts = [
        *_with_parts("bytes on disk", size.bytes_on_disk),
        *_with_parts("bytes stored", size.bytes_by_content),
        *_with_parts("arcs", size.arcs_by_unit),
        ("arcs before selection", size.arcs_before_selection),
    ]
    rows = [
        ("recordings", f"{size.recordings:,}", f"{size.seconds / 3600:.2f} hours "),
        ("words", f"{size.words:,}", ""),
    ]
    rows += [(name, f"{count:,}", f"{count / max(1, size.words):.2f} a word") for name, count in counts]
    print(*aligned(rows), sep="\n")


def _with_parts(name: str, parts: Mapping[Any, int]) -> list[tuple[str, int]]:
    return [(name, sum(parts.values())), *((f"  {part}", count) for part, count in parts.items())]


def delete(
    recordings: Annotated[list[str], typer.Argument(metavar="ID...", help="The recordings' ids.")],
    recognizer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Remove only this recognizer's outputs.")
    ] = None,
    db: Db = None,
) -> None:
    """Remove recordings, with their transcripts and media."""
    open_archive(db).delete(*recordings, recognizer=recognizer)
    named = recordings[0] if len(set(recordings)) == 1 else f"{len(set(recordings)):,} recordings"
    say(f"Deleted {named}." if recognizer is None else f"Deleted the outputs of {recognizer} from {named}.")


def export(file: Annotated[Path, typer.Argument(help="The ZIP file to write.")], db: Db = None) -> None:
    """Back up the recordings, lexicon, models and media in one file. The service may go on running."""
    # Outdated networks are not rebuilt first: a backup holds none, and should change nothing.
    archive = open_archive(db, rebuild=False)
    contents, lost = archive.backups.export(file)
    for recording in lost:
        fail(
            f"The media of {quoted(recording)} is gone from {archive.media.folder} or its link, so the backup lacks it."
        )
    say(f"Exported to {file}: {_counts(contents)}.")
    if lost:
        raise typer.Exit(1)


def restore(file: Annotated[Path, typer.Argument(help="A file from `saidwhen export`.")], db: Db = None) -> None:
    """Fill a new database from a backup."""
    from saidwhen.app.archive.backup.reading import Backup

    Backup(file).close()  # a wrong file must not leave an empty database behind
    archive = open_archive(db, create=True)
    say(f"Imported into {archive.database.name}: {_counts(archive.backups.restore(file))}.")


def _counts(contents: "BackupContents") -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in contents)
