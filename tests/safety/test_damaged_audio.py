"""What is said to be transcribed is stored."""

import re

import pytest

from tests.recognizers.sounds import VOICE_RATE, save, speak
from tests.safety.calls import exported, found_by_command

pytestmark = pytest.mark.slow

SENTENCE = "Yesterday we walked by the river and talked about the price of the old house. "


def test_audio_that_is_cut_short_is_indexed_as_far_as_it_goes(saidwhen, tmp_path):
    whole = save(tmp_path / "whole.wav", speak("Yesterday we walked by the river."), rate=VOICE_RATE)
    cut = [save(tmp_path / name, speak(SENTENCE), rate=VOICE_RATE) for name in ("cut.wav", "torn.mp3")]
    for path in cut:
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    ran = saidwhen("index", whole, *cut, "--recognizers", "word,fragment")
    assert ran.status == 1
    assert [path for path in (whole, *cut) if re.search(rf"{path.name}.*(cut short|damaged)", ran.err)] == cut
    assert exported(saidwhen) == {path.stem: path.read_bytes() for path in (whole, *cut)}
    assert found_by_command(saidwhen, "yesterday") == ["cut", "torn", "whole"]
