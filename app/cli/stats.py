"""saidwhen stats"""

from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, open_archive
from saidwhen.app.cli.tables import ReportFormat, aligned


def stats(
    db: Db = None, format: Annotated[ReportFormat, typer.Option(help="How to print them.")] = ReportFormat.TABLE
) -> None:
    """Show the size of the index."""
    size = open_archive(db).recordings.size()
    if format is ReportFormat.JSON:
        print(size.model_dump_json(indent=2))
        return
    counts = [("arcs before selection", size.arcs_before_selection)]
    for name, parts in (
        ("arcs", size.arcs_by_unit),
        ("bytes stored", size.bytes_by_content),
        ("bytes on disk", size.bytes_on_disk),
    ):
        counts += [(name, sum(parts.values())), *((f"  {part}", count) for part, count in parts.items())]
    rows = [
        ("recordings", f"{size.recordings:,}", f"{size.seconds / 3600:.2f} hours "),
        ("words", f"{size.words:,}", ""),
    ]
    rows += [(name, f"{count:,}", f"{count / max(1, size.words):.2f} a word") for name, count in counts]
    print(*aligned(rows), sep="\n")
