import json
import random

import pytest

from saidwhen.indexer.model.transcript import Example
from saidwhen.search.training import conditions, fitting
from saidwhen.search.training.references import Reference
from tests.transcripts import WORDS, speech, timed, untimed

NAMES = [first + last for first in ("bel", "dor", "kam", "lun", "mar", "tav") for last in ("ado", "ick", "ona", "usk")]


def write(path, text, times=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    tokens = [token._asdict() if times else {"text": token.text} for token in timed(text).tokens]
    path.write_text(json.dumps({"outputs": [{"tokens": tokens}]}))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Two recognizers that hear an L as an R in half of the names, and references without times."""
    monkeypatch.setattr(conditions, "MIXTURES", (2, 1, 1))
    monkeypatch.setattr(fitting, "STEPS", 100)
    chance = random.Random(0)
    for call in range(3):
        words = [chance.choice(NAMES) if chance.random() < 0.2 else word for word in speech(250, call).split()]
        write(tmp_path / "calls" / "truth" / f"{call}.json", " ".join(words), times=False)
        for recognizer in ("a", "b"):
            heard = [word.replace("l", "r") if word in NAMES and chance.random() < 0.5 else word for word in words]
            heard = [chance.choice(WORDS) if chance.random() < 0.05 else word for word in heard]
            write(tmp_path / "calls" / recognizer / f"{call}.json", " ".join(heard))
    return tmp_path / "calls"


def least_score(result, text):
    return min(hit["score"] for hit in result["hits"] if hit["context"][slice(*hit["match"])] == text)


@pytest.mark.slow
def test_a_trained_model_learns_its_recognizers_confusions_and_is_used(saidwhen, folder, tmp_path):
    model = tmp_path / "model.json"
    ran = saidwhen("train", folder, "--reference", folder / "truth", "--out", model)
    assert ran.status == 0, ran.err
    (confusions,) = json.loads(model.read_text())["ranker"]["confusions"]
    names = ["", "", "", *confusions["phonemes"]]
    costs = dict(zip(names, confusions["costs"][names.index("L")], strict=True))
    assert min(set(confusions["phonemes"]) - {"L"}, key=costs.get) == "R"

    assert saidwhen("index", folder / "a", folder / "b", "--model", model).status == 0
    (own,), (shipped,) = (
        json.loads(saidwhen("search", "lunado", "--format", "json", *more).out)
        for more in [("--model", model), ["--all"]]
    )
    references = {call: json.loads((folder / "truth" / f"{call}.json").read_text()) for call in "012"}
    spoken = {
        (call, position)
        for call, reference in references.items()
        for position, token in enumerate(reference["outputs"][0]["tokens"])
        if token["text"] == "lunado"
    }
    assert {(hit["recording"], int(hit["start"] + hit["end"])) for hit in own["hits"]} == spoken
    assert least_score(own, "runado") > max(0.5, least_score(shipped, "runado"))


def test_references_that_match_no_recording_are_an_error(saidwhen, folder, tmp_path):
    write(tmp_path / "other" / "x.json", "hello")
    ran = saidwhen("train", folder / "a", "--reference", tmp_path / "other", "--out", tmp_path / "model.json")
    assert ran.status == 1 and "no reference there" in ran.err


def test_too_little_speech_is_an_error(saidwhen, tmp_path):
    for name in ("a", "truth"):
        write(tmp_path / name / "x.json", "hello there")
    ran = saidwhen("train", tmp_path / "a", "--reference", tmp_path / "truth", "--out", tmp_path / "model.json")
    assert ran.status == 1 and "too little" in ran.err
    assert not (tmp_path / "model.json").exists()


def test_an_output_without_times_is_given_the_references():
    heard = untimed("silver socket fell")
    reference = Reference.from_example(Example("talk", "en", (heard,), timed("silver rocket fell", start=60)))
    assert [token.start for token in reference.with_times(heard).tokens] == [60, 60.5, 61]
