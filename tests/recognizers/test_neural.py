"""Whisper and the CTC model. Those that need a real model skip where it can't be downloaded."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.recognizers import DEFAULT_CTC_MODEL, DEFAULT_WHISPER_MODEL
from saidwhen.indexer.recognizers.ctc import CtcRecognizer
from saidwhen.indexer.recognizers.whisper_models import prepare_model
from tests.recognizers.conftest import NAME, read
from tests.recognizers.models import TINY_WHISPER, require
from tests.recognizers.sounds import RATE, VOICE_RATE, music, save, speak

pytest.importorskip("faster_whisper", reason="needs the `whisper` extra")

REFERENCES = Path(__file__).with_name("references")
SPANISH = "Buenos días. Mañana vamos a visitar la biblioteca de la universidad con nuestros amigos."


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("saidwhen.indexer.recognizers.hub.user_cache_path", lambda name: tmp_path / "cache")


def hits(saidwhen, *arguments):
    (result,) = json.loads(saidwhen("search", *arguments, "--format", "json").out)
    return result["hits"]


@pytest.mark.parametrize("name", ["group", "layer", "hubert"])
def test_each_architecture_gives_what_its_own_library_does(name, own_cache):
    scores = CtcRecognizer.from_name(str(REFERENCES / name)).log_posteriors(np.load(REFERENCES / "sound.npy"))
    assert scores == pytest.approx(np.load(REFERENCES / "expected.npz")[name], abs=2e-3)


@pytest.mark.slow
def test_the_default_model_gives_what_its_own_library_does():
    require(DEFAULT_CTC_MODEL)
    scores = CtcRecognizer.from_name(DEFAULT_CTC_MODEL).log_posteriors(np.load(REFERENCES / "sound.npy"))
    assert scores == pytest.approx(np.load(REFERENCES / "expected.npz")["default"], abs=0.02)


@pytest.mark.parametrize(
    ("card", "known"), [("language: es", "es"), ("language: [fr, de-AT, no such]", "de fr"), ("", "de en es fr")]
)
def test_a_model_knows_the_languages_on_its_card(tmp_path, own_cache, card, known):
    folder = shutil.copytree(REFERENCES / "group", tmp_path / "model")
    (folder / "README.md").write_text(f"---\n{card}\n---\n")
    assert list(filter(CtcRecognizer.from_name(str(folder)).knows, ["de", "en", "es", "fr"])) == known.split()


def test_a_model_with_no_card_and_only_english_letters_is_english(tmp_path, own_cache):
    folder = shutil.copytree(REFERENCES / "group", tmp_path / "model")
    (folder / "vocab.json").write_text(json.dumps({it: at for at, it in enumerate(["<pad>", *"|ABC'"])}))
    assert CtcRecognizer.from_name(str(folder)).languages == {"en"}


def test_another_architecture_is_refused(tmp_path, own_cache):
    folder = shutil.copytree(REFERENCES / "group", tmp_path / "model")
    (folder / "config.json").write_text((folder / "config.json").read_text().replace("Wav2Vec2For", "WavLMFor"))
    with pytest.raises(InputError, match="only Wav2Vec2ForCTC and HubertForCTC"):
        CtcRecognizer.from_name(str(folder))


@pytest.mark.parametrize(("recognizer", "cause"), [("whisper", "not a Whisper model"), ("ctc", "not a CTC model")])
def test_a_bad_model_is_named_with_the_audio_and_transcripts_are_stored(
    saidwhen, talk, tmp_path, own_cache, recognizer, cause
):
    for name in ("tokenizer.json", "vocab.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    (note := tmp_path / "note.txt").write_text("the silver rocket fell")
    ran = saidwhen("index", note, talk[0], "--recognizers", recognizer, f"--{recognizer}-model", tmp_path)
    assert (ran.status, "note: created" in ran.out) == (1, True)
    assert f"{talk[0]}: {tmp_path}: {cause}" in ran.err


@pytest.mark.slow
def test_both_time_their_words_and_find_a_name_by_text_and_by_example(saidwhen, talk, tmp_path):
    require(TINY_WHISPER, DEFAULT_CTC_MODEL)
    audio, start, end = talk
    assert saidwhen("transcribe", audio, "--out", tmp_path / "heard", "--whisper-model", TINY_WHISPER).status == 0
    for name in ("whisper", "ctc"):
        words = {it.text.strip(".,").lower(): it for it in read(tmp_path / "heard" / name / "walk.json")[0].tokens}
        assert (words["yesterday"].start, words["with"].end) == pytest.approx((2, start), abs=0.5)
        assert words["price"].start > end and 0.3 < words["price"].confidence <= 1
    assert "p" in words["price"].posteriors
    assert saidwhen("index", tmp_path / "heard").status == 0
    clip = save(tmp_path / "clip.wav", speak(NAME), rate=VOICE_RATE)
    for asked in (
        [NAME],
        ["--example", f"walk@{start:.1f}-{end:.1f}"],
        ["--example", clip, "--whisper-model", TINY_WHISPER],
    ):
        (hit,) = hits(saidwhen, *asked)
        assert (hit["start"], hit["end"]) == pytest.approx((start, end), abs=0.5)
    assert not hit["heard"].islower()  # Whisper is the pivot


@pytest.mark.slow
def test_spanish_is_found_with_no_options(saidwhen, tmp_path):
    require(DEFAULT_WHISPER_MODEL, DEFAULT_CTC_MODEL)
    ran = saidwhen("index", save(tmp_path / "visita.mp3", speak(SPANISH, "es"), rate=VOICE_RATE))
    assert (ran.status, ran.out) == (0, "visita: created, from whisper (audio in es)\n")
    assert [hit["recording"] for hit in hits(saidwhen, "biblioteca")] == ["visita"]


@pytest.mark.slow
def test_what_is_not_english_speech_is_named_and_the_rest_is_stored(saidwhen, talk, tmp_path):
    require(DEFAULT_CTC_MODEL)
    causes = {
        save(tmp_path / "tune.wav", music(8)): "no speech was heard",
        save(tmp_path / "hush.wav", np.zeros(RATE, np.int16)): "the audio is silent",
        save(tmp_path / "visita.wav", speak(SPANISH, "es"), rate=VOICE_RATE): "this does not sound like English",
    }
    ran = saidwhen("index", *causes, talk[0], "--recognizers", "ctc")
    assert (ran.status, ran.out) == (1, "walk: created, from ctc (audio in en)\n")
    assert [path for path, cause in causes.items() if f"{path}: {cause}" not in ran.err] == []


@pytest.mark.slow
@pytest.mark.parametrize("form", ["bfloat16", "converted"])
def test_a_distilled_whisper_that_names_layers_which_it_lacks_runs(talk, tmp_path, form):
    import ml_dtypes
    from safetensors.numpy import load_file, save_file

    (source,) = require(TINY_WHISPER)
    folder = shutil.copytree(prepare_model(TINY_WHISPER) if form == "converted" else source, tmp_path / "model")
    if form == "bfloat16":
        weights = load_file(source / "model.safetensors")
        save_file({name: it.astype(ml_dtypes.bfloat16) for name, it in weights.items()}, folder / "model.safetensors")
    config = folder / ("config.json" if form == "converted" else "generation_config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"alignment_heads": [[2, 2], [23, 5]]}))
    # In a process of its own, since the fault that this guards against is a crash.
    options = "--recognizers", "whisper", "--whisper-model", folder, "--out", tmp_path / "heard"
    command = ["env", f"XDG_CACHE_HOME={tmp_path}", sys.executable, "-m", "saidwhen", "transcribe", talk[0], *options]
    subprocess.run(command, check=True, capture_output=True)
    first = read(tmp_path / "heard" / "whisper" / "walk.json")[0].tokens[0]
    assert (first.text.strip(",").lower(), first.start) == ("yesterday", pytest.approx(2, abs=0.5))
