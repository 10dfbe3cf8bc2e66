"""A search becomes a watchlist, whose hits are counted, read and removed."""

import pytest

from benchmarks.trials.watching import wait_until
from tests.transcripts import document, timed
from tests.watchlists.arriving import TERM, saying

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


def test_a_search_is_watched_and_its_hits_are_read(empty, visit):
    empty.post("/index", json=document("first", timed(saying()))).raise_for_status()
    page = visit(empty, f"/?q={TERM}")
    page.get_by_role("link", name="Watch", exact=True).click()
    page.get_by_label("Name").fill("<i>trade")
    page.get_by_label("already here").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".watch-hits mark")).to_have_text([TERM])
    expect(page.locator("h1")).to_have_text("<i>trade")

    empty.post("/index", json=document("second", timed(saying()))).raise_for_status()
    assert wait_until(lambda: empty.get("/watchlists").json()["watchlists"][0]["unread"] == 2, 30)
    page.locator("nav").get_by_role("link", name="Watchlists").click()
    expect(page.locator("nav .unread")).to_have_text("2 unread")
    page.get_by_role("link", name="<i>trade").click()
    expect(page.locator(".watch-hits a")).to_have_text(["second", "first"])
    page.get_by_role("button", name="Mark as read").click()
    expect(page.locator("nav .unread")).to_have_count(0)

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Queries").fill(f"{TERM} AND")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("AND")
    page.get_by_label("Queries").fill(f"{TERM}\nembargo")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".watch-queries .chip")).to_have_text([TERM, "embargo"])

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("No watchlists yet")).to_be_visible()
