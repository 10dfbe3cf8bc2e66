"""Nothing stored is overwritten or removed unless the user is asked, and a double click acts once."""

import gzip
import json

import pytest

from tests.media.sounds import silence
from tests.page.driving import drop, recognizers
from tests.transcripts import document, garbled, speech, timed

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

TALK = speech(80)
RETOLD = garbled(TALK, 0.1)


def store(client, recording, *transcripts):
    client.post("/index", json=document(recording, *transcripts)).raise_for_status()


def texts(client, recording):
    outputs = client.get(f"/transcripts/{recording}").json()["outputs"]
    return {it["recognizer"]: " ".join(token["text"] for token in it["tokens"]) for it in outputs}


def lexicon(client):
    return {it["term"]: it["pronunciations"] for it in client.get("/lexicon").json()["entries"]}


def ctm(**recordings):
    lines = (f"{name} 1 {at} 1 {word}\n" for name, text in recordings.items() for at, word in enumerate(text.split()))
    return "".join(lines).encode()


def press(page, name):
    page.get_by_role("button", name=name).click()


def index(page, tally):
    page.locator(".toolbar").get_by_role("button", name="Index").click()
    expect_tally(page, tally)


def expect_tally(page, tally):
    expect(page.locator(".toolbar h2")).to_have_text(tally)


def answer(page, *answers):
    """Answers the next dialogs, and any further ones with yes. Gives the list that their questions join."""
    questions, left = [], list(answers)

    def reply(dialog):
        questions.append(dialog.message)
        dialog.accept() if not left or left.pop(0) else dialog.dismiss()

    page.on("dialog", reply)
    return questions


def double_click(page, control, between):
    """The page has answered the first click, as `between` awaits, before the second lands on the same spot."""
    control.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        if count == 1:
            between()


def test_two_cards_given_one_id_keep_both_transcripts(empty, visit):
    page = visit(empty)
    drop(page, {"first.txt": TALK.encode(), "second.txt": RETOLD.encode()})
    for position in (0, 1):
        page.get_by_label("Recording", exact=True).nth(position).fill("talk")
    index(page, "2 added")
    assert texts(empty, "talk") == {"upload": TALK, "upload-2": RETOLD}
    expect(page.locator(".group").last).to_contain_text("Recognizers: upload, upload-2.")


NATIVE = json.dumps(document("talk", timed(RETOLD, "oak"))).encode()


@pytest.mark.parametrize(
    ("name", "data", "typed"),
    [
        ("talk.txt", RETOLD.encode(), "oak"),
        ("talk.json", NATIVE, ""),
        ("talk.json.gz", gzip.compress(NATIVE, mtime=0), ""),
    ],
    ids=["typed", "named in the file", "named in a packed file"],
)
def test_a_stored_output_is_replaced_only_when_the_user_agrees(empty, visit, name, data, typed):
    store(empty, "talk", timed(TALK, "oak"))
    page = visit(empty)
    drop(page, {name: data})
    if typed:
        page.get_by_label("Recognizer of").fill(typed)
    index(page, "1 to confirm")
    expect(page.locator(".group")).to_contain_text("its output of oak")
    assert texts(empty, "talk") == {"oak": TALK}
    press(page, "Go ahead")
    expect_tally(page, "1 added")
    assert texts(empty, "talk") == {"oak": RETOLD}


def test_dropped_audio_replaces_stored_audio_only_when_the_user_agrees(empty, visit):
    names = ("one", "two", "three")
    for seed, name in enumerate(names):
        store(empty, name, timed(speech(30, seed)))
        empty.put(f"/media/{name}", content=silence(0.1))
    page = visit(empty)
    drop(page, {f"{name}.wav": silence(0.2) for name in names})
    index(page, "3 to confirm")
    index(page, "3 to confirm")

    def replaced():
        return [name for name in names if empty.get(f"/media/{name}").content != silence(0.1)]

    assert replaced() == []
    first = page.get_by_role("button", name="Go ahead", exact=True).first
    double_click(page, first, lambda: expect_tally(page, "1 added, 2 to confirm"))
    questions = answer(page, False)
    press(page, "Go ahead with all 2")
    assert (len(questions), replaced()) == (1, ["one"])
    press(page, "Go ahead with all 2")
    expect_tally(page, "3 added")
    assert replaced() == list(names)


