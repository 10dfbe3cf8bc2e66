import errno
import os
import time
from urllib.parse import quote

import numpy as np
import pytest
from fastapi.testclient import TestClient

from saidwhen.app.archive.media import FILE_NAME
from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError
from tests.media.sounds import silence
from tests.transcripts import document, speech, timed

SOUND = silence(1)


def add(client, recording="talk", seed=0, **choices):
    client.post("/index", json=document(recording, timed(speech(80, seed))), params=choices).raise_for_status()


def kept(archive):
    return sorted(archive.media.folder.glob("*"))


@pytest.fixture(autouse=True)
def talk(client):
    add(client)


def test_media_is_served_whole_and_by_range(client):
    reply = client.put("/media/talk", content=SOUND, headers={"content-type": "text/html"})
    assert reply.json() == {"recording": "talk", "type": "audio/wav", "bytes": len(SOUND)}
    whole = client.get("/media/talk")
    assert (whole.content, whole.headers["content-type"]) == (SOUND, "audio/wav")
    assert whole.headers["x-content-type-options"] == "nosniff"
    part = client.get("/media/talk", headers={"range": "bytes=8-11"})
    assert (part.status_code, part.content) == (206, b"WAVE")
    assert client.get("/media/talk", headers={"range": "bytes=99999-"}).status_code == 416
    assert client.head("/media/talk").headers["content-length"] == str(len(SOUND))


@pytest.mark.parametrize(
    "body",
    [b"", b"RIFF", b"<html><p>notes</p></html>", "notes, as Notepad saves".encode("utf-16"), b"\0\0\0\x18ftypheic...."],
)
def test_anything_else_is_refused_and_the_old_file_stays(client, archive, body):
    client.put("/media/talk", content=SOUND)
    assert client.put("/media/talk", content=body, headers={"content-type": "audio/wav"}).status_code == 422
    assert client.get("/media/talk").content == SOUND
    assert len(kept(archive)) == 1


@pytest.mark.parametrize(
    ("name", "codec", "rate", "options", "expected"),
    [
        ("a.mp3", "mp3", 44100, {}, "audio/mpeg"),
        ("a.mp3", "mp3", 8000, {"id3v2_version": "0"}, "audio/mpeg"),
        ("a.wav", "pcm_s16le", 8000, {"rf64": "always"}, "audio/wav"),
        ("a.flac", "flac", 8000, {}, "audio/flac"),
        ("a.opus", "libopus", 48000, {}, "audio/ogg"),
        ("a.webm", "libopus", 48000, {}, "video/webm"),
        ("a.m4a", "aac", 44100, {}, "audio/mp4"),
        ("a.mov", "aac", 44100, {}, "video/mp4"),
        ("a.aac", "aac", 44100, {}, "audio/aac"),
        ("a.aiff", "pcm_s16be", 8000, {}, "audio/aiff"),
    ],
)
def test_what_ffmpeg_writes_is_known(archive, tmp_path, name, codec, rate, options, expected):
    av = pytest.importorskip("av", reason="the audio extra is not installed")
    with av.open(str(tmp_path / name), "w", options=options) as container:
        stream = container.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, rate), np.int16), format="s16", layout="mono")
        frame.rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    assert archive.media.attach("talk", tmp_path / name).type == expected


@pytest.mark.parametrize("declared", [True, False])
def test_a_file_past_the_limit_leaves_nothing(db, archive, declared):
    with TestClient(create_app(Settings(db=db, max_media_bytes=len(SOUND))), base_url="http://localhost") as client:
        longer = SOUND + b"\x80"
        assert client.put("/media/talk", content=longer if declared else iter([longer])).status_code == 413
        assert kept(archive) == []
        assert client.put("/media/talk", content=SOUND).status_code == 200


def test_media_may_be_larger_than_other_bodies(db):
    with TestClient(create_app(Settings(db=db, max_body_bytes=100)), base_url="http://localhost") as client:
        assert client.put("/media/talk", content=SOUND).status_code == 200


