"""The ways in which `saidwhen search` prints hits."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

from typer import echo, style

from saidwhen.app.cli.console import plain
from saidwhen.app.cli.tables import aligned, clock

if TYPE_CHECKING:
    from saidwhen.search.evaluation.nist import KeywordList
    from saidwhen.search.results import Explanation, Result, Spelling

SEEN_AT_A_GLANCE = 5


class HitFormat(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"
    KWSLIST = "kwslist"


def print_results(results: Iterable["Result"], format: HitFormat, keywords: "KeywordList") -> None:
    from saidwhen.app.hit_tables import to_csv, to_tsv
    from saidwhen.search.evaluation import detections
    from saidwhen.search.evaluation.nist import to_kwslist

    if format is HitFormat.TABLE:
        print_tables(results)
    elif format is HitFormat.JSON:
        print("[", end="")
        for position, result in enumerate(results):
            print("," * bool(position), b"".join(result.iter_json()).decode(), sep="\n", end="")
        print("\n]")
    elif format is HitFormat.KWSLIST:
        sys.stdout.write(to_kwslist(keywords, (it for result in results for it in detections(result))))
    else:
        sys.stdout.writelines((to_tsv if format is HitFormat.TSV else to_csv)(results))


def print_tables(results: Iterable["Result"]) -> None:
    for result in results:
        if not result.hits:
            continue
        total = f"{'' if result.total_exact else 'about '}{result.total:,} hit{'s' * (result.total != 1)}"
        shown = "" if len(result.hits) == result.total else f", of which the best {len(result.hits):,} follow"
        lines = [f"{style(plain(result.query.text), bold=True)}: {total}{shown}"]
        rows = [
            (
                hit.recording if hit.channel == "1" else f"{hit.recording} ({hit.channel})",
                clock(hit.start, hit.timed),
                f"{hit.score:5.2f}{' ' if hit.accepted else '?'}",
                _marked(hit.context, hit.match),
            )
            for hit in result.hits
        ]
        header, *body = aligned([("recording", f"{'time':>10}", "score ", "heard as"), *rows], left=(0, 3))
        lines.append(style(f"  {header}", dim=True))
        for hit, line in zip(result.hits, body, strict=True):
            lines.append(f"  {line}")
            if hit.explanation:
                lines += [f"      {line}" for line in _explained(hit.explanation)] + [""]
        if len(result.spellings) > 1 and result.total > min(len(result.hits), SEEN_AT_A_GLANCE):
            lines.append(f"  Written as: {counted(result.spellings)}")
        if result.near_misses:
            lines.append(f"  Near misses: {counted(result.near_misses)}")
        echo("\n".join(lines) + "\n")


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
