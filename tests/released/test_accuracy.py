"""The shipped ranker's F and MAP on frozen samples. Only a deliberate change may move them."""

import json
import shutil

import pytest

from tests.released.make_sample import SAMPLE

CALLS = ("4384683", "4386541", "4389907")


def figures(saidwhen, split, *outputs):
    assert saidwhen("index", *outputs).status == 0
    ran = saidwhen("evaluate", split, "--format", "json")
    assert ran.status == 0, ran.err
    overall = json.loads(ran.out)["all"]
    return {name: overall[name] for name in ("terms", "f", "map", "atwv")}


@pytest.mark.parametrize(
    ("recognizers", "expected"),
    [
        (["alder"], {"terms": 30, "f": 0.7161, "map": 0.805, "atwv": -0.1209}),
        (["alder", "birch"], {"terms": 30, "f": 0.8558, "map": 0.9116, "atwv": -0.1533}),
    ],
)
def test_on_made_up_names(saidwhen, recognizers, expected):
    found = figures(saidwhen, SAMPLE, *(SAMPLE / name for name in recognizers))
    assert found == pytest.approx(expected, abs=1e-4)


def test_on_three_earnings_calls(saidwhen, shared, tmp_path):
    dev = shared / "earnings21" / "dev"
    shutil.copyfile(dev / "terms.tsv", tmp_path / "terms.tsv")
    for name in ("recordings.tsv", "occurrences.tsv"):
        header, *rows = (dev / name).read_text().splitlines(keepends=True)
        (tmp_path / name).write_text(header + "".join(row for row in rows if any(call in row for call in CALLS)))
    outputs = [path for name in ("rev-kaldi", "amazon") for call in CALLS for path in (dev / name).glob(f"{call}.*")]
    expected = {"terms": 50, "f": 0.8936, "map": 0.8956, "atwv": 0.7882}
    assert figures(saidwhen, tmp_path, *outputs) == pytest.approx(expected, abs=1e-4)