def test_ids_never_become_file_names(client, archive):
    recording = "a/b ?#%é"
    add(client, recording)
    url = f"/media/{quote(recording, safe='')}"
    client.put(url, content=SOUND).raise_for_status()
    assert client.get(url).content == SOUND
    assert [FILE_NAME.fullmatch(path.name) is not None for path in kept(archive)] == [True]


def test_replacing_and_detaching_remove_the_file(client, archive):
    client.put("/media/talk", content=silence(2))
    client.put("/media/talk", content=SOUND)
    assert [path.read_bytes() for path in kept(archive)] == [SOUND]
    assert client.delete("/media/talk").status_code == 204
    assert kept(archive) == []
    assert client.get("/media/talk").status_code == client.delete("/media/talk").status_code == 404
    assert client.put("/media/nothing", content=SOUND).status_code == 404


def test_a_deleted_recording_takes_its_media_along(client, archive):
    client.put("/media/talk", content=SOUND)
    client.delete("/recordings/talk")
    assert kept(archive) == []
    add(client)
    assert client.get("/media/talk").status_code == 404


def test_a_failed_copy_leaves_nothing(archive):
    def failing(error):
        yield SOUND
        raise error

    with pytest.raises(StorageError, match="No space"):
        archive.media.receive("talk", failing(OSError(errno.ENOSPC, "No space left on device")), "a.wav")
    with pytest.raises(InputError, match="cut short"):
        archive.media.receive("talk", failing(InputError("cut short")), "a.wav")
    assert kept(archive) == []


def test_a_recording_that_is_deleted_during_the_upload_gets_nothing(client, archive):
    def chunks():
        yield SOUND
        client.delete("/recordings/talk")

    with pytest.raises(NotFoundError):
        archive.media.receive("talk", chunks(), "a.wav")
    assert kept(archive) == []


def test_a_sweep_spares_uploads_under_way_and_other_files(archive):
    folder, others = archive.media.folder, ("0" * 32, "notes.txt")

    def chunks():
        yield from (SOUND[:5], SOUND[5:100])
        for name in others:
            (folder / name).touch()
            os.utime(folder / name, (0, 0))
        archive.media.sweep()
        yield SOUND[100:]

    stored = archive.media.receive("talk", chunks(), "a.wav")
    assert {path.name: path.read_bytes() for path in kept(archive)} == {stored.file: SOUND} | dict.fromkeys(others, b"")


def test_what_a_killed_upload_left_goes_after_a_day(archive, monkeypatch):
    [file] = (reservation := archive.media.reserved(1)).__enter__()
    archive.media.save(file, [SOUND], "a.wav")
    archive.tidy()
    assert len(kept(archive)) == 1
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 25 * 3600)
    archive.tidy()
    assert kept(archive) == []
    reservation.__exit__(None, None, None)


def test_the_commands_attach_a_copy_and_detach_it(client, saidwhen, tmp_path):
    (file := tmp_path / "tape.wav").write_bytes(SOUND)
    assert saidwhen("media", "attach", "talk", file).status == 0
    file.unlink()
    assert client.get("/media/talk").content == SOUND
    assert "tape.wav: can't be read" in saidwhen("media", "attach", "talk", file).err
    assert saidwhen("media", "detach", "talk").status == 0
    assert "has no audio or video" in saidwhen("media", "detach", "talk").err


def test_a_folder_is_attached_by_stem(client, saidwhen, tmp_path):
    add(client, "twice")
    (folder := tmp_path / "tapes" / "1998").mkdir(parents=True)
    for name in ("talk.WAV", "._talk.wav", "talk.txt", "stranger.wav", "twice.wav", "twice.mp3"):
        (folder / name).write_bytes(SOUND)
    ran = saidwhen("media", "attach-folder", folder.parent)
    assert ran.status == 1
    assert "no recording 'stranger'" in ran.err
    assert "both named after twice" in ran.err
    assert (client.head("/media/talk").status_code, client.head("/media/twice").status_code) == (200, 404)


def test_other_speech_that_replaces_a_recording_takes_away_its_media(client, archive):
    client.put("/media/talk", content=SOUND)
    add(client, seed=1, replace=True)
    assert client.get("/media/talk").status_code == 404
    archive.tidy()
    assert kept(archive) == []
