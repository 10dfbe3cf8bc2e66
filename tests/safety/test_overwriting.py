"""Stored speech is neither lost to other speech nor mixed with it, unless the user asks for that."""

import pytest

from tests.safety.calls import ctm, found, misheard, output, send, sound, speech, succeeded, transcripts, write

MESSAGE = "hello this is Karen please call me back about the invoice"
CHANGES = {
    "a name that sounds alike": MESSAGE.replace("Karen", "Darren"),
    "another name": MESSAGE.replace("Karen", "Mustafa"),
    "a word more": f"{MESSAGE} tomorrow",
    "a word less": MESSAGE.removesuffix(" invoice"),
}
CALL, OTHER_SIDE, OTHER_CALL = (speech(60, seed) for seed in range(3))

changes = pytest.mark.parametrize("changed", CHANGES.values(), ids=CHANGES)
formats = pytest.mark.parametrize("suffix", ["txt", "ctm"])


def message(folder, text, suffix="txt"):
    return write(folder / "phone" / f"msg.{suffix}", ctm("msg", text) if suffix == "ctm" else text)


def assert_refused(ran, recording):
    assert ran.status == 1 and recording in ran.err and "--replace" in ran.err, ran


def assert_conflict(reply, recording):
    assert reply.status_code == 409 and recording in reply.json()["detail"] and "replace" in reply.json()["detail"]


class TestShortSpeech:
    @changes
    @formats
    def test_changed_words_from_another_file_need_replace(self, saidwhen, client, tmp_path, changed, suffix):
        succeeded(saidwhen("index", message(tmp_path / "v1", MESSAGE, suffix)))
        assert_refused(saidwhen("index", second := message(tmp_path / "v2", changed, suffix)), "msg")
        assert transcripts(client, "msg") == {("phone", "1"): MESSAGE}
        succeeded(saidwhen("index", second, "--replace"))
        assert transcripts(client, "msg") == {("phone", "1"): changed}

    @changes
    @formats
    def test_the_same_file_may_be_corrected(self, saidwhen, client, tmp_path, monkeypatch, changed, suffix):
        succeeded(saidwhen("index", message(tmp_path, MESSAGE, suffix)))
        client.put("/media/msg", content=sound(0)).raise_for_status()
        message(tmp_path, changed, suffix)
        monkeypatch.chdir(tmp_path)
        succeeded(saidwhen("index", "phone"))
        assert transcripts(client, "msg") == {("phone", "1"): changed}
        assert client.get("/media/msg").content == sound(0)

    def test_the_same_relative_path_may_be_another_file(self, saidwhen, client, tmp_path, monkeypatch):
        monkeypatch.chdir(message(tmp_path / "v1", MESSAGE).parents[1])
        succeeded(saidwhen("index", "phone/msg.txt"))
        monkeypatch.chdir(message(tmp_path / "v2", CHANGES["a name that sounds alike"]).parents[1])
        assert_refused(saidwhen("index", "phone/msg.txt"), "msg")
        assert transcripts(client, "msg") == {("phone", "1"): MESSAGE}

    def test_a_file_that_was_replaced_does_not_come_back_unasked(self, saidwhen, client, tmp_path):
        changed = CHANGES["a name that sounds alike"]
        succeeded(saidwhen("index", first := message(tmp_path / "v1", MESSAGE)))
        succeeded(saidwhen("index", message(tmp_path / "v2", changed), "--replace"))
        assert_refused(saidwhen("index", first), "msg")
        assert transcripts(client, "msg") == {("phone", "1"): changed}

    def test_two_files_in_one_command_do_not_pass_for_one(self, saidwhen, tmp_path):
        first = message(tmp_path / "v1", MESSAGE)
        ran = saidwhen("index", first, message(tmp_path / "v2", CHANGES["a name that sounds alike"]))
        assert ran.status == 1 and "msg" in ran.err

    @changes
    def test_changed_words_in_json_need_replace(self, client, changed):
        send(client, "msg", output(MESSAGE)).raise_for_status()
        assert_conflict(send(client, "msg", output(changed)), "msg")
        assert transcripts(client, "msg") == {("alder", "1"): MESSAGE}
        send(client, "msg", output(changed), replace=True).raise_for_status()
        assert transcripts(client, "msg") == {("alder", "1"): changed}

    def test_an_upload_of_the_same_name_is_not_the_same_file(self, client):
        def upload(text):
            return client.post("/index", data={"recording": "msg"}, files={"phone": ("msg.txt", text.encode())})

        upload(MESSAGE).raise_for_status()
        assert_conflict(upload(CHANGES["a name that sounds alike"]), "msg")
        assert transcripts(client, "msg") == {("phone", "1"): MESSAGE}

    def test_the_same_words_may_come_from_anywhere(self, saidwhen, tmp_path):
        succeeded(saidwhen("index", message(tmp_path / "v1", MESSAGE)))
        assert "msg: unchanged" in succeeded(saidwhen("index", message(tmp_path / "v2", MESSAGE))).out

    def test_another_recognizer_may_hear_other_words(self, client):
        changed = CHANGES["a name that sounds alike"]
        send(client, "msg", output(MESSAGE)).raise_for_status()
        send(client, "msg", output(changed, "birch")).raise_for_status()
        assert transcripts(client, "msg") == {("alder", "1"): MESSAGE, ("birch", "1"): changed}