def test_an_edit_withdraws_the_offer_to_replace(empty, visit):
    store(empty, "talk", timed(TALK))
    page = visit(empty)
    drop(page, {"talk.txt": speech(80, seed=1).encode()})
    index(page, "1 failed")
    replace = page.get_by_role("button", name="Replace the stored recording")
    expect(replace).to_be_visible()
    page.get_by_label("Recording", exact=True).fill("another")
    expect(replace).to_have_count(0)
    expect_tally(page, "1 ready")


def test_a_ctm_named_after_one_of_its_recordings_offers_the_rest(empty, visit):
    other = speech(80, seed=1)
    store(empty, "call1", timed(RETOLD, "upload"))
    page = visit(empty)
    drop(page, {"call1.ctm": ctm(call1=TALK, call2=other)})
    index(page, "1 partly added")
    expect(page.locator(".left-out")).to_contain_text("call2")
    press(page, "Index its other recordings")
    expect_tally(page, "1 to confirm")
    press(page, "Go ahead")
    expect(page.locator(".group").get_by_role("link")).to_have_text(["call1", "call2"])
    assert texts(empty, "call1") == {"upload": RETOLD, "upload-2": TALK}
    assert list(texts(empty, "call2").values()) == [other]


def test_files_that_name_their_recordings_ask_unless_the_archive_is_empty(empty, visit):
    page = visit(empty)
    for text, tally in [(TALK, "1 added"), (RETOLD, "1 to confirm")]:
        drop(page, {"calls.ctm": ctm(call1=speech(80, seed=1), call2=text), "call2.wav": silence(0.1)})
        expect_tally(page, "2 ready")
        page.get_by_label("call2.wav").uncheck()
        page.get_by_label("Recording", exact=True).first.fill("")
        index(page, tally)
        assert texts(empty, "call2") == {"upload": TALK}
        press(page, "Clear")


def test_a_card_with_no_id_says_that_it_would_replace_every_recording_in_conflict(empty, visit):
    for name in ("call1", "call2"):
        store(empty, name, timed(TALK))
    page = visit(empty)
    others = {"call1": speech(80, seed=1), "call2": speech(80, seed=2)}
    drop(page, {"calls.ctm": ctm(**others)})
    page.get_by_label("Recording", exact=True).fill("")
    index(page, "1 to confirm")
    press(page, "Go ahead")
    expect_tally(page, "1 failed")
    assert [texts(empty, name) for name in others] == [{"a": TALK}] * 2
    press(page, "Replace every recording in conflict")
    expect_tally(page, "1 added")
    assert {name: texts(empty, name)["upload"] for name in others} == others


def test_audio_beside_a_file_of_several_recordings_goes_to_its_namesake(empty, visit):
    page = visit(empty)
    drop(page, {"call2.ctm": ctm(call1=speech(80, seed=1), call2=TALK), "call2.wav": silence(0.1)})
    page.get_by_label("Recording", exact=True).fill("")
    index(page, "1 added")
    assert [empty.get(f"/media/{name}").status_code for name in ("call1", "call2")] == [404, 200]


@pytest.mark.parametrize("is_cleared", [True, False])
def test_the_language_of_all_is_only_for_the_cards_that_are_there(empty, visit, is_cleared):
    page = visit(empty)
    drop(page, {"a.txt": b"guten Morgen", "b.txt": b"gute Nacht"})
    page.get_by_label("Language of all").select_option("de")
    if is_cleared:
        press(page, "Clear")
    drop(page, {"talk.txt": TALK.encode()})
    expect_tally(page, "1 ready" if is_cleared else "3 ready")
    chosen = page.get_by_label("Language", exact=True).evaluate_all("menus => menus.map(it => it.value)")
    assert chosen == ([""] if is_cleared else ["de", "de", ""])


def test_a_stored_recordings_language_is_not_changed_unasked(empty, visit):
    store(empty, "talk", timed(TALK))
    page = visit(empty)
    drop(page, {"talk.txt": RETOLD.encode()})
    page.get_by_label("Language", exact=True).select_option("de")
    index(page, "1 to confirm")
    expect(page.locator(".group")).to_contain_text("its language, en")
    page.get_by_label("Language", exact=True).select_option("")
    index(page, "1 added")
    assert empty.get("/recordings/talk").json()["language"] == "en"
    expect(page.locator(".group")).to_contain_text("Recognizers: a, upload.")


def test_a_card_says_that_the_same_content_was_left_out(empty, visit):
    page = visit(empty)
    for _ in range(2):
        drop(page, {"talk.txt": TALK.encode()})
        expect_tally(page, "1 ready")
        index(page, "1 added")
    expect(page.locator(".group")).to_contain_text("Recognizers: upload.")
    expect(page.locator(".group")).to_contain_text("Left out")
    expect(page.locator(".group button")).to_have_count(0)


