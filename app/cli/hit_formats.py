"""The ways in which `saidwhen search` prints hits."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from typer import echo, style

from saidwhen.app.cli.console import plain
from saidwhen.app.cli.tables import RowFormat, aligned, print_rows, shortened
from saidwhen.app.clock import clock

if TYPE_CHECKING:
    from saidwhen.search.evaluation.nist import KeywordList
    from saidwhen.search.results import Explanation, Hit, Result, Spelling

SEEN_AT_A_GLANCE = 5
WIDEST_CELL = 30
LONGEST_TITLE = 80


class HitFormat(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"
    KWSLIST = "kwslist"
    HTML = "html"


def print_results(
    results: Iterable["Result"],
    format: HitFormat,
    terms: Sequence[str],
    kwlist: "KeywordList | None",
    has_operators: bool,
    choices: Mapping[str, Any],
) -> None:
    from saidwhen.app.hit_tables import count_table, hit_table

    is_counted = choices["count_by"] is not None
    if format is HitFormat.TABLE:
        (print_counts if is_counted else print_tables)(results)
    elif format is HitFormat.JSON:
        print("[", end="")
        for position, result in enumerate(results):
            print("," * bool(position), b"".join(result.iter_json()).decode(), sep="\n", end="")
        print("\n]")
    elif format is HitFormat.KWSLIST:
        from saidwhen.search.evaluation import detections
        from saidwhen.search.evaluation.nist import KeywordList, to_kwslist

        keywords = kwlist or KeywordList.from_terms(terms)
        sys.stdout.write(to_kwslist(keywords, (it for result in results for it in detections(result))))
    elif format is HitFormat.HTML:
        from saidwhen.app.hit_report import hit_report

        sys.stdout.writelines(hit_report(results, choices, shortened(", ".join(terms), LONGEST_TITLE)))
    elif is_counted:
        sys.stdout.writelines(count_table(results, format is HitFormat.CSV, len(terms) > 1))
    else:
        sys.stdout.writelines(hit_table(results, format is HitFormat.CSV, has_operators))


def print_counts(results: Iterable["Result"]) -> None:
    from saidwhen.app.hit_tables import COUNT_COLUMNS

    for result in results:
        if result.counts:
            echo(_heading(result))
            rows = [("(none)" if it.value is None else it.value, it.hits, it.recordings) for it in result.counts]
            print_rows(COUNT_COLUMNS, rows, RowFormat.TABLE, "  ")
            echo()


def print_tables(results: Iterable["Result"]) -> None:
    for result in results:
        if not result.hits:
            continue
        shown = "" if len(result.hits) == result.total else f", of which {len(result.hits):,} follow"
        lines, (header, *body) = [_heading(result) + shown], _hit_lines(result.hits)
        lines.append(style(f"  {header}", dim=True))
        for hit, line in zip(result.hits, body, strict=True):
            lines.append(f"  {line}")
            if hit.near:
                lines.append(f"      {_neighbour(hit.near)}")
            if hit.explanation:
                lines += [f"      {line}" for line in _explained(hit.explanation)] + [""]
        if len(result.spellings) > 1 and result.total > min(len(result.hits), SEEN_AT_A_GLANCE):
            lines.append(f"  Written as: {counted(result.spellings)}")
        if result.near_misses:
            lines.append(f"  Near misses: {counted(result.near_misses)}")
        echo("\n".join(lines) + "\n")


def _heading(result: "Result") -> str:
    total = f"{'' if result.total_exact else 'about '}{result.total:,} hit{'s' * (result.total != 1)}"
    return f"{style(plain(result.understood), bold=True)}: {total}"


def _hit_lines(hits: Sequence["Hit"]) -> list[str]:
    """Titles, dates and speakers have a column where some hit has one."""
    columns = {
        "recording": [it.recording if it.channel == "1" else f"{it.recording} ({it.channel})" for it in hits],
        "title": [shortened(it.title or "", WIDEST_CELL) for it in hits],
        "date": [(it.date or "")[:10] for it in hits],
        f"{'time':>10}": [clock(it.start, it.timing == "word") for it in hits],
        "score ": [f"{it.score:5.2f}{' ' if it.accepted else '?'}" for it in hits],
        "speaker": [shortened(it.speaker or "", WIDEST_CELL) for it in hits],
        "heard as": [_marked(it.context, it.match) for it in hits],
    }
    used = [[name, *cells] for name, cells in columns.items() if any(cells)]
    left = [at for at, (name, *_) in enumerate(used) if name.strip() not in ("time", "score")]
    return aligned(list(zip(*used, strict=True)), left)


def _neighbour(hit: "Hit") -> str:
    who = f", {plain(hit.speaker)}" if hit.speaker else ""
    return f"near {clock(hit.start, hit.timing == 'word')}{who}: {_marked(hit.context, hit.match)}"


def counted(spellings: Iterable["Spelling"]) -> str:
    return ", ".join(f"{plain(it.heard)} ({it.hits:,})" for it in spellings)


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
    return aligned(rows, left=(0, 1))
