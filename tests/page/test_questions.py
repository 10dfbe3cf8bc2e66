import json

import pytest

from tests.media.sounds import silence
from tests.page.driving import drop
from tests.questions.calls import CALLS, METADATA, dialogue
from tests.transcripts import document, speech, timed

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


@pytest.fixture
def calls(empty):
    for id, turns in CALLS.items():
        empty.post("/index", json=document(id, dialogue(id, *turns)) | {"metadata": METADATA[id]}).raise_for_status()
    return empty


def search(page, query):
    page.get_by_label("Search term").fill(query)
    page.keyboard.press("Enter")


def facet(page, field):
    return page.locator(".facet", has=page.get_by_role("heading", name=field)).locator("li")


def test_the_manuals_three_questions_are_answered_on_earnings_21(shared, empty, visit):
    split = shared / "earnings21" / "dev"
    for path in sorted((split / "amazon").iterdir()):
        empty.post("/index", files={"amazon": (path.name, path.read_bytes())}).raise_for_status()
    page = visit(empty, "/?view=recordings")
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("input.table").set_input_files(split / "recordings.tsv")
    expect(page.get_by_text("Set seconds, sector for 15 recordings.")).to_be_visible()

    def ask(query, **choices):
        page.goto("/")
        search(page, query)
        reply = empty.get("/search", params={"q": query, **choices}).json()
        assert reply["total"] > 1
        return reply

    counts = ask("pandemic", count_by="sector")["counts"]
    expect(facet(page, "sector")).to_have_text([f"{it['value']}{it['hits']}" for it in counts])
    counts = ask("pandemic NOT dividend", count_by="recording")["counts"]
    expect(page.locator(".timelines .title")).to_have_text([it["value"] for it in counts])
    hits = ask("pandemic NEAR/10 demand")["hits"]
    expect(page.locator(".hit .near mark")).to_have_count(len(hits))
    expect(page.locator(".understood code")).to_have_text("pandemic NEAR/10 demand")


def test_facets_the_chart_and_the_form_narrow_the_search(calls, visit):
    page = visit(calls, "/?q=tariff OR dividend&sort=time")
    expect(page.locator(".hit .source")).to_have_text(["North, Q3"] * 2 + ["South"] * 2 + ["west"])
    expect(page.locator(".hit .speaker")).to_have_text([f"Speaker {it}" for it in "1212B"])
    expect(page.locator(".chart a")).to_have_count(2)
    facet(page, "sector").first.click()
    expect(page.locator(".hit")).to_have_count(4)
    page.get_by_label("2020-11: 2 hits").click()
    expect(page.locator(".hit")).to_have_count(2)
    facet(page, "speaker").filter(has_text="Speaker 2").click()
    expect(page.locator(".hit mark")).to_have_text(["tariffs"])
    page.get_by_role("link", name="Only where date=2020-11").click()
    expect(page.locator(".hit")).to_have_count(2)
    page.get_by_label("Field").select_option("staff")
    page.get_by_label("Comparison").select_option("is above")
    page.get_by_label("Value").fill("1000")
    page.keyboard.press("Enter")
    expect(page.locator(".hit mark")).to_have_text(["dividend"])


