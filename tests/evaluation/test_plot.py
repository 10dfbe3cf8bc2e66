import subprocess
import sys
from statistics import NormalDist

import pytest
from pytest import approx

from saidwhen.indexer.errors import InputError
from saidwhen.search.evaluation import Detection, Occurrence, Truth, evaluate
from saidwhen.search.evaluation.plot import det_figure, save_det_plot

TRUTH = Truth({"a": r"$\oov$"}, {"a": [Occurrence("r", 0, 1), Occurrence("r", 9, 10)]}, 10_002, frozenset("r"))
HITS = [Detection("a", "r", 0, 1, 0.9, True), Detection("a", "r", 50, 51, 0.5, True)]


def test_the_curve_ends_at_the_rates_of_all_hits():
    curve = det_figure(evaluate(TRUTH, HITS)).axes[0].lines[0]
    assert [NormalDist().cdf(deviate) for deviate in curve.get_xydata()[-1]] == approx([1e-4, 0.5])
    assert curve.get_label() == "all: MTWV 0.500, ATWV 0.400"


@pytest.mark.parametrize("hits", [HITS, HITS[:1], []])
def test_a_plot_is_saved(tmp_path, hits):
    save_det_plot(evaluate(TRUTH, hits), tmp_path / "det.png")
    assert (tmp_path / "det.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("name", "message"), [("det.txt", "must end in an image type"), ("x/det.png", "no folder")])
def test_bad_plot_paths(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        save_det_plot(evaluate(TRUTH, HITS), tmp_path / name)


def test_only_plotting_loads_matplotlib():
    code = "import sys, search.evaluation; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
