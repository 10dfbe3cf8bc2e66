import csv
import io
import json
import re
from zipfile import ZipFile

import pytest

av = pytest.importorskip("av")

from saidwhen.app.server.routes import clips as route  # noqa: E402
from saidwhen.indexer.clips.excerpts import Footage  # noqa: E402
from saidwhen.indexer.clips.naming import clip_name  # noqa: E402
from saidwhen.indexer.errors import InputError, MissingExtraError  # noqa: E402
from tests.handover.beeps import BEEP_SECONDS, CODECS, add, heard, seen, write  # noqa: E402
from tests.transcripts import untimed  # noqa: E402

FLOOR = 0.1


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def cut(archive, out):
    return lambda **choices: archive.clips.cut(archive.search("harbor", sort="time").hits, out, **choices)


@pytest.fixture
def talks(archive, tmp_path):
    add(archive, "heard", [3, 8], write(tmp_path / "a.wav", [3, 8]))
    add(archive, "unheard", [3])


@pytest.mark.parametrize(("kind", "starts"), [*((it, 0) for it in CODECS), ("mp4", 5), ("webm", 5)])
def test_a_clip_holds_its_hit(archive, cut, tmp_path, kind, starts):
    media = write(tmp_path / f"a.{kind}", [0.52, 13.37, 28.81], seconds=30, starts=starts)
    add(archive, "talk", beeps := heard(media)[0], media)
    errors, is_video = [], kind in ("mp4", "webm")
    for clip, beep in zip(cut(margin=1.5), beeps, strict=True):
        (onset,), seconds = heard(clip.file)
        assert clip.file.suffix == (".mp4" if is_video else ".m4a")
        assert clip.at == pytest.approx(min(1.5, beep), abs=0.011) and not clip.approximate
        assert seconds == pytest.approx(clip.at + min(BEEP_SECONDS + 1.5, 30 - beep), abs=0.15)
        errors.append((abs(onset - clip.at), abs(seen(clip.file)[0][0] - clip.at) if is_video else 0))
    print(f"{kind}: worst errors of sound and picture", [round(max(it), 3) for it in zip(*errors, strict=True)])
    assert max(map(max, errors)) < FLOOR


@pytest.mark.parametrize("kind", ["ogg", "oga"])
def test_a_recorded_stream_whose_clock_starts_anew(archive, cut, tmp_path, kind):
    parts = [write(tmp_path / f"{beep}.{kind}", [beep], seconds=8).read_bytes() for beep in (6, 4)]
    (media := tmp_path / "radio.ogg").write_bytes(b"".join(parts))
    add(archive, "radio", heard(media)[0], media)
    assert [heard(it.file)[0] for it in cut()] == [pytest.approx([2], abs=FLOOR)] * 2
    assert Footage.from_path(tmp_path / f"6.{kind}").can_seek


def test_cover_art_is_no_video(archive, cut, tmp_path):
    add(archive, "song", [5], write(tmp_path / "a.mp3", [5], cover=True))
    (clip,) = cut()
    assert clip.file.suffix == ".m4a" and heard(clip.file)[0] == pytest.approx([2], abs=FLOOR)


@pytest.mark.parametrize(("rotation", "corner"), [(90, (-5, 5)), (-90, (5, -5)), (180, (-5, -5))])
def test_a_phones_video_stays_upright(archive, cut, tmp_path, rotation, corner):
    add(archive, "phone", [1], write(tmp_path / "a.mp4", [1], seconds=2, rotation=rotation))
    picture = seen(cut()[0].file)[1][0]
    assert picture.shape == ((48, 64) if rotation == 180 else (64, 48)) and picture[corner] > 200


def test_a_reel_mixes_any_media_and_joins_neighbours(archive, cut, tmp_path, out):
    add(archive, "a", [3, 4.5, 10], write(tmp_path / "a.wav", [3, 4.5, 10]))
    add(archive, "b", [5], write(tmp_path / "b.mp4", [5], size=(96, 54), rate=30, layout="stereo"))
    add(archive, "c", [5])
    add(archive, "d", [7], write(tmp_path / "d.webm", [7], size=(33, 65), rate=12))
    clips = cut(margin=1, reel=True)
    assert [it.at for it in clips] == [1, 2.5, 4.9, 7.3, None, 9.7]
    (reel,) = out.iterdir()
    assert reel.name == "reel_harbor.mp4" and heard(reel)[0] == pytest.approx([1, 2.5, 4.9, 7.3, 9.7], abs=0.02)
    flashes, pictures = seen(reel)
    assert flashes == pytest.approx([7.3, 9.7], abs=FLOOR) and pictures[0].shape == (54, 96)


