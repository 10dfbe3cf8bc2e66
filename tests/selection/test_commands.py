import json

import pytest
from fastapi.testclient import TestClient

from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings
from saidwhen.indexer import build, oov
from saidwhen.indexer.model_file import write_model
from tests.selection.recordings import call
from tests.transcripts import document


@pytest.fixture
def files(tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.json").write_text(json.dumps(document(name, *call())))
    return tmp_path / "one.json", tmp_path / "two.json"


@pytest.fixture
def wary_model(tmp_path):
    """It takes every word for an unknown one, so that nothing is selected away."""
    section = {
        lineup: crf | {"bias": 25.0, "wordless_bias": 25.0}
        for lineup, crf in oov.shipped_classifier().to_json().items()
    }
    write_model(tmp_path / "model.json", {oov.SECTION: section})
    return tmp_path / "model.json"


def arcs(saidwhen, recording="one"):
    """The share of its arcs that a recording keeps."""
    size = json.loads(saidwhen("stats", "--format", "json").out)["by_recording"][recording]
    return size["arcs"] / size["arcs_before_selection"]


def test_every_selection_saves_arcs_and_reindex_changes_only_what_is_named(saidwhen, files, monkeypatch):
    monkeypatch.setenv("SAIDWHEN_ARC_SHARE", "1")
    saidwhen("index", *files, "--selection", "none")
    for selection in ("auto", "arc", "unit", "both"):
        assert saidwhen("reindex", "one", "--selection", selection).out == "one: updated\n"
        assert arcs(saidwhen, "one") < arcs(saidwhen, "two") == 1
    assert saidwhen("reindex", "--selection", "both").out == "one: unchanged\ntwo: updated\n"
    assert saidwhen("search", "first half", "--format", "tsv").out.count("true\t0") == 2


def test_reindex_refuses_an_unknown_recording_before_it_changes_any(saidwhen, files):
    saidwhen("index", *files)
    ran = saidwhen("reindex", "one", "three", "--selection", "none")
    assert (ran.status, "no recording 'three'" in ran.err) == (1, True)
    assert arcs(saidwhen) < 1


def test_a_recording_keeps_its_classifier_until_it_is_reset(saidwhen, files, wary_model, monkeypatch):
    saidwhen("index", files[0], "--model", wary_model)
    saidwhen("index", files[1])
    wary_model.unlink()
    monkeypatch.setattr(build, "VERSION", build.VERSION + 1)
    assert arcs(saidwhen, "two") < arcs(saidwhen, "one") == 1
    assert saidwhen("reindex", "--reset").out == "one: updated\ntwo: unchanged\n"
    assert arcs(saidwhen, "one") < 1


def test_a_recording_keeps_its_thresholds_whatever_is_set_when_it_is_rebuilt(saidwhen, files, monkeypatch):
    monkeypatch.setenv("SAIDWHEN_UNIT_THRESHOLD", "0")
    saidwhen("index", files[0], "--selection", "unit")
    monkeypatch.setenv("SAIDWHEN_UNIT_THRESHOLD", "0.5")
    monkeypatch.setattr(build, "VERSION", build.VERSION + 1)
    assert arcs(saidwhen) == 1
    saidwhen("reindex")
    assert arcs(saidwhen) < 1


def test_bad_settings_and_models_name_their_cause(saidwhen, files, monkeypatch, tmp_path):
    assert "nowhere.json" in saidwhen("index", *files, "--model", tmp_path / "nowhere.json").err
    assert "not a model" in saidwhen("index", *files, "--model", files[0]).err
    for value in ("30", "nan", "lots"):
        monkeypatch.setenv("SAIDWHEN_ARC_SHARE", value)
        assert "SAIDWHEN_ARC_SHARE: Input should be" in saidwhen("index", *files).err


def test_the_service_takes_the_settings_and_shows_regions(client, db, wary_model):
    client.post("/index", json=document("one", *call()))
    (region,) = client.get("/recordings/one").json()["oov_regions"]
    assert list(region) == ["channel", "start", "end", "score", "text"]
    assert "oov_regions" not in client.get("/recordings").json()["recordings"][0]
    with TestClient(create_app(Settings(db=db, model=wary_model)), "http://localhost") as wary:
        wary.post("/index", json=document("two", *call()))
    sizes = client.get("/admin/index-size").json()["by_recording"]
    assert sizes["one"]["arcs"] < sizes["two"]["arcs"] == sizes["two"]["arcs_before_selection"]
