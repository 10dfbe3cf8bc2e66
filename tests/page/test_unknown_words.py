import pytest

from tests.unknown_words.calls import documents

expect = pytest.importorskip("playwright.sync_api").expect


def test_an_unknown_word_is_given_its_spelling(empty, visit):
    for document in documents():
        empty.post("/index", json=document).raise_for_status()
    page = visit(empty, "/?view=lexicon")
    page.get_by_role("link", name="Unknown words").click()
    expect(page.locator(".unknown-word mark").first).to_have_text("Zorvanta")
    page.get_by_label("Right spelling of Zorvanta").fill("<b>Xorvanta")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="<b>Xorvanta")).to_be_focused()
    page.reload()
    page.get_by_role("link", name="<b>Xorvanta").click()
    expect(page.locator(".hit")).to_have_count(5)
