from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import saidwhen as package
from saidwhen import InputError
from saidwhen.indexer.model.network import Timing
from saidwhen.indexer.model.transcript import Token
from saidwhen.search.marks import HitId, from_id, to_id
from tests.transcripts import speech, timed, untimed

TEXT = "{} our cops rose again {} and the cops were strong {} while the camps closed {} and comps fell {}".format(
    *(speech(30, seed) for seed in range(5))
)


@pytest.fixture
def calls(archive):
    archive.index(timed(TEXT, recording="a"), timed(f"{speech(40, 9)} our cops held {speech(9)}", recording="b"))
    return archive


def candidates(archive, heard, term="comps"):
    return [it for it in archive.search(term, min_score=0, sort="time").hits if it.heard == heard]


def accepted(archive, query="comps", **choices):
    return [(it.recording, it.heard) for it in archive.search(query, sort="time", **choices).hits]


@settings(derandomize=True, max_examples=50)
@given(st.text(), st.text(), st.floats(0, 1e6), st.sampled_from(Timing))
def test_an_id_holds_its_term_and_place_and_is_safe_anywhere(term, recording, start, timing):
    place = HitId(term, recording, "1", start, start + 1, timing)
    id = to_id(*place)
    assert from_id(id) == place and id[0].isalpha() and id.replace("-", "").replace("_", "").isalnum()
    with pytest.raises(InputError, match="cut short"):
        from_id(id[:-3])


def test_a_wrong_hit_is_no_longer_accepted_and_can_be_undone(calls):
    (hit,) = candidates(calls, "comps")
    calls.marks.set(hit.id, "wrong")
    for query in "comps", " COMPS", "comps OR zebra", '"comps"':
        assert ("a", "comps") not in accepted(calls, query)
    assert ("a", "comps") not in accepted(calls, ranking="distance")
    assert [(it.mark, it.accepted) for it in calls.search("comps", all=True).hits if it.id == hit.id] == [
        ("wrong", False)
    ]
    calls.marks.clear(hit.id)
    assert ("a", "comps") in accepted(calls) and not calls.marks.list()
    with pytest.raises(InputError, match="no mark"):
        calls.marks.clear(hit.id)


def test_a_right_mark_lifts_the_places_that_are_written_like_it(calls):
    before, other = candidates(calls, "cops"), candidates(calls, "camps")
    assert len(before) == 3 and not any(it.accepted for it in before)
    calls.marks.set(before[0].id, "right")
    after = candidates(calls, "cops")
    assert [it.mark for it in after] == ["right", None, None] and after[0].score == 1
    assert all(new.accepted and new.score > old.score for old, new in zip(before, after, strict=True))
    assert candidates(calls, "camps")[0].accepted == other[0].accepted
    assert accepted(calls, recording="b") == [("b", "cops")]


def test_one_wrong_hit_does_not_cost_a_term_its_own_spelling(calls):
    calls.marks.set(candidates(calls, "cops", "cops")[0].id, "wrong")
    assert accepted(calls, "cops").count(("a", "cops")) == 1 and ("b", "cops") in accepted(calls, "cops")


def test_a_right_mark_holds_where_the_term_is_no_candidate(calls):
    (hit,) = calls.search("strong").hits
    id = to_id("quibnar", "a", "1", hit.start, hit.end, "word")
    with pytest.raises(InputError, match="no longer found"):
        calls.marks.hit(id)
    with pytest.raises(InputError, match="no longer found"):
        calls.marks.set(to_id("quibnar", "a", "1", 900.0, 901.0, "word"), "right")
    calls.marks.set(id, "right")
    assert [(it.heard, it.mark) for it in calls.search("quibnar").hits] == [("strong", "right")]


def test_a_whole_spelling_is_marked_now_and_in_what_comes_later(calls):
    calls.marks.set(to_id("comps", "Cops"), "right")
    calls.index(timed("the cops came", recording="c"))
    assert [it for it, heard in accepted(calls) if heard == "cops"] == ["a", "a", "b", "c"]
    (spelling,) = (it for it in calls.search("comps").spellings if it.heard == "cops")
    assert spelling.mark == "right"
    calls.marks.set(candidates(calls, "cops")[0].id, "wrong")
    assert [it for it, heard in accepted(calls) if heard == "cops"] == ["a", "b", "c"]
    calls.marks.set(spelling.id, "wrong")
    assert "cops" not in dict(accepted(calls)).values() and len(calls.marks.list()) == 2