def test_on_a_phone_filters_come_before_the_hits(calls, visit):
    page = visit(calls, "/?q=tariff", viewport={"width": 340, "height": 700}, has_touch=True)
    page.get_by_text("Filters and counts").tap()
    assert facet(page, "sector").first.bounding_box()["y"] < page.locator(".hit").first.bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_recordings_past_the_timelines_are_counted(empty, visit):
    outputs = [
        document(f"r{it}", timed(f"harbor {speech(3, it)}"))["outputs"][0] | {"recording": f"r{it}"} for it in range(53)
    ]
    empty.post("/index", json={"outputs": outputs}).raise_for_status()
    with (page := visit(empty, "/?q=harbor")).expect_download() as download:
        page.get_by_role("link", name="All 53 recordings as CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 54


def test_metadata_and_speakers_are_edited_and_stay_text(calls, visit):
    page, markup = visit(calls, "/?view=recording&id=west"), "<img src=x onerror=alert(1)>"
    page.get_by_role("button", name="Edit metadata").click()
    page.get_by_label("title").fill(markup)
    page.get_by_label("url").fill("javascript:alert(1)")
    page.get_by_label("date").fill("1/2/2020")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("ambiguous")
    page.get_by_label("date").fill("2 Jan 2020")
    page.get_by_role("button", name="Add a field").click()
    page.get_by_label("New field").fill("__proto__")
    page.get_by_label("Its value").fill(markup)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(markup)
    page.get_by_label("Name Speaker B").click()
    page.get_by_label("Name of Speaker B").fill(markup)
    page.keyboard.press("Enter")
    expect(page.locator(".transcript .speaker")).to_have_text(["Speaker A", markup])
    expect(page.locator("main img, a[href^=javascript]")).to_have_count(0)
    page.goto("/?q=cut")
    expect(page.locator(".hit .facts > :not(.verdicts)")).to_have_text([markup, "2020-01-02", "0:04", markup])
    expect(facet(page, "__proto__")).to_have_text(f"{markup}1")


def test_reload_and_back_keep_the_place_and_a_hit_has_a_url(empty, visit):
    empty.post("/index", json=document("talk", timed("the magnet was heavy and bright " * 45)))
    page = visit(empty, "/?q=magnet&sort=time")
    page.get_by_role("button", name="Show more").click()
    hit = page.locator(".hit").nth(30)
    hit.get_by_role("button", name="Details").click()
    expect(hit.locator(".heard")).to_be_visible()
    page.evaluate("scrollTo(0, 2400)")

    def is_kept():
        expect(page.locator(".hit")).to_have_count(40)
        expect(hit.locator(".heard")).to_be_visible()
        expect(hit).to_have_class("hit silent current")
        page.wait_for_function("() => scrollY === 2400")

    page.reload()
    is_kept()
    page.keyboard.press("t")
    expect(page.locator(".transcript")).to_be_visible()
    page.go_back()
    is_kept()
    other = visit(empty, hit.get_by_role("link", name="Link to this hit").get_attribute("href"))
    expect(other.locator(".hit.current .time")).to_have_text("1:30")
    expect(other.locator(".hit.current .heard")).to_be_visible()


def test_j_works_straight_after_a_search_and_a_mistake_gets_the_caret(calls, visit):
    search(page := visit(calls), "tariff")
    page.keyboard.press("j")
    expect(page.locator(".hit").first).to_have_class("hit silent current")
    search(page, "tariff OR OR layoff")
    expect(page.get_by_role("alert")).to_contain_text("a term must follow OR")
    expect(page.get_by_label("Search term")).to_be_focused()
    assert page.get_by_label("Search term").evaluate("it => it.selectionStart") == 10


def test_a_mistyped_phoneme_keeps_the_form_and_one_pronunciation_is_forgotten(calls, visit):
    calls.put("/lexicon/Xyzzyq", json={"pronunciations": ["Z IH Z IY K"]})
    page = visit(calls, "/?q=Xyzzyq")
    page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_label("Phonemes").fill("HH AA R QQ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("QQ")
    expect(page.get_by_label("Phonemes of “Xyzzyq”")).to_have_value("HH AA R QQ")
    expect(page.locator(".inventory button")).to_have_count(39)
    page.get_by_label("Phonemes").fill("HH AA R B")
    page.locator(".inventory button", has_text="ER").filter(has_text="early").click()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Remember this pronunciation for “Xyzzyq”").click()
    page.get_by_role("link", name="Remembered").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Forget /Z IH Z IY K/").click()
    expect(page.locator("td code")).to_have_text(["HH AA R B ER"])


def test_replaced_audio_plays(calls, visit):
    page = visit(calls)
    for seconds in (20, 30, 40):
        calls.put("/media/north", content=silence(seconds)).raise_for_status()
        search(page, "harbor")
        page.keyboard.press("j")
        page.wait_for_function("it => Math.round(document.querySelector('video').duration) === it", arg=seconds)


def test_messages_name_the_pages_own_controls(calls, visit):
    page = visit(calls)
    drop(page, {"north.json": json.dumps(document("north", timed(speech(200), "b"))).encode()})
    page.get_by_role("button", name="Index 1 recording").click()
    expect(page.get_by_role("alert")).to_contain_text("ask to replace it (“Replace the stored recording”).")
    page.goto("/?view=recordings")
    page.on("dialog", lambda dialog: dialog.accept())
    table = {"name": "t.csv", "mimeType": "text/csv", "buffer": b"recording,title\nwest,W\neast,E"}
    page.locator("input.table").set_input_files(table)
    expect(page.get_by_role("alert")).not_to_contain_text("--")
    page.get_by_role("button", name="Skip those rows").click()
    expect(page.get_by_role("link", name="W", exact=True)).to_be_visible()


def test_a_dropped_info_file_gives_the_title(empty, visit):
    page, vtt = visit(empty), b"WEBVTT\n\n00:01.000 --> 00:03.000\nThe harbor is open.\n"
    drop(page, {"a.en.vtt": vtt, "a.info.json": b'{"title": "A"}', "b.info.json": b'{"title": "B"}'})
    page.get_by_role("button", name="Index 1 recording").click()
    expect(page.get_by_role("link", name="Search now")).to_be_visible()
    assert empty.get("/recordings/a").json()["metadata"] == {"title": "A"}
