"""Names and bytes give what the same files give in a folder."""

import json
import pickle

import pytest

from saidwhen.indexer.errors import ConflictError, NotFoundError, TooLargeError
from saidwhen.indexer.files import text
from saidwhen.indexer.files.finding import File, find, place, recording_of
from saidwhen.indexer.reading import read_files
from tests.formats import samples
from tests.formats.reading import said

SRT = samples.files()["srt"][0].encode()
TWO = b"a.wav A 1.0 1 one\nb A 1.0 1 two\n"


def held(contents):
    return {
        recording: [(it.transcript.recognizer, it.transcript.language, said(it.transcript.tokens)) for it in outputs]
        for recording, outputs in contents.recordings.items()
    }


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("kaldi/call.ctm", b"call.wav A 1.0 1 hi\n", ("call", "kaldi", "")),
        ("calls/call.mp3.whisper.de.srt", SRT, ("call", "calls.whisper", "de")),
        ("whisper/call.whisper.srt", SRT, ("call", "whisper", "")),
    ],
)
def test_a_folder_an_upload_and_the_page_agree(tmp_path, name, data, expected):
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_bytes(data)
    (group,), (placed,) = find([tmp_path]).groups, place([name])
    assert held(read_files(group)) == held(read_files([File(name, data)]))
    assert (placed.recording, placed.recognizer, placed.language) == expected
    assert held(read_files(group))[recording_of(group)][0][:2] == expected[1:]


def test_recording_names_one_or_picks_one():
    assert list(read_files([File("a.srt", SRT, "w")], "x").recordings) == ["x"]
    for recording in "a", "a.wav":
        assert held(read_files([File("all.ctm", TWO, "k")], recording)) == {recording: [("k", "", "one")]}
    assert read_files([File("a.srt", SRT, "w")], "x").skipped == []
    (rest,) = read_files([File("all.ctm", TWO, "k")], "a").skipped
    assert rest == ("all.ctm", "its recording 'b': only 'a' was asked for")
    (failure,) = read_files([File("all.ctm", TWO, "k")], "c").failures
    assert "holds 2 recordings" in str(failure)


def test_a_language_is_given_to_the_files_that_state_none():
    contents = read_files([File("a.srt", SRT, "w"), File("b.de.srt", SRT, "w")], language="fr")
    assert [outputs[0][1] for outputs in held(contents).values()] == ["fr", "de"]


def test_two_files_never_share_a_recognizers_channel_and_rank():
    files = [
        File(f"{n}.ctm", f"a {channel} 1.0 1 {n}\n".encode(), "k") for n, channel in zip("xyz", "ABA", strict=True)
    ]
    contents = read_files(files)
    assert held(contents) == {"a": [("k", "", "x"), ("k", "", "y")]}
    (failure,) = contents.failures
    assert isinstance(failure, ConflictError) and str(failure).startswith("z.ctm: x.ctm is already")


def test_side_files_in_a_transcripts_own_field_win():
    files = [File("words.txt", f"{field}word 12\n".encode(), field) for field in "ab"]
    assert "side file" in str(read_files(files).failures[0])
    files += [File("x.ctm", b"x A 1.0 1 12\n", field) for field in "ab"]
    assert held(read_files(files)) == {"x": [("a", "", "aword"), ("b", "", "bword")]}


def test_a_requests_body():
    outputs = [{"tokens": [{"text": "hi"}]}, {"kind": "phoneme", "tokens": [{"text": "HH"}]}]
    body = File("", json.dumps({"outputs": outputs, "replace": True, "other": 1}).encode())
    contents = read_files([body], "x")
    assert held(contents) == {"x": [("word", "", "hi"), ("phoneme", "", "HH")]}
    assert contents.choices == {"replace": True, "other": 1}
    assert read_files([File("x.json", body.content, "w")]).choices == {}
    assert str(read_files([body]).failures[0]).startswith("the request's body needs an id")
    assert str(read_files([File("", SRT)], "x").failures[0]).startswith("the request's body, line")


def test_failures_keep_their_class_on_another_machine(tmp_path, monkeypatch):
    for name in "gone.srt", "large.srt":
        (tmp_path / name).write_bytes(SRT)
    files = [file for group in find([tmp_path]).groups for file in group]
    (tmp_path / "gone.srt").unlink()
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 10)
    contents = read_files(pickle.loads(pickle.dumps([file.loaded() for file in files])))
    assert list(map(type, pickle.loads(pickle.dumps(contents)).failures)) == [NotFoundError, TooLargeError]
