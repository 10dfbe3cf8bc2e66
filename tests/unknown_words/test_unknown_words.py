import json

import pytest

from saidwhen.indexer.errors import InputError, NotFoundError
from tests.transcripts import document, timed
from tests.unknown_words.calls import documents


def add(client, *documents):
    for it in documents:
        client.post("/index", json=it).raise_for_status()


@pytest.fixture
def calls(client, archive):
    add(client, *documents())
    return archive


def test_spellings_of_one_sound_are_one_word_with_its_places(calls):
    [word] = calls.unknown_words.find(places=None)
    assert {it.heard: it.count for it in word.spellings} == {"Zorvanta": 2, "Zorvanda": 1, "Sorvanta": 1, "Zorvonta": 1}
    assert (word.count, word.recordings, word.spelled) == (5, 2, None)
    assert all(it.context[slice(*it.match)] == it.heard for it in word.places)
    assert ("first", 16.0, 16.5) in [(it.recording, it.start, it.end) for it in word.places]


def test_filters_and_deleting_leave_only_their_places(calls):
    assert [it.count for it in calls.unknown_words.find(recording="first")] == [3]
    with pytest.raises(NotFoundError):
        calls.unknown_words.find(recording="third")
    calls.delete("second")
    assert [it.count for it in calls.unknown_words.find()] == [3]


@pytest.mark.parametrize("text", [None, "yes", "2020", "the of and the of and"])
def test_an_archive_with_nothing_doubtful_has_none(client, text):
    add(client, *([document("talk", timed(text))] if text else []))
    assert client.get("/unknown-words").json() == {"unknown_words": []}


def test_a_spelling_adds_to_the_lexicon_and_finds_the_places(calls):
    [word] = calls.unknown_words.find()
    calls.lexicon.add("Xiervanthe", "SH IY V AA N")
    assert calls.unknown_words.spell(word.id, "Xiervanthe").pronunciations == ["SH IY V AA N", *word.pronunciations]
    assert len(calls.search("Xiervanthe").hits) == 5
    assert calls.unknown_words.find()[0].spelled == "Xiervanthe"


def test_a_full_entry_is_left_as_it_is(archive):
    stored = archive.lexicon.add("Acme", *(f"AE K M {it}" for it in ("AA", "AE", "AH", "AO", "EH", "IH", "IY", "UW")))
    with pytest.raises(InputError, match="Forget one first"):
        archive.unknown_words.spell("en:AE_K_N_IY", "Acme")
    assert archive.lexicon.get("Acme") == stored


@pytest.mark.parametrize(("id", "spelling"), [("7", "a"), ("en:QQ", "a"), ("zz:K_AE", "a"), ("en:K_AE", " ")])
def test_a_bad_id_or_spelling_is_refused(client, id, spelling):
    assert client.put(f"/unknown-words/{id}", json={"spelling": spelling}).status_code in (400, 422)
    assert client.get("/lexicon").json() == {"entries": []}


def test_over_http(calls, client):
    [word] = client.get("/unknown-words", params={"places": 2}).json()["unknown_words"]
    assert [it["link"].startswith("http://localhost/?view=recording") for it in word["places"]] == [True, True]
    assert client.put(f"/unknown-words/{word['id']}", json={"spelling": "Xorvanta"}).json()["term"] == "Xorvanta"
    assert client.get("/unknown-words", params={"offset": 1}).json() == {"unknown_words": []}


def test_the_commands(calls, saidwhen):
    assert "sales of [Zorvanta] in the" in saidwhen("unknown-words").out
    [word] = json.loads(saidwhen("unknown-words", "list", "--format", "json").out)
    assert saidwhen("unknown-words", "--db", "other.db", "spell", word["id"], "Xorvanta").status == 2
    assert not saidwhen("unknown-words", "spell", word["id"], "Xorvanta").status
    assert saidwhen("unknown-words", "--format", "tsv").out.count("\tXorvanta\t") == 3
