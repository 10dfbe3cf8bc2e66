import csv

import pytest

from tests.page.sample import NAME
from tests.transcripts import document, timed

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

PLAYING = """([from, to]) => {
  const { paused, readyState, currentTime } = document.querySelector("video");
  return !paused && readyState > 2 && currentTime >= from && currentTime <= to;
}"""


def hits_for(client, q, **asked):
    return client.get("/search", params={"q": q, **asked}).json()["hits"]


def matched(hits):
    return [hit["context"][slice(*hit["match"])] for hit in hits]


def wait_until_playing(page, hit):
    page.wait_for_function(PLAYING, arg=[hit["start"] - 1.6, hit["end"] + 1.5])


def test_a_search_shows_ranked_hits_and_lives_in_the_url(archive, visit):
    page = visit(archive)
    page.get_by_label("Search term").fill("metres")
    page.keyboard.press("Enter")
    hits = hits_for(archive, "metres")
    assert len(hits) >= 2
    expect(page.locator(".hit mark")).to_have_text(matched(hits))
    expect(page.locator(".hit .percent").first).to_have_text(f"{hits[0]['score']:.0%}")
    expect(page.locator(".timelines li")).to_have_count(len({hit["recording"] for hit in hits}))
    page.get_by_role("link", name="Show weaker candidates").click()
    page.reload()
    expect(page.locator(".hit mark")).to_have_text(matched(hits_for(archive, "metres", all=True)))
    assert page.url.endswith("?q=metres&all=true")
    page.go_back()
    expect(page.get_by_role("link", name="Show weaker candidates")).to_be_visible()


def test_keys_step_through_the_hits_and_play_them(archive, visit):
    first, second, *_ = hits_for(archive, "drove", recording="ice-road-interview")
    page = visit(archive, "/?q=drove&recording=ice-road-interview")
    page.locator(".hit").first.wait_for()
    for key, hit in [("ArrowDown", first), ("j", second), ("k", first)]:
        page.keyboard.press(key)
        wait_until_playing(page, hit)
    page.keyboard.press("p")
    expect(page.locator(".hit.playing")).to_have_count(0)
    page.keyboard.press("t")
    expect(page.locator(".sought")).to_have_text(matched([first])[0].split())
    page.go_back()
    expect(page.locator(".hit.current .hear")).to_be_focused()


def test_a_click_plays_a_hit_and_it_stops_after_it(archive, visit):
    [hit] = hits_for(archive, "barge")
    page = visit(archive, "/?q=barge")
    page.locator(".hit .speech").click()
    wait_until_playing(page, hit)
    expect(page.locator(".player").get_by_label("Play", exact=True)).to_be_visible()
    assert page.locator("video").evaluate("it => it.currentTime") == pytest.approx(hit["end"] + 2, abs=1)


def test_a_hit_without_audio_opens_to_show_what_was_heard(archive, visit):
    page = visit(archive, "/?q=shoreline")
    page.locator(".hit .speech").first.click()
    expect(page.locator(".heard dt")).to_have_count(3)
    expect(page.locator(".heard mark")).to_have_text(["shoreline"] * 3)
    expect(page.locator(".network .match .taken text")).to_have_text(["SH", "AO", "R", "L", "AY", "N"])
    expect(page.get_by_text("This recording has no audio")).to_be_visible()


def test_a_pronunciation_is_edited_remembered_and_forgotten(archive, visit):
    page = visit(archive, "/?q=Xyzzyq")
    expect(page.get_by_role("heading", name="No sure hit")).to_be_visible()
    page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_label("Phonemes").fill("SH AO R L AY N")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Remember this pronunciation").click()
    page.get_by_role("link", name="Remembered for “Xyzzyq”").click()
    assert matched(hits_for(archive, "Xyzzyq")) == ["shoreline"]
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Forget Xyzzyq").click()
    expect(page.get_by_text("No pronunciations yet")).to_be_visible()


def test_a_bad_query_gets_the_services_own_words(archive, visit):
    page = visit(archive, "/?q=/QQ ZZ/")
    expect(page.get_by_role("alert")).to_have_text(archive.get("/search?q=/QQ ZZ/").json()["detail"])


def test_every_hit_is_reached_and_exported(empty, visit):
    empty.post("/index", json=document("talk", timed("the magnet was heavy and bright " * 45)))
    page = visit(empty, "/?q=magnet")
    for shown in (20, 40):
        expect(page.locator(".hit")).to_have_count(shown)
        page.get_by_role("button", name="Show more").click()
    expect(page.locator(".hit")).to_have_count(45)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert "limit" not in download.value.url
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert len({row["start"] for row in csv.DictReader(file)}) == 45


def test_users_text_stays_text_and_marks_count_code_points(empty, visit):
    name = "<i>a/b</i> & #1?"
    empty.post("/index", json=document(name, timed("the 𝐛𝐢𝐠 a<b&c magnet fell", "<u>x</u>"))).raise_for_status()
    page = visit(empty, "/?q=magnet")
    expect(page.locator(".hit mark")).to_have_text("magnet")
    page.get_by_role("button", name="Details").click()
    expect(page.locator(".heard dt")).to_have_text("<u>x</u>")
    page.locator(".source").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(page.locator(".transcript")).to_contain_text("a<b&c magnet")


def test_no_view_is_wider_than_a_phone(archive, visit):
    page = visit(archive, f"/?q={NAME}&all=true", viewport={"width": 340, "height": 700}, has_touch=True)
    for name in ("Details", "Recordings", "ice-road-interview", "Topics", "Lexicon", "Size", "Add files", "saidwhen"):
        page.get_by_text(name, exact=True).first.tap()
        expect(page.locator("[aria-busy]")).to_have_count(0)
        expect(page.locator(".problem")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, name


def test_a_slip_is_named_with_the_spellings_that_were_found(empty, visit):
    empty.post("/index", json=document("talk", timed("one tariff and more tariffs and tariffs again")))
    page = visit(empty, "/?q=tarriff")
    expect(page.locator(".corrected")).to_contain_text("Also searched for tariff")
    expect(page.locator(".spellings").first.locator(".spelling")).to_have_text(["tariffs2", "tariff1"])
    page.locator(".corrected a").click()
    expect(page.locator(".hit .badge")).to_have_text(["word form"] * 2)
    page.get_by_label("Word forms").select_option("Leave out")
    expect(page.locator(".hit mark")).to_have_text(["tariff"])
