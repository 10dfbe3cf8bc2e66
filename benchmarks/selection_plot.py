"""Figures 3 to 6 of Kanda, Itoyama and Okuno, drawn from our measurements."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.selection_trials import Result
from saidwhen.indexer.arrays import Floats

Curves = Mapping[str, Sequence[Result]]

CLASSES = {"f_iv": "IV terms", "f_oov": "OOV terms"}
STYLES = ({"color": "#0b5cad", "marker": "o"}, {"color": "#c2570c", "marker": "s"}, {"color": "0.45", "ls": "--"})


def save_figures(
    path: Path,
    detection: tuple[Floats, Floats],
    arcs: Curves,
    units: Curves,
    selections: Mapping[str, Result],
    singles: Mapping[str, Result],
) -> None:
    figure = Figure(figsize=(13, 8.5), layout="constrained")
    panels = figure.subfigures(2, 2).ravel()
    titles = "3. The OOV-region classifier", "4. Arc selection", "5. Unit selection", "6. Both together"
    for panel, title in zip(panels, titles, strict=True):
        panel.suptitle(f"Figure {title}", fontweight="bold")
    _detection(panels[0].subplots(), *detection)
    for panel, curves in zip(panels[1:3], (arcs, units), strict=True):
        for axes, field in zip(panel.subplots(1, 2), CLASSES, strict=True):
            for (name, curve), style in zip(curves.items(), STYLES, strict=True):
                axes.plot(*_points(curve, field), label=name, markersize=4, **style)
            _label(axes, field)
    for axes, field in zip(panels[3].subplots(1, 2), CLASSES, strict=True):
        for number, (name, result) in enumerate(selections.items()):
            axes.plot(*_points([result], field), "osD^*"[number], label=name, markersize=8)
        axes.plot(*_points(list(singles.values()), field), "x", color="0.45", label="one recognizer")
        _label(axes, field)
    for panel in panels[1:]:
        panel.legend(*panel.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    figure.savefig(path, dpi=90)


def _detection(axes: Axes, false_alarms: Floats, misses: Floats) -> None:
    axes.plot(100 * false_alarms, 100 * misses, color=STYLES[0]["color"], label="classifier")
    axes.plot(20, 30, "x", color="0.2", label="the paper, on Japanese lectures")
    axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="False alarms (% of IV words)", ylabel="Misses (% of OOV words)")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)


def _points(results: Sequence[Result], field: str) -> tuple[list[float], list[float]]:
    return [result.arcs_per_word for result in results], [getattr(result, field) for result in results]


def _label(axes: Axes, field: str) -> None:
    axes.set(title=CLASSES[field], xlabel="Arcs a word", ylabel="F")
    axes.grid(alpha=0.3)
