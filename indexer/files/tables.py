"""Term lists and tables, as people type them or save them from a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from saidwhen.indexer.errors import InputError, bad_line
from saidwhen.indexer.files.text import read_text

SEPARATORS = "\t,;|"
HEADER_SEARCH_ROWS = 50
MOST_TITLE_ROWS = 3
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t,; ]*(?=\n)', re.IGNORECASE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_BARE_SEPARATOR = re.compile(r"[;|](?! )|,(?! |[0-9]{3}\b)")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


class Row(NamedTuple):
    line: int
    values: dict[str, str]


def read_table(path: Path, columns: Sequence[str], encoding: str | None = None) -> list[Row]:
    """The rows under the first header that has all of `columns`. A missing cell is an empty string."""
    return parse_table(read_text(path, encoding), str(path), columns)


def parse_table(text: str, name: str, columns: Sequence[str], takes_all: bool = False) -> list[Row]:
    """Where the caller `takes_all` columns, no two may have the same name."""
    text, separators = _declared_separators(text)
    rows = _table(text, name, separators, columns, takes_all)
    if rows is None:
        raise InputError(f"{name}: no header row with the columns {', '.join(columns)}. Add one above the data")
    return rows


def read_terms(path: Path, encoding: str | None = None) -> list[str]:
    """Each distinct term of a list with one term a line, or of a table with a `term` column."""
    text, separators = _declared_separators(read_text(path, encoding))
    rows = None if _lists_the_word_term(text, str(path)) else _table(text, str(path), separators, ["term"])
    cells = _listed_terms(text, str(path)) if rows is None else (row.values["term"] for row in rows)
    terms = list(dict.fromkeys(cell.replace("\n", " ") for cell in cells if cell))
    if not terms:
        raise InputError(f"{path}: there are no terms in this file")
    return terms


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will show, and not run as a formula."""
    return "'" + cell if cell.startswith(FORMULA_STARTS) or cell.lstrip().startswith(FORMULA_STARTS) else cell


def unguarded(cell: str) -> str:
    """Without the guard that our own tables put before a cell such as `-ism`."""
    return cell[1:] if cell[:1] == "'" and as_text(cell[1:]) == cell else cell


def _declared_separators(text: str) -> tuple[str, str]:
    """The text less Excel's `sep=` line and any Markdown fence, and the separators that it may use."""
    text = _FENCE.sub("", text)
    declared = _SEPARATOR_LINE.match(text)
    return (text[declared.end() :], declared[1]) if declared and declared[1] != '"' else (text, SEPARATORS)


def _table(text: str, name: str, separators: str, columns: Sequence[str], takes_all: bool = False) -> list[Row] | None:
    headers = [
        (line, -len(cells), order, [cell.lower() for cell in cells])
        for order, separator in enumerate(separators)
        for line, cells in _first_rows(text, separator)
        if {column.lower() for column in columns} <= {cell.lower() for cell in cells}
    ]
    if not headers:
        return None
    header_line, _, order, header = min(headers)
    lines = text.split("\n")
    for column, count in Counter(header).items():
        if count > 1 and column and (takes_all or column in map(str.lower, columns)):
            raise bad_line(name, header_line, lines[header_line - 1], f"two columns are named {column}")
    # With one column nothing needs separating, so a comma is part of the cell.
    separator = separators[order] if len(header) > 1 else "\x1f"
    return _rows(_records(lines, header_line, separator, name), header, name)


def _rows(records: Iterator[tuple[int, list[str]]], header: list[str], name: str) -> list[Row]:
    rows = []
    for line, cells in records:
        if not "".join(cells).strip(SEPARATORS) or (len(header) > 1 and [c.lower() for c in cells] == header):
            continue
        if any(cells[len(header) :]):
            cause = "more cells than the header has. Put quotes around a cell that holds the separator"
            raise bad_line(name, line, " | ".join(cells), cause)
        cells += [""] * (len(header) - len(cells))
        rows.append(Row(line, {column: cell for column, cell in zip(header, cells, strict=False) if column}))
    return rows


def _first_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each line on its own, so that a stray quote in a title can't hide the header."""
    for number, line in enumerate(islice(io.StringIO(text), HEADER_SEARCH_ROWS), 1):
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
        yield number, [cell.strip() for cell in cells]


def _records(lines: list[str], done: int, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows after the first `done` lines."""
    while done < len(lines):
        rest = (lines[index] + "\n" for index in range(done, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        first = done
        try:
            for cells in reader:
                yield done + 1, [cell.strip() for cell in cells]
                done = first + reader.line_num
        except csv.Error:
            if first + reader.line_num > done + 1 or len(lines[done]) > csv.field_size_limit():
                raise bad_line(name, done + 1, lines[done], "a quote is not closed, or a cell is too long") from None
            trimmed = re.sub(f'" +(?={re.escape(separator)}|$)', '"', lines[done])
            if trimmed != lines[done]:
                lines[done] = trimmed
                continue
            # Typed by hand, as in `"Big Blue" servers`: the quotes are part of the text.
            yield done + 1, [unquoted(cell) for cell in lines[done].split(separator)]
            done += 1


def _lists_the_word_term(text: str, name: str) -> bool:
    """Whether a line that says only `term` is one of the terms. A header comes first, or under a title and a gap."""
    lines = [unquoted(line).lower() for line in islice(io.StringIO(text), HEADER_SEARCH_ROWS)]
    if "term" not in lines:
        return False
    above = [line for line in lines[: lines.index("term")] if not line.startswith("#") and ": " not in line]
    filled = sum(map(bool, above))
    if filled == 1 and above[-1]:
        cause = "this may be a header or a term. Remove the title above it, or start the file with a `term` header"
        raise bad_line(name, len(above) + 1, "term", cause)
    return filled > MOST_TITLE_ROWS or (filled > 0 and above[-1] != "")


def _listed_terms(text: str, name: str) -> Iterator[str]:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip(SEPARATORS + " ")]
    for separator in ",;":
        # A spreadsheet pads every row out to its widest.
        while lines and all(line.endswith(separator) for _, line in lines):
            lines = [(number, line[:-1]) for number, line in lines]
    # In a term, a comma comes before a space or between digits. In a table, every row has one that does not.
    is_table = len(lines) > 1 and all(_BARE_SEPARATOR.search(_QUOTED_CELL.sub("x", line)) for _, line in lines)
    for number, line in lines:
        if is_table or "\t" in line:
            raise bad_line(name, number, line, "several columns, and none is headed `term`. Add that header")
        yield unquoted(line)


def unquoted(line: str) -> str:
    """Quotes go only where a spreadsheet would have put them: around the whole cell."""
    cell = line.strip()
    if not cell.strip(SEPARATORS):
        return ""
    whole = _QUOTED_CELL.fullmatch(cell)
    return whole[1].replace('""', '"').strip() if whole else cell
