import time
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from saidwhen.app.archive import ingest
from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings
from tests.audio.conftest import said
from tests.audio.test_indexing import audio, transcript


@contextmanager
def serving(db, **settings):
    with TestClient(create_app(Settings(db=db, **settings)), base_url="http://localhost") as client:
        yield client


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def ended(client, id):
    return until(lambda: (job := client.get(f"/jobs/{id}").json())["state"] not in ("waiting", "running") and job)


def post(client, url, path):
    reply = client.post(url, content=path.read_bytes())
    assert reply.status_code == 202, reply.text
    return reply.json()["id"]


def kept_files(tmp_path):
    return {path.name for path in (tmp_path / "index.db.queue").rglob("*") if path.is_file()}


def test_posted_audio_becomes_a_recording_that_plays(either_db, studio, tmp_path):
    talk = audio(tmp_path / "talk.wav")
    with serving(either_db) as client:
        job = ended(client, post(client, "/audio/a/b", talk))
        assert (job["state"], job["name"], job["done"], job["total"]) == ("done", "a/b", 20, 20)
        assert job in client.get("/jobs").json()["jobs"]
        assert client.get("/search", params={"q": said(20).split()[3]}).json()["hits"][0]["recording"] == "a/b"
        assert client.get("/media/a/b").content == talk.read_bytes()
        assert client.delete(f"/jobs/{job['id']}").status_code == 409


def test_audio_in_a_form_is_a_job_alone_and_is_attached_beside_a_transcript(client, studio, tmp_path):
    sound = ("talk.wav", audio(tmp_path / "talk.wav").read_bytes())
    alone = client.post("/index?recording=alone", files={"file": sound}, data={"recognizers": "whisper"})
    assert (alone.status_code, ended(client, alone.json()["id"])["state"]) == (202, "done")
    files = {"file": sound, "captions": ("talk.srt", transcript(tmp_path / "talk.srt").read_bytes())}
    assert client.post("/index", files=files).json()["job"] is None and client.get("/media/talk").content == sound[1]
    assert ended(client, client.post("/audio/talk?recognizers=ctc").json()["id"])["state"] == "done"
    assert client.get("/recordings/talk").json()["recognizers"] == ["captions", "ctc"]
    assert studio.heard == ["whisper", "ctc"]


def test_a_job_shows_progress_stalls_nothing_and_is_cancelled_from_any_process(db, studio, tmp_path):
    studio.stops_after, long = 2, audio(tmp_path / "long.wav", 100)
    with serving(db) as client, serving(db) as other:
        first, second = post(client, "/audio/first", long), post(other, "/audio/second", long)
        until(lambda: len(studio.heard) > 2)
        running, waiting = (other.get(f"/jobs/{id}").json() for id in (first, second))
        assert (running["state"], waiting["state"]) == ("running", "waiting") and 0 < running["done"] < running["total"]
        assert client.post("/index", files={"a": ("note.txt", b"the silver rocket fell")}).status_code == 200
        assert other.get("/search?q=rocket").json()["total"] == 1
        assert [other.delete(f"/jobs/{id}").status_code for id in (second, first)] == [204, 204]
        studio.may_go_on.set()
        assert [ended(client, id)["state"] for id in (first, second)] == ["cancelled"] * 2
        assert ended(client, post(client, "/audio/third", audio(tmp_path / "third.wav")))["state"] == "done"
        assert [it["id"] for it in client.get("/recordings").json()["recordings"]] == ["note", "third"]
    assert kept_files(tmp_path) <= {"job.json", "cancelled", "lock"}


def test_a_job_goes_on_after_a_restart_from_where_it_was(db, studio, tmp_path):
    studio.stops_after = 2
    with serving(db, recognizers="whisper") as client:
        id = post(client, "/audio/long", audio(tmp_path / "long.wav", 150))
        until(lambda: len(studio.heard) > 2)
        client.app.state.queue.close()
        studio.may_go_on.set()
    before = len(studio.heard)
    with serving(db, recognizers="whisper") as client:
        assert ended(client, id)["state"] == "done"
        assert client.get("/recordings/long").json()["seconds"] == pytest.approx(150, abs=1)
        once, studio.heard = len(studio.heard), []
        ended(client, post(client, "/audio/again", tmp_path / "long.wav"))
    assert before < once == len(studio.heard)


def test_a_failure_names_the_upload_and_no_folder(client, studio, tmp_path):
    job = ended(client, client.post("/index", files={"file": ("notes.mp3", b"<html>")}).json()["id"])
    assert job["state"] == "failed" and job["error"].startswith("notes.mp3: not audio")
    until(lambda: kept_files(tmp_path) <= {"job.json", "lock"})


@pytest.mark.parametrize("choice", ["recognizers=word", "whisper_model=/etc", "ctc_model=someone/else", "device=cuda"])
@pytest.mark.parametrize("path", ["/audio/talk", "/examples", "/index"])
def test_a_request_names_only_what_the_operator_allows(client, studio, path, choice):
    reply = client.post(f"{path}?{choice}", content=b"RIFF")
    assert reply.status_code == 422 and choice.partition("=")[0] in reply.json()["detail"]
    assert client.get("/jobs").json()["jobs"] == []


def test_the_operator_chooses_the_default_model_and_others(db, studio, tmp_path):
    with serving(db, recognizers="whisper", whisper_models="quick, good") as client:
        assert client.get("/audio").json()["whisper_model"] == ["quick", "good"]
        for choice, passages in ("", 1), ("?whisper_model=quick", 1), ("?whisper_model=good", 2):
            assert ended(client, post(client, f"/audio/talk{choice}", audio(tmp_path / "talk.wav")))["state"] == "done"
            assert len(studio.heard) == passages


def test_a_job_that_is_being_stored_is_not_cancelled(client, studio, tmp_path, monkeypatch):
    commit, talk = ingest._commit, audio(tmp_path / "talk.wav")
    monkeypatch.setattr(ingest, "_commit", lambda *arguments: studio.may_go_on.wait(30) and commit(*arguments))
    id = post(client, "/audio/talk", talk)
    until(lambda: client.get(f"/jobs/{id}").json()["step"] == "storing")
    assert client.delete(f"/jobs/{id}").status_code == 409
    studio.may_go_on.set()
    assert ended(client, id)["state"] == "done" and client.get("/media/talk").content == talk.read_bytes()


@pytest.mark.parametrize(("kind", "state"), [("recordings", "failed"), ("media", "done")])
def test_what_is_deleted_while_it_is_heard_stays_deleted(client, studio, tmp_path, kind, state):
    studio.stops_after, files = 0, (audio(tmp_path / "talk.wav"), transcript(tmp_path / "talk.srt"))
    reply = client.post("/index?recognizers=ctc", files={it.suffix[1:]: (it.name, it.read_bytes()) for it in files})
    assert client.delete(f"/{kind}/talk").status_code == 204
    studio.may_go_on.set()
    assert (ended(client, reply.json()["job"]["id"])["state"], client.get(f"/{kind}/talk").status_code) == (state, 404)
