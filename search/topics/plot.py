"""The ROC plot. Importing this loads matplotlib, which is slow."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from saidwhen.search.evaluation.plot import save_plot
from saidwhen.search.topics.options import Method
from saidwhen.search.topics.roc import FALSE_ALARM_RATES
from saidwhen.search.topics.trials import CLOSED, OPEN, Trial

TITLES = {CLOSED: "Closed set: the same topics as in training", OPEN: "Open set: other background topics"}
STYLES = ("-", "-", "--", "-", "--", "-", ":")


def save_roc_plot(trials: Sequence[Trial], path: Path) -> None:
    kinds = list(dict.fromkeys(trial.kind for trial in trials))
    figure = Figure(figsize=(5.6 * len(kinds), 5.6), layout="constrained")
    for kind, axes in zip(kinds, figure.subplots(1, len(kinds), squeeze=False)[0], strict=True):
        axes.plot([0, 100], [100, 0], color="0.8", linewidth=0.8)
        for trial in (trial for trial in trials if trial.kind == kind):
            number = list(Method).index(trial.method)
            label, colour = f"{trial.method}: {trial.curve.equal_error_rate:.1%}", f"C{number}"
            curve = [0, *100 * FALSE_ALARM_RATES], [0, *100 * trial.curve.detected]
            axes.plot(*curve, STYLES[number], color=colour, label=label)
            axes.plot(100 * trial.false_alarms, 100 * trial.detected, "o", color=colour, fillstyle="none")
        axes.plot([], [], "o", color="0.3", fillstyle="none", label="accepted")
        axes.set(title=TITLES[kind], xlim=(-1, 101), ylim=(-1, 101), aspect="equal")
        axes.set(xlabel="False alarms (%), mean over topics", ylabel="Topic of interest found (%), mean over topics")
        axes.grid(color="0.92")
        axes.legend(loc="lower right", title="Equal error rate")
    save_plot(figure, path)