def test_long_speech_may_be_corrected_from_another_file(saidwhen, client, tmp_path):
    succeeded(saidwhen("index", message(tmp_path / "v1", f"{CALL} Karen")))
    succeeded(saidwhen("index", message(tmp_path / "v2", f"{CALL} Mustafa")))
    assert transcripts(client, "msg") == {("phone", "1"): f"{CALL} Mustafa"}


class TestANewChannel:
    @pytest.mark.parametrize("recognizer", ["alder", "birch"])
    @pytest.mark.parametrize("words", [5, 60])
    def test_alone_it_needs_replace(self, saidwhen, client, tmp_path, recognizer, words):
        succeeded(saidwhen("index", write(tmp_path / "v1" / "alder" / "call.ctm", ctm("call", CALL))))
        other = write(tmp_path / "v2" / recognizer / "call.ctm", ctm("call", f"{speech(words, 1)} submarine", 2))
        assert_refused(saidwhen("index", other), "call")
        assert transcripts(client, "call") == {("alder", "1"): CALL} and found(client, "submarine") == []
        succeeded(saidwhen("index", other, "--replace"))
        assert found(client, "submarine") == ["call"]

    @pytest.mark.parametrize(("stored", "sent"), [([1], [2]), ([2], [1]), ([1, 2], [3])], ids=str)
    def test_over_http_too(self, client, stored, sent):
        send(client, "call", *(output(speech(60, it), channel=it) for it in stored)).raise_for_status()
        before = transcripts(client, "call")
        assert_conflict(send(client, "call", *(output(speech(60, it), "birch", it) for it in sent)), "call")
        assert transcripts(client, "call") == before

    def test_it_joins_when_a_stored_channel_comes_along(self, client):
        send(client, "call", output(CALL)).raise_for_status()
        send(client, "call", output(CALL), output(OTHER_SIDE, channel=2)).raise_for_status()
        assert transcripts(client, "call") == {("alder", "1"): CALL, ("alder", "2"): OTHER_SIDE}

    def test_another_recognizer_may_bring_both(self, saidwhen, client, tmp_path):
        send(client, "call", output(CALL)).raise_for_status()
        both = ctm("call", misheard(CALL)) + ctm("call", OTHER_SIDE, 2)
        succeeded(saidwhen("index", write(tmp_path / "birch" / "call.ctm", both)))
        assert transcripts(client, "call").keys() == {("alder", "1"), ("birch", "1"), ("birch", "2")}

    @pytest.mark.parametrize("along", [OTHER_CALL, ""], ids=["other speech", "silence"])
    def test_what_comes_along_must_be_the_stored_speech(self, client, along):
        send(client, "call", output(CALL)).raise_for_status()
        assert_conflict(send(client, "call", output(along, "birch"), output(OTHER_SIDE, "birch", 2)), "call")
        assert transcripts(client, "call") == {("alder", "1"): CALL}

    def test_a_new_recordings_channels_may_come_in_two_files(self, saidwhen, client, tmp_path):
        agent = write(tmp_path / "agent" / "call.ctm", ctm("call", CALL))
        succeeded(saidwhen("index", agent, write(tmp_path / "caller" / "call.ctm", ctm("call", OTHER_SIDE, 2))))
        assert transcripts(client, "call") == {("agent", "1"): CALL, ("caller", "2"): OTHER_SIDE}
