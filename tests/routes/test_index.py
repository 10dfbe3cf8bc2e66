import json

import pytest
from fastapi.testclient import TestClient

from saidwhen.app.server.app import create_app
from saidwhen.app.server.routes.native_json import EXAMPLE
from saidwhen.app.settings import Settings
from tests.transcripts import document, speech, timed

CTM = "x A 0.0 0.5 silver 0.9\nx A 0.5 0.5 socket 0.4\n"
NLP = "token|speaker|ts|endTs|punctuation|case|tags\nSliver|1|||||\nrocket|1|||.||\n"


def test_files_are_indexed_under_their_fields_names(client):
    reply = client.post("/index", data={"recording": "call1"}, files={"kaldi": ("a.ctm", CTM), "rev": ("b.nlp", NLP)})
    assert reply.status_code == 200
    assert (reply.json()["recording"], reply.json()["status"]) == ("call1", "created")
    assert [(it["recognizer"], it["format"], it["tokens"], it["timed"]) for it in reply.json()["read"]] == [
        ("kaldi", "ctm", 2, True),
        ("rev", "rev-nlp", 2, False),
    ]
    (hit,) = client.get("/search", params={"q": "silver rocket"}).json()["hits"]
    assert (hit["recording"], hit["start"], hit["end"], hit["distance"]) == ("call1", 0, 1, 0)


def test_the_documented_example_is_indexed_and_comes_back(client):
    assert client.post("/index", json=EXAMPLE).json()["recognizers"] == ["alder", "birch"]
    stored = client.get("/transcripts/bulletin").json()
    assert [output["tokens"] for output in stored["outputs"]] == [output["tokens"] for output in EXAMPLE["outputs"]]
    assert client.post("/index", json=stored).json()["status"] == "unchanged"


def test_a_file_of_several_recordings_gives_them_all_or_the_named_one(client):
    files = {"kaldi": ("all.ctm", CTM + CTM.replace("x A", "y A"))}
    assert client.post("/index", data={"recording": "z"}, files=files).status_code == 422
    assert client.post("/index", data={"recording": "y"}, files=files).json()["others"] == []
    reply = client.post("/index", files=files).json()
    assert [(it["recording"], it["status"]) for it in [reply, *reply["others"]]] == [
        ("x", "created"),
        ("y", "unchanged"),
    ]


def test_other_speech_needs_replace(client):
    client.post("/index", json=document("call", timed(speech(50))))
    other = document("call", timed(speech(50, seed=1)))
    refused = client.post("/index", json=other)
    assert refused.status_code == 409 and "replace=true" in refused.json()["detail"]
    assert client.post("/index?replace=true", json=other).json()["status"] == "replaced"


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"content": b""}, "empty"),
        ({"content": b'{"recording":\n]'}, "line 2"),
        ({"json": {"outputs": [{"tokens": [{"text": "hi"}]}]}}, "recording"),
        ({"json": {"recording": "a", "outputs": [{"tokens": [{"start": 1}]}]}}, "outputs[0].tokens[0]"),
        (
            {"json": {"recording": "a", "language": "klingonish", "outputs": [{"tokens": [{"text": "hi"}]}]}},
            "klingonish",
        ),
        ({"json": {"recording": "a", "language": "en", "outputs": [{"tokens": [{"text": "音楽"}]}]}}, "language"),
        ({"json": {"recording": "a", "outputs": [{"tokens": [{"text": "..."}]}]}}, "no speech"),
        ({"json": {"recording": "a", "outputs": [{"tokens": [{"text": "x", "phonemes": ["QQ"]}]}]}}, "token 1"),
        ({"json": {"recording": "a" * 300, "outputs": [{"tokens": [{"text": "hi"}]}]}}, "255"),
        ({"json": document("a", timed("hi"), timed("ho"))}, "2 outputs of rank 1"),
        ({"json": document("a", timed("hi")) | {"selection": "most"}}, "selection"),
        (
            {"data": {"recording": "a"}, "files": {"a": ("a.ctm", CTM), "b": ("b.ctm", CTM + "x A one 0.5 fell\n")}},
            "b.ctm, line 3",
        ),
        ({"data": {"recording": "a"}, "files": {"a": ("a.ctm", "")}}, "a.ctm"),
        ({"data": {"recording": "a", "b": "b.ctm"}, "files": {"a": ("a.ctm", CTM)}}, "not a file"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_stored(client, request_, cause):
    reply = client.post("/index", **request_)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert client.get("/recordings").json()["total"] == 0


@pytest.mark.parametrize("streamed", [False, True])
def test_an_oversized_body_is_refused(db, streamed):
    body = json.dumps(document("a", timed(speech(100)))).encode()
    with TestClient(create_app(Settings(db=db, max_body_bytes=1000)), base_url="http://localhost") as client:
        reply = client.post("/index", content=iter([body]) if streamed else body)
    assert reply.status_code == 413 and "1,000 bytes" in reply.json()["detail"]


def test_a_language_that_the_user_corrected_stays_corrected(client):
    mislabelled = document("charla", timed("el tren sale temprano")) | {"language": "pt"}
    client.post("/index?language=es", json=mislabelled)
    again = client.post("/index", json=mislabelled).json()
    assert (again["status"], again["language"]) == ("unchanged", "es")


@pytest.mark.parametrize("key", ["langauge", "without", "thresholds"])
def test_an_unknown_key_in_the_json_is_refused(client, key):
    reply = client.post("/index", json=EXAMPLE | {key: "alder"})
    assert (reply.status_code, key in reply.json()["detail"]) == (422, True)


@pytest.mark.parametrize(("path", "ids"), [("/index", ["one", "two"]), ("/index?recording=one", ["two"])])
def test_two_ids_for_one_upload_are_refused(client, path, ids):
    reply = client.post(path, data={"recording": ids}, files={"alder": ("a.txt", b"good morning")})
    assert (reply.status_code, client.get("/recordings").json()["total"]) == (422, 0)
