from urllib.parse import urlencode

import pytest

from tests.media.sounds import silence
from tests.page import driving, sample
from tests.page.driving import drop, drop_folder, recognizers
from tests.transcripts import document, speech, timed

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


def test_an_empty_archive_takes_a_folder_and_is_then_searched(empty, visit, tmp_path):
    for transcript in sample.transcripts("morning-bulletin"):
        (folder := tmp_path / "sample" / transcript.recognizer).mkdir(parents=True)
        (folder / "bulletin.txt").write_text(" ".join(token.text for token in transcript.tokens))
    page = visit(empty)
    expect(page.get_by_text("This archive is empty")).to_be_visible()
    drop_folder(page, tmp_path / "sample")
    page.get_by_label("Recording", exact=True).fill("news")
    page.get_by_label("Recognizer of sample/cedar").fill("oak")
    page.get_by_role("button", name="Index 1 recording").click()
    page.get_by_role("link", name="Search now").click()
    assert recognizers(empty, "news") == ["alder", "birch", "oak"]
    page.get_by_label("Search term").fill("last year")
    page.keyboard.press("Enter")
    expect(page.locator(".hit mark").first).to_have_text("last year,")


def test_dropped_files_are_grouped_and_each_failure_is_explained(empty, visit):
    empty.post("/index", json=document("old", timed(speech(80, seed=1), "upload")))
    page = visit(empty)
    talk, other = speech(80).encode(), speech(80, seed=2).encode()
    drop(page, {"talk.txt": talk, "talk.wav": silence(0.1), "old.txt": other, "bad.json": b"{", "cover.png": b"."})
    expect(page.get_by_text("1 file left out")).to_be_visible()
    page.get_by_role("button", name="Index 3 recordings").click()
    expect(page.get_by_role("heading", name="1 added, 2 failed")).to_be_visible()
    expect(page.locator("[data-state=failed] .problem")).to_contain_text("bad.json")
    assert empty.get("/media/talk").content == silence(0.1)
    assert recognizers(empty, "old") == ["upload"]
    page.get_by_role("button", name="Replace the stored recording").click()
    expect(page.get_by_role("heading", name="2 added, 1 failed")).to_be_visible()
    assert recognizers(empty, "old") == ["upload-2"]


def test_folders_of_other_speech_under_one_name_are_kept_apart(empty, visit, tmp_path):
    for year in (1998, 1999):
        for recognizer in ("a", "b"):
            (folder := tmp_path / "tapes" / str(year) / recognizer).mkdir(parents=True)
            (folder / "news.txt").write_text(speech(20, year))
        (folder.parent / "news.wav").write_bytes(silence(0.1))
    page = visit(empty, "/?view=add")
    for _ in range(2):  # choosing the same files again adds nothing
        with page.expect_response("**/page/drops"):
            page.locator("input[webkitdirectory]").set_input_files(tmp_path / "tapes")
        expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.locator(".file")).to_have_count(6)
    for group, year in zip(page.locator(".group").all(), (1998, 1999), strict=True):
        expect(group.locator(".file")).to_contain_text([f"{year}/a/", f"{year}/b/", f"{year}/news.wav"])


def test_a_transcript_shades_the_likely_oov_regions(archive, visit):
    region = archive.get("/recordings/ice-road-interview").json()["oov_regions"][0]
    page = visit(archive, "/?view=recordings")
    page.get_by_label("Filter by name").fill("ICE")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name="ice-road-interview").click()
    expect(page.locator(".transcript .oov").first).to_have_text(region["text"].split()[0])
    page.get_by_label("Recognizer").select_option("birch")
    expect(page.locator(".transcript")).to_contain_text("from a new Vick every winter")
    expect(page.get_by_label("Recognizer")).to_be_focused()
    page.locator(".transcript").get_by_text("January,").click()
    page.locator(".now").wait_for()
    assert 240 < page.locator("video").evaluate("it => it.currentTime") < 247


