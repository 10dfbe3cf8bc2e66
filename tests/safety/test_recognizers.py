"""A user sees every output that a recording holds, can remove one, and never has one vote twice."""

import json

import pytest

from tests.safety.calls import ctm, found, misheard, output, send, sound, speech, succeeded, transcripts, write

NAME = "Jennifer Kowalski"
NAMED, REDACTED = (f"{speech(30)} {words} {speech(30, 1)}" for words in (NAME, "beep beep"))


def network(client, recording):
    """Its size, and what searches make of it."""
    hits = [
        (hit["start"], hit["end"], hit["distance"], hit["context"])
        for term in (NAME, "beep beep", "ladder", "harbor")
        for hit in client.get("/search", params={"q": term, "recording": recording, "all": True}).json()["hits"]
    ]
    return client.get(f"/recordings/{recording}").json()["arcs"], sorted(hits)


@pytest.mark.parametrize("times", [1, 2], ids=["updated", "unchanged"])
def test_the_report_names_every_recognizer_that_the_recording_holds(saidwhen, tmp_path, times):
    succeeded(saidwhen("index", write(tmp_path / "alder" / "call.ctm", ctm("call", NAMED))))
    for _ in range(times):
        ran = succeeded(saidwhen("index", write(tmp_path / "birch" / "call.ctm", ctm("call", REDACTED))))
    assert "alder" in ran.out and "birch" in ran.out


def test_so_does_the_reply(client):
    send(client, "call", output(NAMED)).raise_for_status()
    assert send(client, "call", output(REDACTED, "birch")).json()["recognizers"] == ["alder", "birch"]


class TestRemovingOne:
    @pytest.fixture
    def db(self, either_db):
        return either_db

    @pytest.fixture(autouse=True)
    def stored(self, client):
        for recording in ("call", "calls/2"):
            send(client, recording, output(NAMED), output(REDACTED, "birch"), selection="none").raise_for_status()
        client.put("/media/call", content=sound(0)).raise_for_status()
        assert found(client, NAME) == ["call", "calls/2"]

    def assert_only_birch_is_left(self, client):
        assert transcripts(client, "call") == {("birch", "1"): REDACTED}
        assert client.get("/media/call").content == sound(0)
        send(client, "fresh", output(REDACTED, "birch"), selection="none").raise_for_status()
        assert network(client, "call") == network(client, "fresh")

    def test_by_command(self, saidwhen, client):
        succeeded(saidwhen("delete", "call", "--recognizer", "alder"))
        assert found(client, NAME) == ["calls/2"]
        self.assert_only_birch_is_left(client)

    def test_from_several_recordings(self, saidwhen, client):
        succeeded(saidwhen("delete", "call", "calls/2", "--recognizer", "alder"))
        assert found(client, NAME) == [] and found(client, "beep beep") == ["call", "calls/2"]

    def test_over_http(self, client):
        assert client.delete("/recordings/call?recognizer=alder").is_success
        assert found(client, NAME) == ["calls/2"]
        self.assert_only_birch_is_left(client)

    def test_with_all_its_channels_and_ranks(self, client):
        more = output(misheard(NAMED)) | {"rank": 2}, output(f"{speech(40, 2)} {NAME}", channel=2)
        send(client, "call", output(NAMED), *more).raise_for_status()
        assert client.delete("/recordings/call?recognizer=alder").is_success
        assert found(client, NAME) == ["calls/2"]
        self.assert_only_birch_is_left(client)

    @pytest.mark.parametrize("name", ["cedar", ""])
    def test_a_name_that_it_lacks_removes_nothing(self, saidwhen, client, name):
        reply = client.delete("/recordings/call", params={"recognizer": name})
        assert reply.status_code in (404, 422) and name in reply.json()["detail"]
        ran = saidwhen("delete", "call", "--recognizer", name)
        assert ran.status == 1 and name in ran.err
        assert transcripts(client, "call") == {("alder", "1"): NAMED, ("birch", "1"): REDACTED}

    def test_the_last_one_does_not_take_the_recording_with_it(self, client):
        assert client.delete("/recordings/call?recognizer=alder").is_success
        assert client.delete("/recordings/call?recognizer=birch").status_code == 409
        self.assert_only_birch_is_left(client)


class TestTheSameContentUnderTwoNames:
    @pytest.mark.parametrize("together", [False, True], ids=["later", "together"])
    @pytest.mark.parametrize("suffix", ["ctm", "json"])
    def test_it_is_stored_once_and_reported(self, saidwhen, client, tmp_path, suffix, together):
        texts = {"alder": NAMED, "birch": REDACTED}
        firsts = [write(tmp_path / name / "call.ctm", ctm("call", text)) for name, text in texts.items()]
        content = ctm("call", NAMED) if suffix == "ctm" else json.dumps({"outputs": [output(NAMED, "cedar")]})
        if not together:
            succeeded(saidwhen("index", *firsts))
        ran = succeeded(saidwhen("index", *firsts * together, write(tmp_path / "cedar" / f"call.{suffix}", content)))
        assert transcripts(client, "call") == {("alder", "1"): NAMED, ("birch", "1"): REDACTED}
        assert "cedar" in ran.out + ran.err and "alder" in ran.out + ran.err
        send(client, "fresh", output(NAMED), output(REDACTED, "birch")).raise_for_status()
        assert network(client, "call") == network(client, "fresh")

    @pytest.mark.parametrize("together", [False, True], ids=["later", "together"])
    def test_over_http_too(self, client, together):
        if not together:
            send(client, "call", output(NAMED)).raise_for_status()
        reply = send(client, "call", *[output(NAMED)] * together, output(NAMED, "cedar")).raise_for_status()
        assert reply.json()["recognizers"] == ["alder"] and "cedar" in reply.text
        assert transcripts(client, "call") == {("alder", "1"): NAMED}

    def test_without_times_too(self, saidwhen, client, tmp_path):
        for name in ("alder", "cedar"):
            succeeded(saidwhen("index", write(tmp_path / name / "call.txt", NAMED)))
        assert transcripts(client, "call") == {("alder", "1"): NAMED}

    def test_a_correction_that_makes_two_the_same_leaves_no_trace_of_the_old_words(self, client):
        send(client, "call", output(NAMED), output(REDACTED, "birch")).raise_for_status()
        send(client, "call", output(REDACTED)).raise_for_status()
        assert list(transcripts(client, "call").values()) == [REDACTED] and found(client, NAME) == []

    def test_recognizers_that_agree_on_words_but_not_on_times_both_vote(self, client):
        send(client, "call", output(NAMED), output(NAMED, "birch", start=0.04)).raise_for_status()
        assert transcripts(client, "call") == {("alder", "1"): NAMED, ("birch", "1"): NAMED}