def test_a_double_click_on_index_sends_the_whole_queue(empty, visit):
    page = visit(empty)
    drop(page, {f"{seed}.txt": speech(30, seed).encode() for seed in range(3)})
    held = []
    page.route("**/index", lambda route: held.append(route), times=1)
    with page.expect_request("**/index"):
        double_click(page, page.get_by_role("button", name="Index 3"), page.get_by_text("Stop after").wait_for)
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect_tally(page, "3 added")


def test_forgetting_asks_and_a_double_click_forgets_one_term(empty, visit):
    for term in ("Abe", "Bea", "Cyd"):
        empty.put(f"/lexicon/{term}", json={"pronunciations": ["EY B"]}).raise_for_status()
    page = visit(empty, "/?view=lexicon")
    questions = answer(page, False)
    forget = page.get_by_label("Forget Abe")
    forget.click()
    assert list(lexicon(empty)) == ["Abe", "Bea", "Cyd"]
    double_click(page, forget, lambda: expect(page.locator("tbody tr")).to_have_count(2))
    assert questions == ["Forget how “Abe” is said?"] * 2
    assert list(lexicon(empty)) == ["Bea", "Cyd"]


def test_remembering_adds_to_the_entry_of_another_spelling(empty, visit):
    store(empty, "talk", timed(TALK))
    stored = {"Abe": ["EY B"], "Hyster-Yale": ["HH AY S T ER Y EY L"]}
    for term, pronunciations in stored.items():
        empty.put(f"/lexicon/{term}", json={"pronunciations": pronunciations}).raise_for_status()
    page = visit(empty, "/?q=/HH IH S T ER Y EY L/&term=Hyster Yale&language=en")
    page.get_by_role("button", name="Remember this pronunciation").dblclick()
    expect(page.get_by_role("link", name="Remembered for")).to_be_visible()
    assert lexicon(empty) == stored | {"Hyster-Yale": ["HH IH S T ER Y EY L", "HH AY S T ER Y EY L"]}


def test_attaching_asks_if_there_is_media_even_where_the_page_is_stale(empty, visit):
    store(empty, "talk", timed(TALK))
    page = visit(empty, "/?view=recording&id=talk")
    expect(page.get_by_role("button", name="Attach audio")).to_be_visible()
    empty.put("/media/talk", content=silence(0.1))
    answer(page, False)
    file = {"name": "a.wav", "mimeType": "audio/wav", "buffer": silence(0.2)}
    with page.expect_event("dialog"):
        page.locator("input[type=file]").set_input_files(file)
    assert empty.get("/media/talk").content == silence(0.1)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("button", name="Replace media")).to_be_visible()
    assert empty.get("/media/talk").content == silence(0.2)


@pytest.mark.parametrize(("name", "path"), [("Remove media", "/media/talk"), ("Delete", "/recordings/talk")])
def test_removing_asks_and_a_double_click_asks_once(empty, visit, name, path):
    store(empty, "talk", timed(TALK))
    empty.put("/media/talk", content=silence(0.1)).raise_for_status()
    page = visit(empty, "/?view=recording&id=talk")
    questions = answer(page, False)
    button = page.get_by_role("button", name=name)
    button.dblclick()
    assert (len(questions), empty.get(path).status_code) == (1, 200)
    button.click()
    expect(button).to_have_count(0)
    assert (len(questions), empty.get(path).status_code) == (2, 404)


def test_a_recording_lists_its_outputs_and_one_recognizer_is_removed(empty, visit):
    store(empty, "talk", timed(TALK, "oak"), timed(garbled(TALK, 0.1, 1), "oak", rank=2), timed(RETOLD, "a&b #1"))
    page = visit(empty, "/?view=recording&id=talk&recognizer=a%26b %231")
    expect(page.locator(".outputs li")).to_contain_text(["a&b #1", "oak"])
    expect(page.locator(".outputs small")).to_contain_text(["80 tokens", "80 tokens", "rank 2"])
    answer(page, False)
    page.get_by_label("Remove a&b #1").click()
    assert recognizers(empty, "talk") == ["a&b #1", "oak"]
    page.get_by_label("Remove a&b #1").dblclick()
    expect(page.locator(".outputs li")).to_have_count(1)
    assert recognizers(empty, "talk") == ["oak"]
    expect(page.locator(".outputs button")).to_have_count(0)
