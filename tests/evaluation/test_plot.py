import subprocess
import sys
from statistics import NormalDist
from xml.etree import ElementTree

import pytest
from matplotlib import rc_context
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from pytest import approx

from saidwhen.indexer.errors import InputError
from saidwhen.search.evaluation import Detection, Truth, evaluate
from saidwhen.search.evaluation.plot import det_figure, save_det_plot
from saidwhen.search.evaluation.truth import Occurrence

TRUTH = Truth({"a": r"$\oov$"}, {"a": [Occurrence("r", 0, 1), Occurrence("r", 9, 10)]}, 10_002, frozenset("r"))
HITS = [Detection("a", "r", 0, 1, 0.9, True), Detection("a", "r", 50, 51, 0.5, True)]


def test_the_curve_ends_at_the_rates_of_all_hits():
    curve = det_figure(evaluate(TRUTH, HITS)).axes[0].lines[0]
    assert [NormalDist().cdf(deviate) for deviate in curve.get_xydata()[-1]] == approx([1e-4, 0.5])
    assert curve.get_label() == "all: MTWV 0.500, ATWV 0.400"


@pytest.mark.parametrize(
    ("hits", "figures"), [(HITS, "0.500, ATWV 0.400"), (HITS[:1], "0.500, ATWV 0.500"), ([], "0.000, ATWV 0.000")]
)
def test_a_saved_plot_names_each_class_with_its_figures(tmp_path, hits, figures):
    with rc_context({"svg.fonttype": "none"}):
        save_det_plot(evaluate(TRUTH, hits), tmp_path / "det.svg")
    texts = set(ElementTree.parse(tmp_path / "det.svg").getroot().itertext())
    assert {f"all: MTWV {figures}", rf"$\oov$: MTWV {figures}"} <= texts


def test_a_png_shows_the_curve(tmp_path):
    save_det_plot(evaluate(TRUTH, HITS), tmp_path / "det.png")
    above_the_legend = imread(tmp_path / "det.png")[:600, :, :3]
    assert (abs(above_the_legend - to_rgb("C1")).max(axis=2) < 0.01).sum() > 300


@pytest.mark.parametrize(("name", "message"), [("det.txt", "must end in an image type"), ("x/det.png", "no folder")])
def test_bad_plot_paths(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        save_det_plot(evaluate(TRUTH, HITS), tmp_path / name)


def test_only_plotting_loads_matplotlib():
    code = "import sys, saidwhen.search.evaluation; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
