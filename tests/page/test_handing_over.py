from zipfile import ZipFile

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_report_the_clips_and_the_reel_are_saved(archive, visit):
    pytest.importorskip("av")
    page = visit(archive, "/?q=Tuktoyaktuk")
    page.get_by_text("Hand over").click()
    saved = {}
    for name in ("Report", "Clips", "Reel"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        saved[download.value.suggested_filename] = download.value.path()
    assert list(saved) == ["report.html", "clips.zip", "reel.m4a"]
    assert "<mark>" in saved["report.html"].read_text() and len(ZipFile(saved["clips.zip"]).namelist()) > 1
    expect(page.locator(".hand-over")).to_contain_text("Left out, with no audio or video")


def test_a_failure_is_shown_in_words_and_fits_a_phone(archive, visit):
    page = visit(archive, "/?q=Tuktoyaktuk&recording=council-meeting-march", viewport={"width": 360, "height": 740})
    page.get_by_text("Hand over").click()
    page.get_by_role("button", name="Reel").click()
    expect(page.get_by_role("alert")).to_contain_text("has no audio or video")
    box = page.locator(".hand-over .card").bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 360
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_be_hidden()