def test_a_marked_spelling_is_not_found_across_a_long_silence(archive):
    archive.index(timed("the site eva came", recording="a"), timed(f"the site {'_ ' * 120} eva came", recording="b"))
    archive.marks.set(to_id("zebra", "site eva"), "right")
    assert accepted(archive, "zebra") == [("a", "site eva")]


def test_a_prefix_takes_marks_too(calls):
    calls.marks.set(next(it.id for it in calls.search("cop*").hits if it.recording == "b"), "wrong")
    assert {it for it, heard in accepted(calls, "cop*") if heard == "cops"} == {"a"}


def cue(text, **details):
    words = text.split()
    cues = [Token(" ".join(words[at : at + 12]), at / 2, at / 2 + 6) for at in range(0, len(words), 12)]
    return replace(timed("", "z", **details), tokens=tuple(cues))


@pytest.mark.parametrize(
    "first", [lambda text, **it: timed(text, "z", **it), cue, lambda text, **it: untimed(text, "z", **it)]
)
def test_an_id_and_its_mark_outlast_a_new_recognizer_a_rebuild_and_a_backup(archive, tmp_path, first):
    archive.index(first(TEXT, recording="a"))
    (hit,) = archive.search("strong").hits
    archive.index(timed(TEXT.replace("again", "a gain"), "b", start=0.1, recording="a"))
    (moved,) = archive.search("strong").hits
    assert archive.marks.hit(hit.id) == moved
    archive.marks.set(hit.id, "right")
    archive.marks.set(moved.id, "wrong")
    archive.reindex(selection="none")
    archive.backups.export(tmp_path / "backup.zip")
    with package.open(tmp_path / "restored.db", create=True) as restored:
        assert restored.backups.restore(tmp_path / "backup.zip").marks == 1
        for it in archive, restored:
            assert not it.search("strong").hits and it.marks.hit(hit.id).mark == "wrong"


@pytest.mark.parametrize("make", [cue, lambda text, **it: untimed(text, **it)])
def test_a_mark_never_passes_to_a_neighbour_while_its_words_are_there(archive, make):
    archive.index(make("we met big blue which is IBM and sales grew and will grow again", recording="a"))
    (other,) = (it for it in archive.search("IBM", also=["big blue"]).hits if it.heard == "big blue")
    assert archive.marks.set(other.id, "wrong").heard == "big blue"
    assert accepted(archive, "IBM") == accepted(archive, "IBM", also=["big blue"]) == [("a", "IBM")]
    archive.marks.set(candidates(archive, "grew", "grow")[0].id, "wrong")
    assert accepted(archive, "grow") == accepted(archive, "grow", ranking="distance") == [("a", "grow")]


def test_marks_leave_with_their_recording_or_its_speech(calls):
    for hit in candidates(calls, "cops"):
        calls.marks.set(hit.id, "right")
    calls.delete("b")
    assert [it.recording for it in calls.marks] == ["a", "a"]
    calls.index(timed(speech(200, 77), recording="a"), replace=True)
    assert not calls.marks.list()


def test_the_doubts_are_unmarked_spellings_one_each(calls):
    assert (heard := [it.heard for it in calls.search("comps").doubts])[0] == "cops" and len(set(heard)) == len(heard)
    calls.marks.set(calls.search("comps").doubts[0].id, "wrong")
    assert "cops" not in [it.heard for it in calls.search("comps").doubts]


def test_marks_by_command_and_over_http(calls, saidwhen, client):
    header, row = (it.split("\t") for it in saidwhen("search", "strong", "--format", "tsv").out.splitlines())
    id = row[header.index("id")]
    assert saidwhen("mark", id, "wrong").status == 0
    assert client.get("/search?q=strong").json()["hits"] == []
    assert client.put(f"/marks/{id}", json={"verdict": "right"}).json()["heard"] == "strong"
    assert client.get(f"/hits/{id}").json()["mark"] == "right"
    assert "strong\tright\tstrong\ta" in saidwhen("marks", "--format", "tsv").out
    assert client.put(f"/marks/{id}", json={"verdict": "maybe"}).status_code == 422
    assert client.put("/marks/nonsense", json={"verdict": "right"}).status_code == 422
    assert saidwhen("mark", id, "clear").status == 0
    assert client.delete(f"/marks/{id}").status_code == 404 and client.get("/marks").json() == {"marks": []}
