"""The detection error trade-off (DET) plot. Importing this loads matplotlib, which is slow."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.special import ndtri

from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.errors import InputError
from saidwhen.search.evaluation.figures import Figures
from saidwhen.search.evaluation.report import Evaluation

MISS_TICKS = (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99)
FALSE_ALARM_TICKS = (1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 0.5)
MARGINS = (-0.12, 0.12)
MARKERS: dict[str, dict[str, Any]] = {
    "best": {"marker": "o", "markersize": 7},
    "accepted": {"marker": "D", "markersize": 9, "fillstyle": "none"},
}
KEYS = {"best": "best threshold (MTWV)", "accepted": "accepted hits (ATWV)"}


def check_plot_path(path: Path) -> None:
    """Lets a caller refuse a path before a long search."""
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"{path}: a plot's name must end in an image type, such as .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")


def save_plot(figure: Figure, path: Path) -> None:
    check_plot_path(path)
    try:
        figure.savefig(path, dpi=130)
    except OSError as error:
        raise InputError(f"{path}: can't be written: {error.strerror}") from None


@rc_context({"text.parse_math": False})  # class names are the user's text, in which a dollar sign is no formula
def save_det_plot(report: Evaluation, path: Path) -> None:
    save_plot(det_figure(report), path)


def det_figure(report: Evaluation) -> Figure:
    groups = [(name, figures) for name, figures in [("all", report.overall), *report.by_class.items()] if figures.terms]
    x_ticks = _ticks(FALSE_ALARM_TICKS, [figures.sweep.false_alarm_rate for _, figures in groups], (1e-5, 1e-3))
    y_ticks = _ticks(MISS_TICKS, [1 - figures.sweep.recall for _, figures in groups], (0.1, 0.8))

    figure = Figure(figsize=(7.5, 6.5), layout="constrained")
    axes = figure.subplots(subplot_kw={"title": "Detection error trade-off"})
    for axis, ticks in ((axes.xaxis, x_ticks), (axes.yaxis, y_ticks)):
        axis.set_ticks(ndtri(ticks), [np.format_float_positional(100 * tick, 8, trim="-") for tick in ticks])
    axes.set(xlim=ndtri(x_ticks)[[0, -1]] + MARGINS, ylim=ndtri(y_ticks)[[0, -1]] + MARGINS)
    axes.set_xlabel("False alarms (% of seconds), mean over terms")
    axes.set_ylabel("Misses (% of occurrences), mean over terms")
    axes.grid(color="0.9")

    curves = [_draw(axes, name, figures, x_ticks, y_ticks) for name, figures in groups]
    keys = [Line2D([], [], color="0.3", linestyle="", label=label, **MARKERS[name]) for name, label in KEYS.items()]
    figure.legend(handles=curves + keys, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _draw(axes: Axes, name: str, figures: Figures, x_ticks: list[float], y_ticks: list[float]) -> Line2D:
    sweep = figures.sweep
    x, y = _deviates(sweep.false_alarm_rate, x_ticks), _deviates(1 - sweep.recall, y_ticks)
    (curve,) = axes.plot(x, y, label=f"{name}: MTWV {figures.mtwv:.3f}, ATWV {figures.atwv:.3f}")
    best = sweep.thresholds == figures.mtwv_threshold
    axes.plot(x[best], y[best], color=curve.get_color(), **MARKERS["best"])
    accepted = _deviates([figures.false_alarm_rate], x_ticks), _deviates([figures.miss_rate], y_ticks)
    axes.plot(*accepted, color=curve.get_color(), **MARKERS["accepted"])
    return curve


def _ticks(choices: tuple[float, ...], rates: list[Floats], least: tuple[float, float]) -> list[float]:
    """The run of ticks that spans the rates, and `least` in any case."""
    values = np.concatenate([least, *rates])
    values = values[values > 1e-12]
    first = max(0, int(np.searchsorted(choices, values.min(), side="right")) - 1)
    return list(choices[first : np.searchsorted(choices, values.max()) + 1])


def _deviates(rates: ArrayLike, ticks: list[float]) -> Floats:
    """The normal deviate scale has no 0 or 1, so rates past the ticks are drawn on the outermost ones."""
    return ndtri(np.clip(rates, ticks[0], ticks[-1]))