@pytest.mark.parametrize("reel", [False, True])
@pytest.mark.parametrize("kind", ["wav", "mp3", "ogg", "mp4"])
def test_what_cannot_be_cut_is_reported_and_stops_nothing(archive, cut, tmp_path, out, reel, kind):
    (broken := tmp_path / "broken.wav").write_bytes(b"RIFF\0\0\0\0WAVE" + bytes(50))
    add(archive, "broken", [1], broken)
    add(archive, "short", [1, 4.5, 60], write(tmp_path / f"a.{kind}", [1], seconds=3))
    bad, good, *late = cut(reel=reel)
    assert "'broken': not audio or video" in bad.problem and str(tmp_path) not in bad.problem
    assert [it.problem for it in late] == ["The media of 'short': its sound ends before the hit."] * 2
    assert list(out.iterdir()) == [good.file]


def test_no_file_is_replaced_or_left_half_written(talks, cut, out):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cut(checkpoint=stop)
    assert list(out.iterdir()) == []
    assert len({it.file for it in cut() + cut() if it.file}) == len(list(out.iterdir())) == 4


@pytest.mark.parametrize("text", ["../../x", "CON", "a\\b:c*?.exe", "\0\n\u202e", "東" * 300, "-rf ", "\ud800／"])
def test_names_are_safe(text):
    name = clip_name(7, 20, text, text, 3725.5)
    assert re.fullmatch(r"007_[\w-]*1h02m05s", name) and len(name.encode()) < 200


def test_bad_choices_and_a_missing_extra(talks, cut, monkeypatch):
    with pytest.raises(InputError, match="margin"):
        cut(margin=float("nan"))
    assert "no audio track 2" in cut(track=2)[0].problem
    monkeypatch.setattr("saidwhen.app.archive.clips.find_spec", lambda _: None)
    with pytest.raises(MissingExtraError, match="`audio` extra"):
        cut()


def test_the_command(talks, archive, saidwhen, out, tmp_path):
    archive.index(untimed("the old harbor"), recording="notes")
    archive.media.attach("notes", tmp_path / "a.wav")
    ran = saidwhen("clips", "harbor", "--out", out, "--sort", "time")
    assert ran.status == 1 and "001_harbor_heard_0h00m03s.m4a  0:00:02.0" in ran.out and "~0:00:" in ran.out
    assert "1 hit left out. The recording 'unheard' has no audio" in ran.err and "1 hit is approximate" in ran.err
    ran = saidwhen("clips", "harbor", "--out", out, "--recording", "heard", "--limit", 1, "--reel", "--format", "json")
    assert ran.status == 0 and [it["file"] for it in json.loads(ran.out)] == ["reel_harbor.m4a"]
    assert "No hits" in saidwhen("clips", "zebra", "--out", out).err
    assert "takes a folder" in saidwhen("clips", "harbor", "--out", tmp_path / "a.wav").err
    assert saidwhen("clips", "harbor", "--out", tmp_path / "a.wav" / "below").status == 1


def test_the_route(talks, client, tmp_path):
    reply = client.get("/clips", params={"q": "harbor", "sort": "time"})
    bundle = ZipFile(io.BytesIO(reply.content))
    rows = list(csv.DictReader(io.StringIO(bundle.read("clips.csv").decode("utf-8-sig"))))
    assert [it["file"] for it in rows] == [*bundle.namelist()[1:], ""] and "no audio" in rows[2]["problem"]
    assert reply.headers["clips-left-out"] == "1"
    reply = client.get("/clips", params={"q": "harbor", "sort": "time", "reel": True, "margin": 1})
    (reel := tmp_path / "reel.m4a").write_bytes(reply.content)
    assert reply.headers["content-type"] == "audio/mp4" and heard(reel)[0] == pytest.approx([1, 3.4], abs=FLOOR)
    assert "/clips" in client.get("/openapi.json").json()["paths"]


def test_the_routes_refusals(talks, client, monkeypatch):
    def status(**asked):
        return client.get("/clips", params={"q": "harbor"} | asked).status_code

    assert [status(q="zebra"), status(recording="unheard"), status(margin=-1), status(margin=300)] == [
        404,
        404,
        422,
        413,
    ]
    with route._alone():
        assert (status(), client.get("/search?q=harbor").status_code) == (429, 200)
    monkeypatch.setattr(route, "MAX_CLIPS", 2)
    assert (status(), status(limit=2)) == (413, 200)
