"""What holds for all formats alike."""

import gzip
import math
import random
from pathlib import Path

import pytest

from saidwhen.indexer import formats
from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.formats import tokens as limits
from tests.formats import samples
from tests.formats.mutations import check_reading, mutated
from tests.formats.reading import parse, said, timed, tokens

FILES = samples.files()
SAVED = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old-mac-lines": lambda text: text.replace("\n", "\r").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank-lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing-spaces": lambda text: text.replace("\n", " \n").encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("found", FILES)
def test_a_format_is_recognised_from_content_however_it_was_saved(found, way):
    text, side_files = FILES[found]
    parsed = formats.read(SAVED[way](text), "upload", side_files)
    assert parsed.format == found
    assert not parsed.skipped
    (transcript,) = parsed.transcripts
    assert timed(transcript.tokens) == [(w, None, None) if found == "text" else (w, a, b) for w, a, b in samples.WORDS]
    assert (transcript.channel, transcript.rank, transcript.recognizer, transcript.kind) == ("1", 1, "", None)


@pytest.mark.parametrize("found", FILES)
def test_a_damaged_file_is_read_soundly_or_refused(found):
    text, side_files = FILES[found]
    chance = random.Random(found)
    for _ in range(60):
        check_reading(mutated(text.encode(), chance), "talk.txt", side_files)


def test_every_format_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [found for found in FILES if f"| `{found}` |" not in page] == []


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.srt", "empty"),
        (" \n\n", "a.txt", "empty"),
        ("{}", "a.json", "no words"),
        ("[]", "a.json", "no words"),
        ("WEBVTT\n", "a.vtt", "no cues"),
        (";; only a comment\n", "a.ctm", "no words"),
        ("token|speaker|ts|endTs\n", "a.nlp", "no words"),
        ('{"segments": [], "text": ""}', "a.json", "no words"),
        ('{\n"segments": [\n{"text": "hel', "a.txt", "line 3: not valid JSON"),
        ("Internal Server Error", "a.json", "not valid JSON"),
        ("just some words here", "a.srt", "no cues"),
        ("just some words here", "a.ctm", "line 1"),
        ('{"name": "a package", "version": 1}', "a.json", "unknown format"),
        ("<html><body>Not found here</body></html>", "a.txt", "any known format"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "a.txt", "any known format"),
        ("name,start,end\nhello,1.0,2.0\n", "a.txt", "any known format"),
        ("talk 1.0 0.5 hello\ntalk 1.5 0.5 there\n", "a.txt", "any known format"),
        ("Some words of prose.", "a.rtf", "any known format"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "a.txt", "not a text file"),
        (b"utt1 \0B\x04\x02\0\0\0", "1.sau", "ark,t:"),
        (b"ooBinaryFile\x08TextGrid", "a.TextGrid", "Save as text"),
        (gzip.compress(b"good morning" * 50, mtime=0)[:-12], "a.txt.gz", "cut short"),
    ],
)
def test_nothing_is_read_as_empty_or_as_plain_text_by_mistake(content, name, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        parse(content, name)


@pytest.mark.parametrize("opening", ["[", '{"a":'])
def test_deep_nesting_is_refused(opening):
    with pytest.raises(TooLargeError, match="nested"):
        parse(opening * 100_000, "a.json")


def test_limits_on_tokens(monkeypatch):
    with pytest.raises(TooLargeError, match="100,000 characters"):
        parse({"outputs": [{"tokens": [{"text": "a" * 100_001}]}]})
    monkeypatch.setattr(limits, "MAX_TOKENS", 2)
    with pytest.raises(TooLargeError, match="limit of 2 tokens"):
        parse(FILES["rev"][0])


@pytest.mark.parametrize("time", [1e12, -5, "soon", [1], True])
def test_absurd_times_are_refused_with_their_place(time):
    with pytest.raises(InputError, match=r"talk, segments\[0\]"):
        parse({"segments": [{"text": "hello", "start": time, "end": 2}]})


def test_python_s_nan_is_an_absent_number():
    segment = {"text": "hello", "start": 1, "end": 2, "avg_logprob": math.nan}
    assert timed(tokens({"segments": [segment]})) == [("hello", 1, 2)]


def test_escapes_can_not_smuggle_in_nuls_or_lone_surrogates():
    assert said(tokens('{"segments": [{"text": "he\\u0000l\\ud800lo"}]}')) == "hello"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We grew 10 20 percent.\nQ3 was good.", "We grew 10 20 percent. Q3 was good."),
        ("Speaker 0    00:00:01    Good morning.\n[SPEAKER_01]: Hello [door slams]", "Good morning. Hello"),
        ("[Music] Good morning", "Good morning"),
        ("今日はいい天気です。", "今日はいい天気です。"),
        ("In 2023, revenue was $4.5 million, up 12%.", "In 2023, revenue was $4.5 million, up 12%."),
        ("Ann:\tGood morning to you\nBob:\tGood morning", "Good morning to you Good morning"),
        ("नमस्ते, आप कैसे हैं?", "नमस्ते, आप कैसे हैं?"),
        ("¿Qué tal? «Muy bien».", "¿Qué tal? «Muy bien»."),
        ("K_AE_T S_AE_T", "K_AE_T S_AE_T"),
        ("[00:01] Hi\n[00:05] Bye", "Hi Bye"),
    ],
)
def test_plain_text(text, expected):
    parsed = parse(text, "talk.txt")
    assert (parsed.format, said(parsed.transcripts[0].tokens)) == ("text", expected)
