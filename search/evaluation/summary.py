"""An evaluation as data for programs, and as rows for people."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from saidwhen.search.evaluation.figures import Figures, ScoreBand, TermResult
from saidwhen.search.evaluation.report import Evaluation

WORST_TERMS = 10


class Section(NamedTuple):
    """A table whose cells are formatted already, with what is printed above and below it. Either may be empty."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


def to_json(report: Evaluation) -> dict[str, Any]:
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


def sections(report: Evaluation) -> Iterator[Section]:
    header = ["", "terms", "spoken", "F", "MAP", "MTWV", "ATWV", "F threshold", "MTWV threshold"]
    rows = [_figure_cells(name, figures) for name, figures in [("all", report.overall), *report.by_class.items()]]
    absent = f"absent {report.absent:.1f}: accepted hits per 100 terms never spoken ({report.absent_terms:,})"
    yield Section("", header, rows, absent if report.absent_terms else "")

    header = ["score", "hits", "mean score", "right", "hits of spoken terms", "right"]
    yield Section("Calibration", header, list(map(_band_cells, report.calibration, report.spoken_calibration)))

    if worst := [_term_cells(result) for result in report.by_term[:WORST_TERMS] if result.twv < 1]:
        header = ["term", "class", "spoken", "found", "reachable", "false alarms", "AP", "TWV"]
        yield Section("Worst terms", header, worst)


def _figure_cells(name: str, figures: Figures) -> list[str]:
    values = figures.f, figures.map, figures.mtwv, figures.atwv
    means = (_number(value if figures.terms else None, ".4f") for value in values)
    thresholds = _number(figures.f_threshold, ".4g"), _number(figures.mtwv_threshold, ".4g")
    return [name, f"{figures.terms:,}", f"{figures.occurrences:,}", *means, *thresholds]


def _band_cells(listed: ScoreBand, spoken: ScoreBand) -> list[str]:
    mean, right, spoken_right = (_number(it, ".2f") for it in (listed.mean_score, listed.right, spoken.right))
    return [f"{listed.low} to {listed.high}", f"{listed.hits:,}", mean, right, f"{spoken.hits:,}", spoken_right]


def _term_cells(result: TermResult) -> list[str]:
    counts = (f"{count:,}" for count in (result.occurrences, result.found, result.reachable, result.false_alarms))
    return [result.term, result.term_class or "-", *counts, f"{result.average_precision:.2f}", f"{result.twv:.2f}"]


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
