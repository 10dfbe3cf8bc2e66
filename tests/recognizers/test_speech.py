"""The real recognizers, on speech from eSpeak NG."""

import sys

import numpy as np
import pytest

from saidwhen.indexer.recognizers.adaptation import adapt
from saidwhen.indexer.recognizers.features import adapted_utterances
from saidwhen.indexer.recognizers.media import inspect
from saidwhen.indexer.recognizers.passages import Passage
from saidwhen.indexer.recognizers.registry import RecognizerChoices
from tests.recognizers.conftest import AFTER, BEFORE, NAME, read
from tests.recognizers.sounds import RATE, VOICE_RATE, babble, save, speak


def test_an_invented_name_is_found_by_the_default_of_the_audio_extra(saidwhen, talk, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    audio, start, end = talk
    heard = tmp_path / "heard"
    ran = saidwhen("transcribe", audio, "--out", heard, "--workers", 1)
    assert ran.status == 0 and "needs the `whisper` extra" in ran.err
    assert NAME.lower() not in (heard / "word" / "walk.json").read_text()
    indexed = saidwhen("index", heard)
    assert indexed.status == 0
    assert all(name in indexed.out for name in ("word", "syllable", "word-syllable", "fragment"))
    header, *rows = (line.split("\t") for line in saidwhen("search", NAME, "--format", "tsv").out.splitlines())
    (hit,) = (dict(zip(header, row, strict=True)) for row in rows)
    assert hit["recording"] == "walk"
    assert (float(hit["start"]), float(hit["end"])) == pytest.approx((start, end), abs=0.5)


def test_own_models_give_scores_rivals_and_five_paths(saidwhen, talk, tmp_path):
    (tmp_path / "text.txt").write_text(f"{BEFORE} {NAME} {AFTER}\n{BEFORE}\n{AFTER}\nA walk, a talk or an older mouse")
    assert saidwhen("build-models", tmp_path / "text.txt", "--out", tmp_path / "models").status == 0
    options = "--models", tmp_path / "models", "--out", tmp_path, "--nbest", 5, "--recognizers", "Word, word-syllable"
    assert saidwhen("transcribe", talk[0].parent, *options).status == 0

    (name,) = (token for token in read(tmp_path / "word" / "walk.json")[0].tokens if token.text == NAME.lower())
    assert (name.start, name.end) == pytest.approx(talk[1:], abs=0.2)
    paths = read(tmp_path / "word-syllable" / "walk.json")
    assert [path.rank for path in paths] == [1, 2, 3, 4, 5]
    assert len({tuple(token.text for token in path.tokens) for path in paths}) > 1
    assert {"yesterday", "B_ER"} <= {token.text for token in paths[0].tokens}
    assert any(token.alternatives for token in paths[0].tokens)
    for token in paths[0].tokens:
        assert token.phonemes
        assert token.lm_score < 0
        assert token.confidence + sum(rival.confidence for rival in token.alternatives) == pytest.approx(1, abs=0.1)
    assert all(token.acoustic_score < 0 for token in paths[0].tokens[:-1])

    (tmp_path / "models" / "word.arpa.xz").write_bytes(b"damaged")
    ran = saidwhen("transcribe", talk[0], *options)
    assert ran.status == 1
    assert "word.arpa.xz: damaged" in ran.err


@pytest.mark.parametrize("name", ["word", "syllable"])
def test_a_passage_is_heard_alike_whatever_came_before(name, tmp_path):
    (recognizer,) = RecognizerChoices(name).load()
    files = [save(tmp_path / f"{len(text)}.wav", speak(text), rate=VOICE_RATE) for text in ("We walked by.", AFTER)]
    walked, talked = (next(inspect(file).passages())[1] for file in files)
    heard = []
    for before in (walked, talked, Passage(0, babble(2))):
        recognizer.recognize(before, 1, "en")
        heard.append(recognizer.recognize(walked, 1, "en"))
    assert heard[0][0] and heard[0] == heard[1] == heard[2]


def test_adaptation_undoes_much_of_a_distortion(talk):
    _, passage = next(inspect(talk[0]).passages())
    clean = np.concatenate([utterance.cepstra for utterance in adapted_utterances(passage)])
    distorted = clean * np.linspace(0.7, 1.4, 13, dtype=np.float32) + 3
    assert np.abs(adapt(distorted) - clean).mean() < np.abs(distorted - clean).mean() * 0.7


@pytest.mark.parametrize(
    "samples",
    [babble(0.01), babble(0.05), babble(0.3), np.full(RATE, 20_000, np.int16), np.pad(babble(0.02), RATE)],
    ids=["one frame", "five frames", "a blip", "constant", "a click"],
)
def test_scraps_of_sound_do_no_harm(samples):
    (recognizer,) = RecognizerChoices("syllable").load()
    first, second = recognizer.recognize(Passage(100, samples), 2, "en")
    assert all(1 <= token.start < token.end <= 1 + len(samples) / RATE for token in first + second)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--recognizers", "word,phone"], "no recognizer 'phone'"),
        (["--recognizers", ","], "Choose from"),
        (["--models", "absent"], "saidwhen build-models"),
        (["--whisper-model", "openai/whisper-tiny", "--recognizers", "word"], "not among the recognizers"),
        (["--device", "gpu"], "cpu, cuda"),
    ],
)
def test_bad_options_are_explained(saidwhen, talk, tmp_path, options, message):
    ran = saidwhen("transcribe", talk[0], "--out", tmp_path / "heard", *options)
    assert ran.status == 1
    assert message in ran.err


@pytest.mark.parametrize(
    ("module", "recognizer", "extra"),
    [
        ("av", "word", "audio"),
        ("pocketsphinx", "word", "audio"),
        ("faster_whisper", "whisper", "whisper"),
        ("onnx", "ctc", "whisper"),
    ],
)
def test_a_missing_extra_is_named(saidwhen, talk, tmp_path, monkeypatch, module, recognizer, extra):
    monkeypatch.setitem(sys.modules, module, None)
    ran = saidwhen("transcribe", talk[0], "--out", tmp_path / "heard", "--recognizers", recognizer)
    assert ran.status == 1
    assert f".[{extra}]" in ran.err


def test_the_four_refuse_what_is_plainly_not_english(saidwhen, tmp_path):
    text = "Il treno per Milano parte ogni mattina alle sette, e i viaggiatori aspettano sul binario numero quattro. "
    audio = save(tmp_path / "treno.wav", speak(text * 2, "it"), rate=VOICE_RATE)
    ran = saidwhen("index", audio, "--recognizers", "fragment")
    assert ran.status == 1 and f"{audio}: this does not sound like English" in ran.err
