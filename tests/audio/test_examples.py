import json

import pytest

from saidwhen import InputError, Kind, Token, Transcript
from tests.audio.conftest import said
from tests.audio.test_indexing import audio


def spoken(recognizer, text, kind=Kind.WORD):
    return Transcript(tuple(Token(it, float(at), at + 0.9) for at, it in enumerate(text.split())), recognizer, kind)


@pytest.fixture
def talks(archive):
    heard = {"a": "we drove from Tuck, toyak to the old coast road", "b": "we drove from took toyact to the coast road"}
    archive.index(*(spoken(*it) for it in heard.items()), recording="a@b")
    archive.index(spoken("a", "the council in took toyact meets on monday"), recording="other")
    return archive


def test_a_stretch_is_searched_for_as_each_recognizer_heard_it(talks, client, saidwhen, monkeypatch):
    monkeypatch.setenv("SAIDWHEN_PAGE_URL", "http://localhost/")
    example = talks.examples.from_recording("a@b", 3, 5)
    assert sorted([example.q, *example.also]) == ["Tuck, toyak", "took toyact"]
    assert client.get("/examples/a@b?start=3&end=5").json() == vars(example)
    (printed,) = json.loads(saidwhen("search", "--example", "a@b@0:03-0:05.0/1", "--format", "json").out)
    assert sorted((hit["recording"], hit["start"]) for hit in printed["hits"]) == [("a@b", 3), ("other", 3)]
    assert client.get("/search", params=vars(example)).json()["hits"] == printed["hits"]


def test_another_spelling_adds_its_hits(talks):
    assert [hit.heard for hit in talks.search("council", also=["monday"]).hits] in (
        ["council", "monday"],
        ["monday", "council"],
    )


def test_subwords_become_a_pronunciation(archive):
    archive.index(spoken("syllable", "DH_AH R_AA K_AH_T F_EH_L", Kind.SYLLABLE), recording="talk")
    assert archive.examples.from_recording("talk", 1, 3).q == "/R AA K AH T/"


@pytest.mark.parametrize(("start", "end"), [(5, 3), (0, 60), (100, 101), (float("nan"), 1)])
def test_a_stretch_that_is_no_example_is_refused(talks, start, end):
    with pytest.raises(InputError):
        talks.examples.from_recording("other", start, end)


def test_a_clip_is_searched_for_as_it_is_heard(talks, client, studio, tmp_path):
    assert client.post("/examples", content=audio(tmp_path / "clip.wav", 1).read_bytes()).json()["q"] == said(1)
    too_long = client.post("/examples", content=audio(tmp_path / "clip.wav", 25).read_bytes())
    assert (too_long.status_code, too_long.json()["detail"][:12]) == (413, "The clip: it")
