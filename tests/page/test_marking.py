import pytest

from tests.marks.test_marks import TEXT
from tests.transcripts import document, timed

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


@pytest.fixture
def call(empty):
    empty.post("/index", json=document("<b>a", timed(TEXT))).raise_for_status()
    yield empty
    for mark in empty.get("/marks").json()["marks"]:
        empty.delete(f"/marks/{mark['id']}")


def test_one_key_marks_a_hit_and_the_same_key_undoes_it(call, visit):
    page = visit(call, "/?q=cops")
    expect(page.locator(".hit")).to_have_count(2)
    page.keyboard.press("j")
    page.keyboard.press("n")
    expect(page.locator(".hit.current .badge")).to_have_text("marked wrong")
    expect(page.locator(".toolbar h2")).to_have_text("1 hit")
    page.keyboard.press("n")
    expect(page.locator(".toolbar h2")).to_have_text("2 hits")
    expect(page.locator(".hit .badge")).to_have_count(0)


def test_a_doubt_teaches_and_one_click_rejects_the_spelling(call, visit):
    page = visit(call, "/?q=comps")
    page.get_by_text("Worth checking").click()
    page.get_by_role("button", name="This “cops” is right").click()
    expect(page.locator(".hit mark", has_text="cops")).to_have_count(2)
    page.get_by_role("button", name="Reject every “cops”").click()
    expect(page.locator(".hit mark", has_text="cops")).to_have_count(1)
    page.get_by_role("link", name="2 marks on this term").click()
    expect(page.locator("tbody tr").last).to_contain_text("<b>a, 0:")
    page.get_by_role("button", name="Undo the mark on “cops”").first.click()
    expect(page.locator("tbody tr")).to_have_count(1)
