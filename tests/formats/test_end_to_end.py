"""From a writer's own file to a hit at the right time, through the command line."""

import csv
import json
import shutil

import pytest

from saidwhen.indexer.files.finding import find
from saidwhen.indexer.reading import read_files
from tests.conftest import SHARED
from tests.formats import samples

TOLERANCE_SECONDS = 0.5
SOURCES = SHARED / "formats" / "SOURCES.tsv"
# Where a file does not name its language. The rest are English, or say what they are.
LANGUAGES = {
    "google/diarized-operation.json": "it",
    "srt/gossos.srt": "ca",
    "vtt/gossos.vtt": "ca",
    "vtt/comments.vtt": "sv",
}


def public_transcripts():
    rows = csv.DictReader(SOURCES.read_text(encoding="utf-8").splitlines(), delimiter="\t") if SOURCES.exists() else []
    transcripts = [row for row in rows if row["format"] != "nist-kws" and row["file"] != "kaldi-text/segments"]
    absent = pytest.param({}, marks=pytest.mark.skip(reason="the sample data in ../shared is absent"))
    return [pytest.param(row, id=row["file"]) for row in transcripts] or [absent]


@pytest.fixture
def index(saidwhen):
    def run(*arguments):
        ran = saidwhen("index", *arguments)
        assert ran.status == 0, ran.err
        return ran

    return run


@pytest.fixture
def exact_hits(saidwhen):
    def search(term):
        ran = saidwhen("search", term, "--all", "--format", "json")
        assert ran.status == 0, ran.err
        return [hit for hit in json.loads(ran.out)[0]["hits"] if hit["distance"] == 0]

    return search


@pytest.mark.parametrize("row", public_transcripts())
def test_a_public_file_s_phrase_is_found_once_and_on_time(row, index, exact_hits):
    path, phrase = SOURCES.parent / row["file"], row["phrase"]
    if row["file"] == "julius/palign-sample.log":
        pytest.importorskip("pyopenjtalk", reason="needs the `ja` extra")
        phrase = f"/{phrase}/"
    index(path, *(["--language", LANGUAGES[row["file"]]] if row["file"] in LANGUAGES else []))
    hits = exact_hits(phrase)
    if row["start_seconds"] == "NA":
        assert [hit["timed"] for hit in hits] == [False]
        return
    start = float(row["start_seconds"])
    read = [it.transcript for own in read_files(find([path]).groups[0]).recordings.values() for it in own]
    best = [(one.recording, token) for one in read if one.rank == 1 for token in one.tokens]
    cues = [(key, t) for key, t in best if row["phrase"].lower() in t.text.lower() and " " in t.text]
    latest = max([start + TOLERANCE_SECONDS] + [t.end for _, t in cues if abs(t.start - start) < 0.01])
    assert sum(start - TOLERANCE_SECONDS <= hit["start"] <= latest for hit in hits) == 1
    places = [(hit["recording"], hit["channel"], round(hit["start"], 1)) for hit in hits]
    assert len(set(places)) == len(places)


@pytest.mark.parametrize(
    ("files", "phrase", "start"),
    [
        (
            "deepgram/dg_transcription deepgram/dg_whisper_transcription assemblyai/assemblyai_utterances "
            "whisper/whisper_timestamped",
            "spacewalk",
            5.3,
        ),
        ("whisper/jfk whisper-cpp/jfk vosk/jfk-videogrep-style", "fellow Americans", 1.1),
    ],
    ids=["spacewalk", "jfk"],
)
def test_public_files_of_the_same_speech_combine(files, phrase, start, shared, tmp_path, index, exact_hits):
    recognizers = [file.replace("/", "-") for file in files.split()]
    for file, recognizer in zip(files.split(), recognizers, strict=True):
        (tmp_path / "in" / recognizer).mkdir(parents=True)
        shutil.copy(shared / "formats" / f"{file}.json", tmp_path / "in" / recognizer / "talk.json")
    ran = index(tmp_path / "in")
    assert all(recognizer in ran.out + ran.err for recognizer in recognizers)
    (hit,) = exact_hits(phrase)
    assert (hit["recording"], hit["start"]) == ("talk", pytest.approx(start, abs=TOLERANCE_SECONDS))


def write(folder, text, side_files=None):
    folder.mkdir()
    for name, data in {"talk.txt": text.encode(), **(side_files or {})}.items():
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize("found", samples.files())
def test_a_phrase_is_found_across_tokens_cues_and_segments(found, tmp_path, index, exact_hits):
    text, side_files = samples.files()[found]
    if found == "julius":
        text = text.replace("a | a | a", "g uh d | m ao r n ih ng | z ow iy")
    index(write(tmp_path / "in", text, side_files))
    (hit,) = exact_hits("good morning")
    assert hit["recording"] == "talk"
    assert not hit["timed"] if found == "text" else (hit["start"], hit["end"]) == pytest.approx((1, 2), abs=0.02)


@pytest.mark.parametrize(
    "phrase",
    [
        "good morning",
        "sunday",
        "evening",
        "good evening",
        "sunday morning",
    ],
)
def test_a_sausage_s_rivals_are_found_even_where_silence_wins(phrase, tmp_path, index, exact_hits):
    sausage = "talk [ good 1 ] [ <eps> 0.6 sunday 0.4 ] [ morning 0.7 evening 0.3 ] [ everyone 1 ]\n"
    index(write(tmp_path / "in", sausage, {"times": b"talk 100 130 ; 130 170 ; 170 210 ; 210 260"}))
    assert len(exact_hits(phrase)) == 1


def test_two_channels_are_searched_apart(tmp_path, index, exact_hits):
    index(write(tmp_path / "in", "talk A 1.0 0.5 good\ntalk B 1.4 0.1 yes\ntalk A 1.5 0.5 morning\n"))
    assert [(hit["recording"], hit["channel"]) for hit in exact_hits("good morning")] == [("talk", "1")]
    assert exact_hits("good yes") == []
