"""saidwhen stats"""

from enum import StrEnum
from typing import Annotated

import typer

from saidwhen.app.cli.common import Db, open_database


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def stats(db: Db = None, format: Annotated[Format, typer.Option(help="How to print them.")] = Format.TABLE) -> None:
    """Show the size of the index."""
    from saidwhen.app.catalogue import index_size

    size = index_size(open_database(db))
    if format is Format.JSON:
        print(size.model_dump_json(indent=2))
        return

    def row(name: str, count: int) -> None:
        print(f"{name:24}{count:>15,}{count / max(1, size.words):>10.2f} a word")

    print(f"{'recordings':24}{size.recordings:>15,}{size.seconds / 3600:>10.2f} hours")
    print(f"{'words':24}{size.words:>15,}")
    row("arcs before selection", size.arcs_before_selection)
    row("arcs", size.arcs)
    for unit, count in size.arcs_by_unit.items():
        row(f"  {unit}", count)
    row("bytes stored", size.bytes)
    for content, count in size.bytes_by_content.items():
        row(f"  {content}", count)
    row("bytes on disk", sum(size.bytes_on_disk.values()))
    for place, count in size.bytes_on_disk.items():
        row(f"  {place}", count)
