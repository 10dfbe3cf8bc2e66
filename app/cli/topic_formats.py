"""The ways in which `saidwhen topics` prints."""

import csv
import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from saidwhen.app.cli.console import plain
from saidwhen.app.cli.hit_formats import clock

if TYPE_CHECKING:
    from saidwhen.app.topics.describing import TopicModel

Cell = str | int | float | bool


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"


def print_rows(header: Sequence[str], rows: Sequence[Sequence[Cell]], format: Format) -> None:
    if format is Format.JSON:
        import orjson

        print(orjson.dumps([dict(zip(header, row, strict=True)) for row in rows], option=orjson.OPT_INDENT_2).decode())
    elif format is Format.TABLE:
        if rows:
            _print_table(header, rows)
    elif format is Format.CSV:
        from saidwhen.indexer.files.tables import as_text

        lines = ([as_text(_written(cell)) for cell in row] for row in [header, *rows])
        csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
    else:
        sys.stdout.writelines("\t".join(map(_written, row)) + "\n" for row in [header, *rows])


def print_reasons(model: "TopicModel", most: int | None = None) -> None:
    from typer import echo, style

    for topic in model.topics:
        echo(
            f"{style(plain(topic.name), bold=True)}: {len(topic.examples):,} example{'s' * (len(topic.examples) != 1)}"
        )
        rows = [
            (it.words, f"/{it.phonemes}/", it.count, it.recording, "~" * (not it.timed) + clock(it.start))
            for it in topic.reasons[:most]
        ]
        if rows:
            _print_table(("heard as", "sequence", "times", "as in", "at"), rows, indent="  ")
        echo()


def _written(cell: Cell) -> str:
    return str(cell).lower() if isinstance(cell, bool) else plain(str(cell))


def _shown(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return plain(cell) if isinstance(cell, str) else format(cell, ".3f" if isinstance(cell, float) else ",")


def _print_table(header: Sequence[str], rows: Sequence[Sequence[Cell]], indent: str = "") -> None:
    """Padded by hand, since a rich table takes seconds for thousands of rows."""
    from rich.cells import cell_len
    from typer import echo, style

    columns = []
    for name, cells in zip(header, zip(*rows, strict=True), strict=True):
        texts = [name.replace("_", " "), *map(_shown, cells)]
        width, is_text = max(map(cell_len, texts)), isinstance(cells[0], str | bool)
        gaps = [" " * (width - cell_len(text)) for text in texts]
        columns.append([text + gap if is_text else gap + text for text, gap in zip(texts, gaps, strict=True)])
    first, *rest = (indent + "  ".join(line).rstrip() for line in zip(*columns, strict=True))
    echo("\n".join([style(first, dim=True), *rest]))
