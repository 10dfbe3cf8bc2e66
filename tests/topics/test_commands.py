import csv
import json

import pytest

from tests.topics.talks import talks, topic_of
from tests.transcripts import document, timed

TOPICS = ["cooking", "sailing", "space"]
EXAMPLES, OTHERS = talks(TOPICS, range(4)), talks([*TOPICS, "none"], [8])


@pytest.fixture
def labels(saidwhen, tmp_path):
    (tmp_path / "a").mkdir()
    for name, text in (EXAMPLES | OTHERS).items():
        (tmp_path / "a" / f"{name}.json").write_text(json.dumps(document(name, timed(text))))
    assert not saidwhen("index", tmp_path / "a").status
    path = tmp_path / "labels.csv"
    path.write_text("recording,topic\n" + "".join(f"{name},{topic_of(name)}\n" for name in EXAMPLES))
    return path


def test_train_show_spot_list_and_delete(saidwhen, labels):
    trained = saidwhen("topics", "train", "m", "--labels", labels)
    assert "space: 4 examples" in trained.out and "Trained 'm' on 12 recordings" in trained.err
    assert "supernova" in saidwhen("topics", "show", "m").out

    header, *rows = (line.split("\t") for line in saidwhen("topics", "spot", "m", "--format", "tsv").out.splitlines())
    assert header == ["recording", "topic", "score", "accepted"]
    assert [(row[0], row[1], row[3]) for row in rows] == sorted(
        (name, topic_of(name), "true") for name in EXAMPLES | OTHERS if name != "none8"
    )
    assert len(json.loads(saidwhen("topics", "spot", "m", "--all", "--format", "json").out)) == 16 * 3
    stranger = saidwhen("topics", "spot", "m", "none8")
    assert (stranger.out, "1 of 1 recordings" in stranger.err) == ("", True)
    assert saidwhen("topics", "list", "--format", "csv").out.splitlines()[1].startswith("m,auto,3,12,")
    assert not saidwhen("topics", "delete", "m").status
    assert "There is no topic model 'm'" in saidwhen("topics", "spot", "m").err


def test_a_spreadsheets_labels_give_the_same_model(saidwhen, labels):
    def scores():
        assert not saidwhen("topics", "train", "m", "--labels", labels).status
        return saidwhen("topics", "spot", "m", "--all", "--format", "csv").out

    clean = scores()
    rows = [f" {topic_of(name).upper() if name.endswith('0') else topic_of(name)} ;{name.title()}" for name in EXAMPLES]
    labels.write_text("\r\n".join(["My labels", "", "Topic;Recording", *rows[::-1], rows[1], ";space8"]), "utf-16")
    assert scores() == clean

    labels.write_text("recording,topic\n" + "".join(f"{name},={topic_of(name)}\n" for name in EXAMPLES))
    assert {row["topic"] for row in csv.DictReader(scores().splitlines())} == {f"'={topic}" for topic in TOPICS}
    labels.write_text(labels.read_text() + "lost,space\n")
    failed = saidwhen("topics", "train", "m", "--labels", labels)
    assert failed.status == 1 and f"{labels}, line 14: there is no recording 'lost'" in failed.err


def test_evaluate_prints_both_trials_of_each_method_and_plots_them(saidwhen, labels, tmp_path):
    plot, methods = tmp_path / "roc.svg", ["--method", "auto", "--method", "enwn", "--longest", "3"]
    ran = saidwhen("topics", "evaluate", "--labels", labels, *methods, "--plot", plot, "--format", "json")
    rows = json.loads(ran.out)
    assert [(row["trial"], row["method"]) for row in rows] == [
        (a, b) for a in ("closed", "open") for b in methods[1:4:2]
    ]
    assert (rows[0]["area"], rows[0]["equal_error_rate"], rows[0]["accuracy"]) == (1, 0, 1)
    assert "Open set" in plot.read_text()
    assert "image type" in saidwhen("topics", "evaluate", "--labels", labels, "--plot", tmp_path / "roc.txt").err
    assert "no topic models" in saidwhen("topics", "list").err
