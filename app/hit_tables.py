"""Hits as tsv and csv. No cell can be taken for a formula, except a tsv's term and recording, which stay as given."""

import csv
import io
from collections.abc import Iterable, Iterator

from saidwhen.indexer.files.tables import as_text
from saidwhen.indexer.parallel import batched
from saidwhen.search.results import Hit, Result

COLUMNS = (
    *("term", "recording", "start", "end", "score", "accepted", "distance", "unit", "channel", "timed", "context"),
    *("kind", "heard"),
)
ONE_LINE = str.maketrans("\t\r\n", "   ")
ROWS_AT_ONCE = 1000


def to_tsv(results: Iterable[Result]) -> Iterator[str]:
    yield "\t".join(COLUMNS) + "\n"
    for term, hits in _in_pieces(results):
        # A reader that expects quoting would run a context's opening quote on into the next rows.
        rows = (
            [term, hit.recording, _plain_cells(hit), as_text(hit.context.lstrip('"')), hit.kind, as_text(hit.heard)]
            for hit in hits
        )
        yield "".join("\t".join(row) + "\n" for row in rows)


def to_csv(results: Iterable[Result]) -> Iterator[str]:
    yield ",".join(COLUMNS) + "\n"
    for term, hits in _in_pieces(results):
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
            [
                as_text(term),
                as_text(hit.recording),
                *_plain_cells(hit).split("\t"),
                as_text(hit.context),
                hit.kind,
                as_text(hit.heard),
            ]
            for hit in hits
        )
        yield text.getvalue()


def _in_pieces(results: Iterable[Result]) -> Iterator[tuple[str, list[Hit]]]:
    for result in results:
        for hits in batched(result.iter_hits(), ROWS_AT_ONCE):
            yield result.query.text.translate(ONE_LINE), hits


def _plain_cells(hit: Hit) -> str:
    """The columns between the recording and the context."""
    accepted, timed = "true" if hit.accepted else "false", "true" if hit.timed else "false"
    return f"{hit.start}\t{hit.end}\t{hit.score}\t{accepted}\t{hit.distance}\t{hit.unit}\t{hit.channel}\t{timed}"
