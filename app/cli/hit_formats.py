"""The ways in which `saidwhen search` prints hits."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

from typer import echo, style

from saidwhen.app.cli.console import plain

if TYPE_CHECKING:
    from saidwhen.app.searching import Result
    from saidwhen.search.evaluation.nist import KeywordList
    from saidwhen.search.results import Explanation


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"
    KWSLIST = "kwslist"


def print_results(results: Iterable["Result"], format: Format, keywords: "KeywordList") -> None:
    from saidwhen.app.hit_tables import to_csv, to_tsv

    if format is Format.TABLE:
        print_tables(results)
    elif format is Format.JSON:
        _print_json(results)
    elif format is Format.KWSLIST:
        _print_kwslist(results, keywords)
    else:
        sys.stdout.writelines((to_tsv if format is Format.TSV else to_csv)(results))


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def print_tables(results: Iterable["Result"]) -> None:
    """Padded by hand, since a rich table takes seconds for the thousands of hits of a common word."""
    from rich.cells import cell_len

    for result in results:
        if not result.hits:
            continue
        total = f"{'' if result.total_exact else 'about '}{result.total:,} hit{'s' * (result.total != 1)}"
        shown = "" if len(result.hits) == result.total else f", of which the best {len(result.hits):,} follow"
        lines = [f"{style(plain(result.query.text), bold=True)}: {total}{shown}"]
        places = [hit.recording if hit.channel == "1" else f"{hit.recording} ({hit.channel})" for hit in result.hits]
        width = max(map(cell_len, [*places, "recording"]))
        lines.append(style(f"  {'recording':{width}}  {'time':>10}  score   heard as", dim=True))
        for hit, place in zip(result.hits, places, strict=True):
            time = clock(hit.start) if hit.timed else f"~{clock(hit.start)}"
            score = f"{hit.score:5.2f}{' ' if hit.accepted else '?'}"
            padding = " " * (width - cell_len(place))
            lines.append(f"  {place}{padding}  {time:>10}  {score}  {_marked(hit.context, hit.match)}")
            if hit.explanation:
                lines += [f"      {line}" for line in _explained(hit.explanation)] + [""]
        echo("\n".join(lines) + "\n")


def _marked(text: str, match: tuple[int, int]) -> str:
    text, (start, end) = plain(text), match
    return text[:start] + style(f"[{text[start:end]}]", bold=True, fg="green") + text[end:]


def _explained(explanation: "Explanation") -> list[str]:
    pairs = []
    for step in explanation.bins:
        pairs += [(phoneme, "-") for phoneme in step.missing]
        if heard := "".join(arc.symbol for arc in step.arcs if arc.taken):
            pairs.append((step.query or "-", heard))
    pairs += [(phoneme, "-") for phoneme in explanation.missing]
    rows = [(heard.recognizer, _marked(heard.text, heard.match)) for heard in explanation.heard]
    for side, name in enumerate(["the query", "the network"]):
        rows.append((name, " ".join(pair[side].ljust(max(map(len, pair))) for pair in pairs)))
    width = max(len(name) for name, _ in rows)
    return [f"{name:{width}}  {text}".rstrip() for name, text in rows]


def _print_json(results: Iterable["Result"]) -> None:
    import orjson

    print("[", end="")
    for position, result in enumerate(results):
        print("," * bool(position), orjson.dumps(result.to_json()).decode(), sep="\n", end="")
    print("\n]")


def _print_kwslist(results: Iterable["Result"], keywords: "KeywordList") -> None:
    from saidwhen.search.evaluation import detections
    from saidwhen.search.evaluation.nist import to_kwslist

    sys.stdout.write(to_kwslist(keywords, (detection for result in results for detection in detections(result))))
