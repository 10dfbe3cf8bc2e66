"""A report as data for programs, and as tables for people."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.cells import cell_len

from saidwhen.search.evaluation.calibration import Band
from saidwhen.search.evaluation.figures import Figures, TermResult
from saidwhen.search.evaluation.report import Report

WORST_TERMS = 10


def to_json(report: Report) -> dict[str, Any]:
    return {
        "all": _fields(report.overall),
        "by_class": {name: _fields(figures) for name, figures in report.by_class.items()},
        "absent": report.absent,
        "absent_terms": report.absent_terms,
        "absent_hits": dict(report.absent_hits.most_common()),
        "calibration": [asdict(band) for band in report.calibration],
        "spoken_calibration": [asdict(band) for band in report.spoken_calibration],
        "by_term": [_fields(result) | {"twv": result.twv} for result in report.by_term],
    }


def _fields(result: Figures | TermResult) -> dict[str, Any]:
    return {name: value for name, value in vars(result).items() if name != "sweep"}


def to_lines(report: Report) -> list[str]:
    header = ["", "terms", "spoken", "F", "MAP", "MTWV", "ATWV", "F threshold", "MTWV threshold"]
    groups = [("all", report.overall), *report.by_class.items()]
    lines = _aligned([header, *(_figure_cells(name, figures) for name, figures in groups)])
    if report.absent_terms:
        lines += ["", f"absent {report.absent:.1f}: accepted hits per 100 terms never spoken ({report.absent_terms:,})"]

    header = ["score", "hits", "mean score", "right", "hits of spoken terms", "right"]
    bands = map(_band_cells, report.calibration, report.spoken_calibration)
    lines += ["", "Calibration", *_aligned([header, *bands])]

    if worst := [result for result in report.by_term[:WORST_TERMS] if result.twv < 1]:
        header = ["term", "class", "spoken", "found", "reachable", "false alarms", "AP", "TWV"]
        lines += ["", "Worst terms", *_aligned([header, *map(_term_cells, worst)])]
    return lines


def _figure_cells(name: str, figures: Figures) -> list[str]:
    means = figures.f, figures.map, figures.mtwv, figures.atwv
    return [
        name,
        f"{figures.terms:,}",
        f"{figures.occurrences:,}",
        *(_number(mean if figures.terms else None, ".4f") for mean in means),
        _number(figures.f_threshold, ".4g"),
        _number(figures.mtwv_threshold, ".4g"),
    ]


def _band_cells(listed: Band, spoken: Band) -> list[str]:
    means = _number(listed.mean_score, ".2f"), _number(listed.right, ".2f")
    return [
        f"{listed.low} to {listed.high}",
        f"{listed.hits:,}",
        *means,
        f"{spoken.hits:,}",
        _number(spoken.right, ".2f"),
    ]


def _term_cells(result: TermResult) -> list[str]:
    counts = (f"{count:,}" for count in (result.occurrences, result.found, result.reachable, result.false_alarms))
    return [result.term, result.term_class or "-", *counts, f"{result.average_precision:.2f}", f"{result.twv:.2f}"]


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Never wrapped or cut to a terminal's width, which would lose digits."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return padding + cell if column else cell + padding

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)) for row in rows]
