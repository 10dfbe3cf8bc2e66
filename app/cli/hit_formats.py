"""The ways in which `saidwhen search` prints hits."""

import csv
import sys
from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

from app.cli.console import plain

if TYPE_CHECKING:
    from app.searching import Result
    from search.evaluation.nist import KeywordList
    from search.hits import Hit

COLUMNS = ("term", "recording", "start", "end", "score", "accepted", "distance", "unit", "channel", "timed", "context")


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"
    KWSLIST = "kwslist"


def print_results(results: Iterable["Result"], format: Format, keywords: "KeywordList") -> None:
    if format is Format.KWSLIST:
        _print_kwslist(results, keywords)
    else:
        {Format.TABLE: print_tables, Format.TSV: _print_tsv, Format.CSV: _print_csv, Format.JSON: _print_json}[format](
            results
        )


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def print_tables(results: Iterable["Result"]) -> None:
    """Padded by hand, since a rich table takes seconds for the thousands of hits of a common word."""
    from rich.cells import cell_len
    from typer import echo, style

    for result in results:
        if not result.hits:
            continue
        shown = "" if len(result.hits) == result.total else f", of which the best {len(result.hits):,} follow"
        lines = [
            style(plain(result.query.text), bold=True) + f": {result.total:,} hit{'s' * (result.total != 1)}{shown}"
        ]
        places = [hit.recording if hit.channel == "1" else f"{hit.recording} ({hit.channel})" for hit in result.hits]
        width = max(map(cell_len, [*places, "recording"]))
        lines.append(style(f"  {'recording':{width}}  {'time':>10}  score   heard as", dim=True))
        for hit, place in zip(result.hits, places, strict=True):
            time = clock(hit.start) if hit.timed else f"~{clock(hit.start)}"
            text, (start, end) = plain(hit.context), hit.match
            heard = text[:start] + style(f"[{text[start:end]}]", bold=True, fg="green") + text[end:]
            score = f"{hit.score:5.2f}{' ' if hit.accepted else '?'}"
            lines.append(f"  {place}{' ' * (width - cell_len(place))}  {time:>10}  {score}  {heard}")
        echo("\n".join(lines) + "\n")


def _cells(hit: "Hit") -> str:
    """The columns between the recording and the channel, tab-separated."""
    return f"{hit.start}\t{hit.end}\t{hit.score}\t{'true' if hit.accepted else 'false'}\t{hit.distance}\t{hit.unit}"


def _print_tsv(results: Iterable["Result"]) -> None:
    from indexer.tables import as_text

    print("\t".join(COLUMNS))
    for result in results:
        term = plain(result.query.text)
        rows = [
            f"{term}\t{hit.recording}\t{_cells(hit)}\t{hit.channel}\t{'true' if hit.timed else 'false'}\t"
            # A reader that expects quoting would run an opening quote on into the next rows.
            + as_text(hit.context.lstrip('"'))
            + "\n"
            for hit in result.hits
        ]
        sys.stdout.write("".join(rows))


def _print_csv(results: Iterable["Result"]) -> None:
    from indexer.tables import as_text

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(COLUMNS)
    for result in results:
        term = as_text(plain(result.query.text))
        for hit in result.hits:
            last = as_text(hit.channel), str(hit.timed).lower(), as_text(hit.context)
            writer.writerow([term, as_text(hit.recording), *_cells(hit).split("\t"), *last])


def _print_json(results: Iterable["Result"]) -> None:
    import orjson

    print("[", end="")
    for position, result in enumerate(results):
        print("," * bool(position), orjson.dumps(result.to_json()).decode(), sep="\n", end="")
    print("\n]")


def _print_kwslist(results: Iterable["Result"], keywords: "KeywordList") -> None:
    from search.evaluation.nist import to_kwslist

    sys.stdout.write(to_kwslist(keywords, (detection for result in results for detection in result.detections())))
