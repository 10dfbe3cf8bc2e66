"""From a dropped audio file to a hit that plays, with real recognizers."""

import pytest

from saidwhen.indexer.recognizers import DEFAULT_CTC_MODEL
from tests.page import driving
from tests.recognizers.models import TINY_WHISPER, require
from tests.recognizers.sounds import VOICE_RATE, save, speak

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

SELECT = """word => {
  const span = [...document.querySelectorAll(".speech span")].find((it) => it.textContent.startsWith(word));
  getSelection().selectAllChildren(span);
}"""


@pytest.mark.slow
def test_dropped_audio_is_transcribed_found_played_and_searched_by_example(visit, db, tmp_path):
    require(TINY_WHISPER, DEFAULT_CTC_MODEL)
    text = "Yesterday we walked by the river, and talked about the price of the old house."
    walk = save(tmp_path / "walk.mp3", speak(text), rate=VOICE_RATE)
    with driving.serving(db, whisper_models=TINY_WHISPER, index_workers="1") as client:
        page = visit(client)
        driving.drop(page, {"walk.mp3": walk.read_bytes()})
        page.get_by_role("button", name="Index 1 recording").click()
        expect(page.get_by_role("button", name="Cancel walk")).to_be_visible()
        expect(page.locator(".jobs")).to_contain_text("Transcribed walk.", timeout=300_000)
        page.goto("/?q=price")
        page.locator(".hear").click()
        page.wait_for_function("() => document.querySelector('video').currentTime > 2")

        page.goto("/?view=recording&id=walk")
        expect(page.locator(".outputs")).to_contain_text("ctc")
        page.evaluate(SELECT, "river")
        page.get_by_role("button", name="Find where this is said").click()
        expect(page.locator(".hear mark, .hit mark").first).to_contain_text("river")

        clip = save(tmp_path / "clip.wav", speak("Yesterday."), rate=VOICE_RATE)
        page.locator("input.clip").set_input_files(clip)
        expect(page.locator(".hear mark, .hit mark").first).to_contain_text("Yesterday", timeout=300_000)
