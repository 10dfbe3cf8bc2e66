"""Labels become speakers, clock readings become times, and speech that looks like either stays."""

from itertools import groupby

import pytest

from tests.formats.reading import parse, said, tokens
from tests.formats.samples import docx
from tests.formats.test_captions import srt

SPEECH = ("we met on Tuesday morning", "they sent the crates by barge", "nobody has signed for them")
NAMES = ("Ann Lee", "Bob de Roy", "Ann Lee")
STARTS = (12, 40, 75)


def laid_out(layout, names=NAMES, starts=STARTS):
    return "".join(
        layout.format(
            name=name, text=text, s=s, e=s + 3, short=f"{s // 60}:{s % 60:02}", long=_long(s), end=_long(s + 3)
        )
        for name, text, s in zip(names, SPEECH, starts, strict=True)
    )


def _long(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def turns(read):
    return [(speaker, said(own)) for speaker, own in groupby(read, lambda it: it.speaker)]


@pytest.mark.parametrize("names", [NAMES, ("Ann", "Bob", "Ann"), ("Speaker 1", "Speaker 2", "Speaker 1")])
@pytest.mark.parametrize(
    "layout",
    [
        *("{name}: {text}\n", "{name}:\n{text}\n\n", "{name}:\n\n{text}\n\n", "{name} - {text}\n"),
        *("{name}\n{text}\n", "{name}\n{text}\n\n", "{name}\n\n{text}\n\n"),
        *("**{name}:** {text}\n\n", "*{name}*: {text}\n\n", "_{name}:_ {text}\n\n", "[{name}]: {text}\n"),
    ],
)
def test_labels_in_text(layout, names):
    assert turns(tokens(laid_out(layout, names), "talk.txt")) == list(zip(names, SPEECH, strict=True))


def test_markdown_without_times():
    assert turns(tokens(laid_out("**{name}:** {text}\n\n"), "talk.md")) == list(zip(NAMES, SPEECH, strict=True))


@pytest.mark.parametrize("file", ["talk.txt", "talk.md"])
@pytest.mark.parametrize(
    "layout",
    [
        *("{name}  {short}\n{text}\n\n", "{name} {short}\n{text}\n", "{name} | {long}\n{text}\n\n"),
        *("{name} ({long}):\n{text}\n\n", "{name} ({short}): {text}\n", "{name}: ({short})\n{text}\n\n"),
        *("[{long}] {name}: {text}\n", "{long} {name}\n{text}\n", "{long} - {name}\n{text}\n\n"),
        *("{short}\n{name}\n{text}\n\n", "{name}\n{short}\n{text}\n\n", "[{name}] {long}\n{text}\n\n"),
        *(
            "[{long} - {name}] {text}\n",
            "[{name} {long}] {text}\n",
            "{name} {short} {text}\n",
            "### {name} [{long}]\n{text}\n\n",
        ),
        *("{long}\t{name}\t{text}\n", "{name}\t{long}\t{text}\n", "| {long} | {name} | {text} |\n"),
        *(
            "{long}\t{end}\t{name}\t{text}\n",
            "**{name}** ({long}): {text}\n\n",
            "[{s}.00s -> {e}.00s] {name}: {text}\n",
        ),
    ],
)
def test_labels_with_clock_readings(layout, file):
    read = tokens(laid_out(layout), file)
    assert [(it.speaker, it.start, it.text) for it in read] == list(zip(NAMES, STARTS, SPEECH, strict=True))


@pytest.mark.parametrize(
    "layout",
    [
        *("{short}\n{text}\n", "{short} {text}\n", "({short}) {text} ", "[{long}] {text} ", "\\[{long}\\] {text}\n"),
        *("[{short}](https://example.org/a?t={s}) {text}\n\n", "## {long}\n{text}\n\n", "- **{short}** {text}\n"),
        *("*{long}* {text}\n", "[0m{s}s] {text}\n", "[{s}.00 - {e}.00] {text}\n", "{s}.000000\t{e}.000000\t{text}\n"),
        *("{short}\n{s} seconds\n{text}\n", "[0{short}.00]{text}\n", "{long}\t{end}\t{text}\n"),
    ],
)
def test_clock_readings(layout):
    assert [(it.start, it.text) for it in tokens(laid_out(layout), "talk.txt")] == list(
        zip(STARTS, SPEECH, strict=True)
    )


def test_f4_s_readings_end_their_paragraphs():
    assert [it.start for it in tokens(laid_out("{text} #{long}-5#\n\n"), "talk.txt")] == [0, 12.5, 40.5]


def test_times_of_day_count_from_the_first():
    parsed = parse(laid_out("[{name}] {long}\n{text}\n\n", starts=[14 * 3600 + it for it in STARTS]), "talk.txt")
    assert [it.start for it in parsed.transcripts[0].tokens] == [0, 28, 63]
    assert "time of day" in parsed.skipped[0]


def test_a_title_is_not_speech():
    head = ("Weekly meeting", "March 3, 2024, 2:00PM", "Ann Lee started transcription")
    document = docx(*head, *laid_out("\n{name}   {short}\n{text}|").split("|"))
    markdown = "---\ntitle: Weekly\n---\n# Weekly\n\n" + laid_out("**{name}** [{long}]: {text}\n\n")
    assert turns(tokens(document, "a.docx")) == turns(tokens(markdown, "a.md")) == list(zip(NAMES, SPEECH, strict=True))


@pytest.mark.parametrize(
    "label",
    ["{name}: ", "{name}\n", "<b>{name}:</b> ", "<font color=red>{name}</font>: ", "&gt;&gt; {name}: ", "<v {name}>"],
)
def test_labels_in_captions(label):
    read = tokens(srt(*laid_out(label + "{text}|").split("|")[:-1]))
    assert turns(read) == list(zip(NAMES, SPEECH, strict=True))


def test_a_label_holds_until_the_next():
    read = tokens(srt("Ann: so", *"abcdef", "Bob: yes", *"gh"))
    assert turns(read) == [("Ann", "so a b c d e f"), ("Bob", "yes g h")]


def test_whisper_cpp_s_speakers():
    text = "[00:00:01.000 --> 00:00:02.000]  (speaker 0) good\n[00:00:02.000 --> 00:00:03.000]  (speaker 1) day\n"
    assert turns(tokens(text)) == [("speaker 0", "good"), ("speaker 1", "day")]


def test_labels_in_json_segments():
    segments = [
        {"text": f"{n}: {text}", "start": s, "end": s + 3} for n, text, s in zip(NAMES, SPEECH, STARTS, strict=True)
    ]
    assert turns(tokens({"segments": segments})) == list(zip(NAMES, SPEECH, strict=True))


def test_a_turn_s_first_word_does_not_take_its_speaker_s_place():
    assert [who for who, _ in turns(tokens(laid_out("{name}  {short}\nAlright\n{text}\n\n"), "a.txt"))] == list(NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "Here is the thing: we never left.\nRemember: the tide turns.\nWe sailed.",
        "John 3:16 says so.\nWe met at 10:30 and left.\n10:45 was too late.",
        "Turn with me to\nJohn 3:16\nfor so it says\nand then\nRomans 8:28\nall things work together",
        "We read the verse (3:16) and left.",
        "(1990-1995) were the good years.",
        "We ran on.\n2:01:39 is the record.",
        "Dear Ann: I have left.",
        "Good Morning\nwelcome to the show\n\nThank You\nfor listening",
        "He said: go.\nHe said: stay.\nShe said: why.",
        "Step one: boil it.\nStep two: stir.",
        "Note: this is one\nwe go\nNote: this is two",
        "他说：我们走吧。\n她说：好的。",
    ],
)
def test_speech_in_text_stays(text):
    read = tokens(text, "talk.txt")
    assert turns(read) == [(None, " ".join(text.split()))]
    assert {it.start for it in read} == {None}


