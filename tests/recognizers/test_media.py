import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.recognizers.media import inspect
from saidwhen.indexer.recognizers.passages import FRAME, MAX_PASSAGE, MAX_UTTERANCE, PassageCutter, utterances
from tests.recognizers.sounds import RATE, babble, save


def samples_of(path):
    return np.concatenate([passage.samples for _, passage in inspect(path).passages()])


def onset(samples):
    return np.flatnonzero(np.abs(samples) > 300)[0] / RATE


@pytest.mark.parametrize(
    ("name", "rate"),
    [
        *[("a.wav", 8000), ("a.wav", 96_000), ("a.flac", 44_100), ("a.mp3", 22_050), ("a.m4a", 44_100)],
        *[("a.ogg", 48_000), ("a.webm", 48_000), ("a.mp4", 48_000), ("a.mkv", 32_000), ("12:30 é.aac", 16_000)],
    ],
)
def test_every_format_keeps_its_times(tmp_path, name, rate):
    sound = np.concatenate([np.zeros(rate, np.int16), babble(4, rate)])
    path = save(tmp_path / name, sound, sound, rate=rate, video=name.endswith(("mp4", "mkv")))
    media = inspect(path)
    assert (media.channels, media.damage) == ((1,), "")
    assert media.seconds == pytest.approx(5, abs=0.15)
    assert onset(samples_of(path)) == pytest.approx(1, abs=0.1)


def test_sound_that_starts_after_the_picture_is_timed_from_the_picture(tmp_path):
    path = save(tmp_path / "late.mkv", babble(2), video=True, delay=3)
    assert onset(samples_of(path)) == pytest.approx(3, abs=0.1)
    assert not inspect(path).damage


def test_joined_mp3_files_may_change_rate_and_channels(tmp_path):
    plain = {"write_xing": "0"}
    first = save(tmp_path / "1.mp3", babble(3), options=plain)
    second = save(tmp_path / "2.mp3", babble(3, 44_100), babble(3, 44_100), rate=44_100, options=plain)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert inspect(first).seconds == pytest.approx(6, abs=0.3)
    assert not inspect(first).damage


ONE, OTHER, SILENCE = babble(20), babble(20, seed=1), np.zeros(20 * RATE, np.int16)


@pytest.mark.parametrize(
    ("channels", "expected"),
    [
        ((ONE, OTHER), (1, 2)),
        ((ONE, -ONE), (1,)),
        ((ONE, np.roll(ONE, 20) // 2), (1,)),
        ((ONE // 20, ONE), (2,)),
        ((SILENCE, ONE), (2,)),
        ((ONE, OTHER // 50), (1, 2)),
        ((ONE, np.concatenate([ONE[: 19 * RATE], OTHER[:RATE]])), (1, 2)),
        ((ONE, ONE, OTHER, SILENCE, ONE, OTHER), (1, 3)),
    ],
)
def test_only_channels_that_differ_are_decoded(tmp_path, channels, expected):
    assert inspect(save(tmp_path / "a.wav", *channels)).channels == expected


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "m4a", "ogg", "webm"])
def test_a_file_cut_short_says_so_and_gives_what_it_has(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", ONE, options={"movflags": "faststart"} if suffix == "m4a" else None)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    media = inspect(path)
    assert "cut short" in media.damage
    assert 5 < media.seconds < 15


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(b""), "not audio"),
        (lambda path: path.write_text("<html>Not found</html>\n" * 100), "not audio"),
        (lambda path: save(path, ONE).write_bytes(path.read_bytes()[:20_000]), "cut short"),
        (lambda path: save(path, SILENCE), "silent"),
        (lambda path: save(path, video=True), "no audio track"),
    ],
)
def test_a_file_with_nothing_to_hear_is_named(tmp_path, make, cause):
    make(tmp_path / "talk.mp4")
    with pytest.raises(InputError, match=rf"talk\.mp4: .*{cause}"):
        inspect(tmp_path / "talk.mp4")


def test_memory_does_not_grow_with_length(tmp_path):
    def peak(repeats):
        path = save(tmp_path / f"{repeats}.wav", np.tile(ONE, repeats))
        tracemalloc.start()
        assert sum(passage.seconds for _, passage in inspect(path).passages()) == pytest.approx(20 * repeats)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(50) < 1.3 * peak(5)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 40 * RATE), max_size=5))
def test_passages_cover_a_channel_exactly(sizes):
    sound = np.resize(ONE, sum(sizes))
    cutter = PassageCutter()
    passages = [passage for block in np.split(sound, np.cumsum(sizes, dtype=int)) for passage in cutter.add(block)]
    passages += cutter.finish()
    position = 0
    for passage in passages:
        assert passage.first_frame * FRAME == position
        assert 0 < len(passage.samples) <= MAX_PASSAGE * FRAME
        assert np.array_equal(passage.samples, sound[position : position + len(passage.samples)])
        position += len(passage.samples)
    assert len(sound) - position < FRAME


def test_a_passage_ends_in_a_pause():
    sound = np.tile(ONE, 3)
    sound[26 * RATE : int(26.4 * RATE)] = 0
    assert 26 < next(PassageCutter().add(sound)).seconds < 26.4


@pytest.mark.parametrize("loudness", [1, 0.01])
def test_utterances_skip_long_silence_at_any_loudness(loudness):
    spans = utterances((np.concatenate([ONE, SILENCE[: 5 * RATE], OTHER[: 3 * RATE]]) * loudness).astype(np.int16))
    covered = {frame for span in spans for frame in span}
    assert covered >= {*range(10, 1990), *range(2510, 2790)}
    assert not covered & set(range(2100, 2400))
    assert all(len(span) <= MAX_UTTERANCE for span in spans)
    assert all(first.stop <= second.start for first, second in pairwise(spans))


@pytest.mark.parametrize(
    "sound", [np.random.default_rng(0).normal(0, 300, 8 * RATE), 9000 * np.sin(np.arange(8 * RATE) / 6)]
)
def test_hiss_and_hum_are_not_speech(sound):
    assert utterances(sound.astype(np.int16)) == []
    assert utterances((sound + ONE[: 8 * RATE] * (np.abs(sound).max() / 4000)).clip(-32_000, 32_000).astype(np.int16))
