"""Hits and counts as tsv and csv. No cell can be taken for a formula, but a tsv's term and recording stay as given."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from saidwhen.indexer.files.tables import as_text
from saidwhen.indexer.parallel import batched
from saidwhen.search.results import Hit, Result

COLUMNS = (
    *("term", "recording", "start", "end", "score", "accepted", "distance", "unit", "channel", "timed", "context"),
    *("kind", "heard", "speaker", "title", "date", "link", "id", "timing"),
)
OPERATOR_COLUMNS = ("matched", "near", "near_start")
COUNT_COLUMNS = ("value", "hits", "recordings")
ROWS_AT_ONCE = 1000
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")

Rows = Iterable[Sequence[str]]


def hit_table(results: Iterable[Result], is_csv: bool, has_operators: bool) -> Iterator[str]:
    given, text = (as_text, as_text) if is_csv else (str, _in_tsv)
    known = lru_cache(maxsize=ROWS_AT_ONCE)(lambda cell: text(_one_line(cell or "")))

    def row(term: str, hit: Hit) -> list[str]:
        cells = [
            *(term, given(hit.recording), str(hit.start), str(hit.end), str(hit.score), _truth(hit.accepted)),
            *(str(hit.distance), hit.unit, hit.channel, _truth(hit.timed), text(hit.context), hit.kind),
            *(text(hit.heard), known(hit.speaker), known(hit.title), hit.date or "", hit.link, hit.id, hit.timing),
        ]
        if has_operators:
            cells += [known(hit.matched), *((text(hit.near.heard), str(hit.near.start)) if hit.near else ("", ""))]
        return cells

    yield _lines([COLUMNS + OPERATOR_COLUMNS * has_operators], is_csv)
    for result in results:
        term = given(_one_line(result.query.text))
        for hits in batched(result.iter_hits(), ROWS_AT_ONCE):
            yield _lines((row(term, hit) for hit in hits), is_csv)


def count_table(results: Iterable[Result], is_csv: bool, has_terms: bool) -> Iterator[str]:
    """With several terms, a column before the others tells them apart."""
    text = as_text if is_csv else _in_tsv
    yield _lines([("term",) * has_terms + COUNT_COLUMNS], is_csv)
    for result in results:
        term = [(as_text if is_csv else str)(_one_line(result.query.text))] * has_terms
        rows = (
            [*term, text(_one_line(it.value or "")), str(it.hits), str(it.recordings)] for it in result.counts or ()
        )
        yield _lines(rows, is_csv)


def _lines(rows: Rows, is_csv: bool) -> str:
    if not is_csv:
        return "".join("\t".join(row) + "\n" for row in rows)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _in_tsv(cell: str) -> str:
    """A reader that expects quoting would run a cell's opening quote on into the next rows."""
    return as_text(cell.lstrip('"'))


def _one_line(cell: str) -> str:
    return _BREAKS.sub(" ", cell)


def _truth(value: bool) -> str:
    return "true" if value else "false"
