"""Subtitles that are embedded in a video, which each test makes."""

from fractions import Fraction

import numpy as np
import pytest

from saidwhen.indexer import formats
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.recognizers.registry import RecognizerChoices
from saidwhen.indexer.recognizers.subtitles import spoken_tracks
from tests.audio.conftest import said
from tests.audio.test_jobs import ended, post
from tests.recognizers.sounds import babble
from tests.transcripts import garbled, speech, timed

av = pytest.importorskip("av")

SPOKEN, OTHER = garbled(said(20), 0.05, 7), speech(60, seed=99)
ASS_HEAD = b"[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
PAYLOADS = {
    "mov_text": lambda text: len(text).to_bytes(2) + text,
    "ass": lambda text: b"0,0,Default,,0,0,0,," + text.replace(b"\n", b"\\N"),
}


def track(text=SPOKEN, language="eng", codec="subrip", flag=None, title=None):
    words = text.split(" ")
    cues = [(at / 3 + 0.5, " ".join(words[at : at + 6])) for at in range(0, len(words), 6)]
    return codec, cues, flag, {"language": language} | ({"title": title} if title else {})


def video(path, *tracks, is_silent=False, spoken=None):
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mpeg4", 1, width=16, height=16)
        sound = container.add_stream("aac", 16_000, layout="mono")
        sound.metadata.update({"language": spoken} if spoken else {})
        packets = []
        for codec, cues, flag, metadata in tracks:
            stream = container.add_stream(codec)
            stream.codec_context.subtitle_header, stream.time_base = ASS_HEAD, Fraction(1, 1000)
            stream.metadata.update(metadata)
            if flag:
                stream.disposition = av.stream.Disposition[flag]
            for start, text in cues:
                packets.append(packet := av.Packet(PAYLOADS.get(codec, bytes)(text.encode())))
                packet.stream, packet.time_base, packet.duration = stream, Fraction(1, 1000), 1900
                packet.pts = packet.dts = round(1000 * start)
        samples = (np.asarray(babble(20)).reshape(1, -1) * (not is_silent)).astype(np.int16)
        frame = av.AudioFrame.from_ndarray(samples, "s16", "mono")
        frame.sample_rate, frame.pts = 16_000, 0
        still = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
        container.mux([*picture.encode(still), *picture.encode(), *sound.encode(frame), *sound.encode(), *packets])
    return path


def held(archive):
    return {it.recognizer: " ".join(token.text for token in it.tokens) for it in archive.recordings.transcripts("talk")}


@pytest.mark.parametrize(
    ("ending", "codec"), [("mp4", "mov_text"), ("mkv", "subrip"), ("mkv", "ass"), ("mkv", "webvtt")]
)
def test_each_kind_of_text_track_is_read_with_its_times(tmp_path, ending, codec):
    path = video(tmp_path / f"a.{ending}", track("Un café, s'il vous\nplaît, et deux croissants", "fre", codec))
    (found,) = spoken_tracks(path)
    (read,) = formats.read(found.as_ass(), path.name).transcripts
    assert (found.language, " ".join(it.text for it in read.tokens)) == (
        "fr",
        "Un café, s'il vous plaît, et deux croissants",
    )
    assert (read.tokens[0].start, read.tokens[-1].end) == pytest.approx((0.5, 4.4), abs=0.1)


@pytest.mark.parametrize(
    ("language", "spoken", "expected"), [("en", "ger", [5, 4, 6]), (None, "ger", [1, 6]), (None, None, [])]
)
def test_forced_tracks_and_translations_are_passed_over(tmp_path, language, spoken, expected):
    tracks = track(language="ger"), track(flag="forced"), track(title="Signs & Songs"), track(), track(flag="default")
    path = video(tmp_path / "a.mkv", *tracks, track(language="und"), spoken=spoken)
    assert [it.number for it in spoken_tracks(path, language)] == expected


def test_the_track_is_stored_beside_what_is_heard_and_once(saidwhen, archive, studio, tmp_path):
    talk = video(tmp_path / "talk.mkv", track(OTHER, "ger"), track())
    assert saidwhen("index", talk).status == 0
    assert (sorted(held(archive)), held(archive)["subtitles"]) == (["ctc", "subtitles", "whisper"], SPOKEN)
    assert saidwhen("index", talk).out == "talk: unchanged, holding ctc, subtitles, whisper\n"


@pytest.mark.parametrize("then", [[], [track()]])
def test_a_track_of_other_speech_fails_nothing(saidwhen, archive, studio, tmp_path, then):
    ran = saidwhen("index", video(tmp_path / "talk.mkv", track(OTHER), *then), "--replace")
    assert ran.status == 0 and "subtitle track 1 is left out: it is not the same speech" in ran.err
    assert "whisper" in held(archive) and held(archive).get("subtitles") == (SPOKEN if then else None)


def test_a_silent_video_is_indexed_by_its_subtitles(saidwhen, archive, studio, tmp_path):
    talk = video(tmp_path / "talk.mp4", track(codec="mov_text"), is_silent=True)
    for _ in range(2):
        ran = saidwhen("index", talk)
        assert ran.status == 0 and "only its subtitles are indexed: the audio is silent" in ran.err
    assert held(archive) == {"subtitles": SPOKEN} and archive.media.is_copy("talk", talk)


def test_an_output_of_that_name_from_elsewhere_stays(saidwhen, archive, studio, tmp_path):
    archive.index(timed(own := garbled(said(20), 0.1, 3), "subtitles"), recording="talk")
    assert saidwhen("index", video(tmp_path / "talk.mkv", track())).status == 0
    assert held(archive)["subtitles"] == own


def test_the_same_subtitles_in_a_file_do_not_vote_twice(saidwhen, archive, studio, tmp_path):
    (text := tmp_path / "talk.srt").write_text(f"1\n00:00:00,000 --> 00:00:20,000\n{SPOKEN}\n")
    assert saidwhen("index", text, video(tmp_path / "talk.mkv", track()), "--recognizers", "ctc").status == 0
    assert "ctc" in held(archive) and "subtitles" not in held(archive)


@pytest.mark.parametrize("text", [SPOKEN, OTHER], ids=["the same speech", "other speech"])
def test_subtitles_stand_in_until_a_model_loads(saidwhen, archive, studio, tmp_path, monkeypatch, text):
    def fail(*_):
        raise InputError("the model can't be downloaded")

    talk = video(tmp_path / "talk.mkv", track(text))
    with monkeypatch.context() as patched:
        patched.setattr(RecognizerChoices, "_load", fail)
        assert (saidwhen("index", talk).status, held(archive)) == (1, {"subtitles": text})
    assert saidwhen("index", talk).status == 0 and archive.media.is_copy("talk", talk)
    assert "whisper" in held(archive) and ("subtitles" in held(archive)) == (text == SPOKEN)


def test_a_posted_video_brings_its_subtitles(client, studio, tmp_path):
    job = ended(client, post(client, "/audio/talk", video(tmp_path / "talk.mkv", track(OTHER), track())))
    assert (job["state"], job["skipped"]) == ("done", ["its subtitle track 1 is left out: it is not the same speech"])
    assert client.get("/recordings/talk").json()["recognizers"] == ["ctc", "subtitles", "whisper"]