@pytest.mark.parametrize(
    "cues", [("Yes\nI think so", "Yes\nwe did", "No\nwe did not"), ("we went (all of us)",), ("Warning: ice", "we go")]
)
def test_speech_in_captions_stays(cues):
    assert turns(tokens(srt(*cues))) == [(None, " ".join(" ".join(cues).split()))]


def test_speech_among_labels_stays():
    read = tokens("Ann: hello\nBob: it is this: no\nAnn: fine\nOne more thing: go\nBob: ok", "a.txt")
    assert turns(read) == [
        ("Ann", "hello"),
        ("Bob", "it is this: no"),
        ("Ann", "fine One more thing: go"),
        ("Bob", "ok"),
    ]


@pytest.mark.parametrize("case", [str, str.upper])
def test_a_name_above_a_turn_of_many_paragraphs(case):
    names = [case(it) for it in ("Ann Lee", "Bob Roy", "Ann Lee")]
    read = tokens(laid_out("{name}\n{text}\n\nand so\n\nit went\n\n", names), "a.txt")
    assert turns(read) == [(name, f"{text} and so it went") for name, text in zip(names, SPEECH, strict=True)]


def test_names_above_turns_beside_another_kind_of_label():
    read = tokens(laid_out("{name}\n{text}\n\n") + "Speaker 3\nwho is it\n\nBob de Roy\nOK.", "a.txt")
    assert turns(read) == [*zip(NAMES, SPEECH, strict=True), ("Speaker 3", "who is it"), ("Bob de Roy", "OK.")]


def test_a_known_label_after_a_sentence():
    read = tokens(srt("Ann: so. Bob: yes. Mind this: go", "Bob: no", "Ann: well"))
    assert turns(read) == [("Ann", "so."), ("Bob", "yes. Mind this: go no"), ("Ann", "well")]


def test_a_time_that_was_said_among_clock_readings():
    read = tokens("[0:05] we left\n10:45 was too late\n[0:20] so we ran 00:00:40 and ran", "a.txt")
    assert said(read) == "we left 10:45 was too late so we ran and ran"
    assert [it.start for it in read][2:] == [20, 40]


def test_one_late_reading_does_not_make_a_title_of_all_before_it():
    assert said(tokens("we walked on and on\n" * 40 + "Ann Lee (10:30): so far", "a.txt")).count("walked") == 40
