"""Rows as a table for people, or as tsv, csv or JSON."""

import csv
import sys
from collections.abc import Collection, Sequence
from enum import StrEnum

from typer import echo, style

from saidwhen.app.cli.console import plain

Cell = str | int | float | bool


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


class RowFormat(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """Padded by hand: a rich table takes seconds for thousands of rows, and cuts digits to fit a terminal."""
    from rich.cells import cell_len

    columns: list[Sequence[str]] = list(zip(*rows, strict=True))
    for position, cells in enumerate(columns):
        if position not in left or position < len(columns) - 1:
            width = max(lengths := list(map(cell_len, cells)))
            pad = str.ljust if position in left else str.rjust
            columns[position] = [
                pad(cell, width + len(cell) - length) for cell, length in zip(cells, lengths, strict=True)
            ]
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def shortened(text: str, width: int) -> str:
    return plain(text if len(text) <= width else f"{text[: width - 1]}…")


def print_json(document: object) -> None:
    import orjson

    print(orjson.dumps(document, option=orjson.OPT_INDENT_2).decode())


def print_rows(header: Sequence[str], rows: Sequence[Sequence[Cell]], format: RowFormat, indent: str = "") -> None:
    if format is RowFormat.JSON:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    elif format is RowFormat.TABLE:
        if rows:
            texts = [[name.replace("_", " ") for name in header], *([*map(_shown, row)] for row in rows)]
            first, *rest = aligned(texts, [at for at, cell in enumerate(rows[0]) if isinstance(cell, str | bool)])
            echo(indent + f"\n{indent}".join([style(first, dim=True), *rest]))
    elif format is RowFormat.CSV:
        from saidwhen.indexer.files.tables import as_text

        lines = ([as_text(_written(cell)) for cell in row] for row in [header, *rows])
        csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
    else:
        sys.stdout.writelines("\t".join(map(_written, row)) + "\n" for row in [header, *rows])


def _written(cell: Cell) -> str:
    return str(cell).lower() if isinstance(cell, bool) else plain(str(cell))


def _shown(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return plain(cell) if isinstance(cell, str) else format(cell, ".3f" if isinstance(cell, float) else ",")
