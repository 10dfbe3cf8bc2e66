"""Our benchmark layout: a folder with tables of terms, recordings and occurrences, and a table of hits."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from saidwhen.indexer.errors import InputError, NotFoundError, bad_line, quoted
from saidwhen.indexer.files.tables import Row, read_table, unguarded
from saidwhen.indexer.files.values import NUMBERS, without_grouping
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds
from saidwhen.search.evaluation.matching import Detection
from saidwhen.search.evaluation.truth import Occurrence, Truth, to_number
from saidwhen.search.names import Spellings

ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
EITHER_WAY = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
TOTAL = re.compile(r"(?i)\b(?:total|sum|gesamt|ergebnis|somm|итог)|合計|合计|总计")


class Table:
    """A table whose cells are checked as they are taken."""

    def __init__(
        self, path: Path, texts: Sequence[str], numbers: Sequence[str] = (), encoding: str | None = None
    ) -> None:
        self.path = path
        self.rows = read_table(path, [*texts, *numbers], encoding)
        self._numbers = numbers

    def error(self, row: Row, cause: str) -> InputError:
        return bad_line(str(self.path), row.line, " | ".join(row.values.values()), cause)

    def text(self, row: Row, column: str) -> str:
        cell = row.values[column]
        if not cell:
            raise self.error(row, f"the {column} is empty")
        return unguarded(cell)

    def number(self, row: Row, column: str) -> float:
        cell = row.values[column]
        if not (cell.isascii() and cell.replace(".", "", 1).isdecimal()) or EITHER_WAY.fullmatch(cell):
            cell = self._plain_number(normalize("NFKC", cell))
        if (value := to_number(cell)) is None:
            raise self.error(row, f"{column} must be a number such as 1234.5, not {quoted(row.values[column])}")
        return value

    def span(self, row: Row) -> tuple[Seconds, Seconds]:
        start, end = self.number(row, "start"), self.number(row, "end")
        if end < start:
            raise self.error(row, "the end is before the start")
        return start, end

    def _plain_number(self, cell: str) -> str:
        marks = _decimal_marks(cell)
        if EITHER_WAY.fullmatch(cell):
            marks = self._settled_marks if len(self._settled_marks) == 1 else set()
        return without_grouping(cell, min(marks)) if marks else cell

    @cached_property
    def _settled_marks(self) -> set[str]:
        """1,250 can be read two ways, until a number such as 12,5 or 0.5 settles it."""
        cells = {normalize("NFKC", row.values[column]) for row in self.rows for column in self._numbers}
        return {mark for marks in map(_decimal_marks, cells) if len(marks) == 1 for mark in marks}


def _decimal_marks(cell: str) -> set[str]:
    """Those with which the cell is a number."""
    return {mark for mark, number in NUMBERS.items() if number.fullmatch(cell)}


def read_split(folder: Path, encoding: str | None = None) -> Truth:
    if not folder.is_dir():
        raise NotFoundError(f"{folder}: no such folder. A split has terms.tsv, recordings.tsv and occurrences.tsv")
    terms = _read_classes(folder / "terms.tsv", encoding)
    lengths = _read_lengths(folder / "recordings.tsv", encoding)
    table = Table(folder / "occurrences.tsv", ["term", "recording"], ["start", "end"], encoding)
    occurrences = defaultdict(list)
    listed_term, listed_recording = Spellings(terms), Spellings(lengths)
    for row in table.rows:
        term, recording = listed_term[table.text(row, "term")], listed_recording[table.text(row, "recording")]
        if term not in terms:
            raise table.error(row, "the term is not in terms.tsv")
        if recording not in lengths:
            raise table.error(row, "the recording is not in recordings.tsv")
        occurrences[term].append(Occurrence(recording, *table.span(row)))
    return Truth(terms, dict(occurrences), sum(lengths.values()), frozenset(lengths))


def read_hits(path: Path, encoding: str | None = None) -> Iterator[Detection]:
    """A table like those that `saidwhen search` prints. Without an `accepted` column, every hit is accepted."""
    table = Table(path, ["term", "recording"], ["start", "end", "score"], encoding)
    for row in table.rows:
        accepted = ANSWERS.get(row.values.get("accepted", "true").lower())
        if accepted is None:
            raise table.error(row, "accepted must be true or false")
        term, recording = table.text(row, "term"), table.text(row, "recording")
        channel = row.values.get("channel") or DEFAULT_CHANNEL
        yield Detection(term, recording, *table.span(row), table.number(row, "score"), accepted, channel)


def _read_classes(path: Path, encoding: str | None) -> dict[str, str]:
    table = Table(path, ["term"], encoding=encoding)
    classes: dict[str, str] = {}
    for row in table.rows:
        term_class = row.values.get("class", "").lower()
        if classes.setdefault(table.text(row, "term"), term_class) != term_class:
            raise table.error(row, "the term is listed above with another class")
    return classes


def _read_lengths(path: Path, encoding: str | None) -> dict[str, Seconds]:
    table = Table(path, ["recording"], ["seconds"], encoding)
    lengths: dict[str, Seconds] = {}
    for row in table.rows:
        seconds = table.number(row, "seconds")
        if seconds < 0:
            raise table.error(row, "the length is negative")
        # A spreadsheet's total would double the time that false alarms are counted against.
        is_last = row is table.rows[-1] and TOTAL.search(row.values["recording"])
        if is_last and lengths and math.isclose(seconds, sum(lengths.values()), rel_tol=1e-3):
            break
        if lengths.setdefault(table.text(row, "recording"), seconds) != seconds:
            raise table.error(row, "the recording is listed above with another length")
    return lengths
