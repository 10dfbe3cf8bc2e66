"""POST /index with `partial`."""

from tests.media.sounds import silence
from tests.transcripts import speech

GOOD = {"whisper": ("whisper/call.txt", speech(60)), "file": ("call.wav", silence(0.1))}
BAD = {"aws": ("aws/call.json", "{"), "azure": ("azure/call.json", "[")}


def test_bad_files_lose_the_good_ones_only_by_default(client):
    assert client.post("/index", files=GOOD | BAD).status_code == 422
    assert client.get("/recordings/call").status_code == 404
    reply = client.post("/index", files=GOOD | BAD, data={"partial": "true"}).json()
    assert reply["recognizers"] == ["whisper"] and client.get("/media/call").status_code == 200
    assert [(it["status"], it["detail"].split(",")[0]) for it in reply["failed"]] == [
        (422, it) for it, _ in BAD.values()
    ]


def test_with_nothing_stored_it_is_refused_with_each_cause(client):
    reply = client.post("/index?partial=true", files=BAD)
    assert reply.status_code == 422 and all(name in reply.json()["detail"] for name, _ in BAD.values())


def test_the_same_audio_again_is_not_other_media(client):
    assert [client.post("/index", files=GOOD).json()["skipped"] for _ in range(2)] == [[], []]