def test_a_long_recording_is_paged_given_media_and_deleted(empty, visit):
    empty.post("/index", json=document("talk", timed(speech(3050))))
    page = visit(empty, "/?view=recording&id=talk&t=900")
    expect(page.get_by_text("Page 2 of 3")).to_be_visible()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".transcript p span")).to_have_count(50)
    picker = page.locator("input[type=file]")
    picker.set_input_files({"name": "a.wav", "mimeType": "audio/wav", "buffer": b"only some notes"})
    expect(page.locator(".problem")).to_contain_text("not audio or video")
    picker.set_input_files({"name": "a.wav", "mimeType": "audio/wav", "buffer": silence(1)})
    expect(page.get_by_role("button", name="Remove media")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No recordings yet")).to_be_visible()


def test_the_size_is_shown_before_and_after_selection(archive, visit):
    size = archive.get("/admin/index-size").json()
    page = visit(archive, "/?view=size")
    figures = [f"{size[name]:.2f} a word" for name in ("arcs_per_word_before_selection", "arcs_per_word")]
    expect(page.locator(".card", has_text="saved by selection").locator("dd")).to_have_text(figures)


def test_topics_list_their_recordings_and_narrow_a_search(empty, visit):
    subjects = {"sea": "harbor ocean island", "farm": "rabbit saddle wagon"}
    labels = {f"{topic}{number}": topic for topic in subjects for number in range(4)}
    for seed, (name, topic) in enumerate(labels.items()):
        text = " ".join(f"{subjects[topic]} {speech(3, 10 * seed + part)}" for part in range(8))
        empty.post("/index", json=document(name, timed(f"{text} telescope")))
    empty.put("/topics/places", json={"labels": labels}).raise_for_status()
    page = visit(empty, "/?view=topics")
    sea = page.locator(".topic", has=page.get_by_role("heading", name="sea"))
    expect(sea.locator("li a")).to_have_count(4)
    sea.get_by_role("link", name="Search in it").click()
    page.get_by_label("Search term").fill("telescope")
    page.keyboard.press("Enter")
    expect(page.locator(".hit .source")).to_contain_text(["sea"] * 4)
    expect(page.locator(".hit")).to_have_count(4)
    assert page.url.endswith(urlencode({"topic": "places/sea"}))


def test_a_topic_lists_all_its_finds_apart_from_its_examples(empty, visit):
    subjects = {"sea": "harbor ocean island", "farm": "rabbit saddle wagon"}
    labels = {f"{topic}{number}": topic for topic in subjects for number in range(4)}
    finds = {f"new{number}": "sea" for number in range(10)}
    for seed, (name, topic) in enumerate((labels | finds).items()):
        text = " ".join(f"{subjects[topic]} {speech(3, 10 * seed + part)}" for part in range(8))
        empty.post("/index", json=document(name, timed(text))).raise_for_status()
    empty.put("/topics/places", json={"labels": labels}).raise_for_status()
    page = visit(empty, "/?view=topics")
    lists = page.locator(".topic", has=page.get_by_role("heading", name="sea")).locator(".listed")
    expect(lists.locator("h3")).to_have_text(["Found by the model: 10", "Examples: 4"])
    lists.get_by_role("button", name="Show all 10").click()
    listed = [sorted(it.get_by_role("link").all_inner_texts()) for it in lists.all()]
    assert listed == [list(finds), list(labels)[:4]]


@pytest.mark.slow
def test_a_key_is_asked_for_and_a_reader_is_offered_no_writing(db, visit):
    writer, reader = "w" * 32, "r" * 32
    with driving.serving(db, api_key=writer, read_key=reader) as client:
        talk = document("talk", timed("a magnet"), timed("the magnet", "b"))
        client.post("/index", json=talk, headers={"authorization": f"Bearer {writer}"}).raise_for_status()
        page = visit(client, "/?q=magnet")

        def sign_in(key):
            page.get_by_label("API key").fill(key)
            page.keyboard.press("Enter")

        sign_in("mistyped")
        expect(page.locator(".problem")).to_have_text("The key is wrong.")
        sign_in(reader)
        expect(page.locator(".hit mark")).to_have_text("magnet")
        expect(page.get_by_role("link", name="Add files")).to_be_hidden()
        page.locator(".hit .source").click()
        expect(page.locator(".outputs li")).to_have_count(2)
        expect(page.locator("main").get_by_role("button")).to_have_count(0)
        page.get_by_role("button", name="Sign out").click()
        sign_in(writer)
        expect(page.get_by_role("link", name="Add files")).to_be_visible()


def test_text_among_a_recognizers_files_starts_unticked_and_is_not_sent(empty, visit, tmp_path):
    (folder := tmp_path / "talks").mkdir()
    (folder / "a.srt").write_text("1\n00:00:01,000 --> 00:00:04,000\ngood morning\n")
    (folder / "bob.txt").write_text(speech(400))
    page = visit(empty, "/?view=add")
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.get_by_role("checkbox", name="bob.txt")).not_to_be_checked()
    page.get_by_role("button", name="Index 1 recording").click()
    expect(page.get_by_role("heading", name="1 added")).to_be_visible()
    assert [it["id"] for it in empty.get("/recordings").json()["recordings"]] == ["a"]
