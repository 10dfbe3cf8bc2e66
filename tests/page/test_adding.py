"""Dropped files fare as they do with `saidwhen index`."""

import json

import pytest

from tests.media.sounds import silence
from tests.page.driving import drop, drop_folder, recognizers
from tests.page.test_writing import RETOLD, TALK, ctm, expect_tally, index, press, store, texts
from tests.transcripts import speech, timed

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

ENGLISH = "Good morning to all of you. Today we are going to talk about the new holiday rules, and who they apply to."


def drop_tree(page, folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    page.locator("main > *").first.wait_for()
    drop_folder(page, folder)


def whisper(text):
    return json.dumps({"text": text, "segments": [{"start": 0, "end": 40, "text": text}]}).encode()


def with_recognizers(page, *names):
    page.route("**/audio", lambda route: route.fulfill(json={"recognizers": names}))


def test_a_bad_file_is_named_by_its_path_and_the_rest_is_stored(empty, visit, tmp_path):
    page = visit(empty)
    files = {"whisper/call2.json": whisper(TALK), "aws/call2.json": b'{"results": ', "call2.wav": silence(0.1)}
    drop_tree(page, tmp_path / "calls", files)
    index(page, "1 partly added")
    expect(page.locator(".group .problem")).to_contain_text("Not stored: calls/aws/call2.json")
    expect(page.locator(".group button")).to_have_count(0)
    assert (recognizers(empty, "call2"), empty.get("/media/call2").status_code) == (["whisper"], 200)


def test_a_bad_file_does_not_hide_the_offer_to_replace(empty, visit):
    store(empty, "talk", timed(speech(80, seed=1)))
    page = visit(empty)
    drop(page, {"talk.aws.json": b"{", "talk.whisper.json": whisper(TALK)})
    index(page, "1 failed")
    press(page, "Replace the stored recording")
    expect_tally(page, "1 partly added")
    assert recognizers(empty, "talk") == ["whisper"]


def test_audio_waits_for_its_transcript(empty, visit):
    page = visit(empty)
    with_recognizers(page)
    drop(page, {"talk.wav": silence(0.1)})
    index(page, "1 waiting")
    drop(page, {"talk.txt": TALK.encode()})
    expect_tally(page, "1 ready")
    index(page, "1 added")
    assert empty.get("/media/talk").content == silence(0.1)


def test_audio_leaves_a_failed_transcript_for_a_good_one(empty, visit):
    page = visit(empty)
    drop(page, {"talk.json": b"{", "talk.wav": silence(0.1)})
    index(page, "1 failed")
    drop(page, {"talk.txt": TALK.encode()})
    expect_tally(page, "1 failed, 1 ready")
    index(page, "1 added, 1 failed")
    assert empty.get("/media/talk").content == silence(0.1)


@pytest.mark.parametrize("typed", ["", "meeting"])
def test_a_ctm_of_several_recordings_overrules_only_a_suggested_id(empty, visit, typed):
    page = visit(empty)
    drop(page, {"calls.ctm": ctm(call1=speech(80, seed=1), call2=TALK), "call2.wav": silence(0.1)})
    if typed:
        page.get_by_label("call2.wav").uncheck()
        page.get_by_label("Recording", exact=True).first.fill(typed)
        index(page, "1 failed")
        expect(page.locator(".group .problem")).to_contain_text("holds 2 recordings")
    else:
        index(page, "2 added")
        assert (texts(empty, "call2"), empty.get("/media/call2").status_code) == ({"upload": TALK}, 200)


def test_a_names_tag_is_not_sent_as_the_language_and_notes_are_shown(empty, visit):
    page = visit(empty)
    drop(page, {"standup.hr.json": whisper(ENGLISH + " thank you very much" * 20)})
    expect(page.get_by_label("Language", exact=True)).to_have_value("")
    index(page, "1 added")
    expect(page.locator(".group .stored")).to_contain_text("words in English")
    expect(page.locator(".group .reports .muted").first).to_contain_text("Note: ")


def test_translations_are_recordings_of_their_own(empty, visit):
    page = visit(empty)
    drop(page, dict.fromkeys(["talk.de.vtt", "talk.en.vtt", "walk.en.vtt"], b""))
    expect_tally(page, "3 ready")
    ids = page.get_by_label("Recording", exact=True).evaluate_all("fields => fields.map(it => it.value)")
    assert ids == ["talk.de", "talk.en", "walk"]


def test_a_folder_for_each_recording(empty, visit, tmp_path):
    page = visit(empty)
    files = {"monday/whisper.json": whisper(TALK), "monday/aws.json": whisper(RETOLD), "monday/audio.wav": silence(0.1)}
    for seed, name in enumerate(["bees", "bread"], 1):
        files[f"{name}/captions.srt"] = f"1\n00:00:00,000 --> 00:00:20,000\n{speech(40, seed)}\n".encode()
    drop_tree(page, tmp_path / "week", files)
    index(page, "3 added")
    held = [recognizers(empty, name) for name in ("monday", "bees", "bread")]
    assert (held, empty.get("/media/monday").status_code) == ([["aws", "whisper"], ["transcript"], ["transcript"]], 200)
