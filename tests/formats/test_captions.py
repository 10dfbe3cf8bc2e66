import pytest

from saidwhen.indexer.errors import InputError
from tests.formats.reading import parse, said, timed, tokens


def srt(*texts):
    return "".join(f"{at}\n00:00:{at:02},000 --> 00:00:{at + 1:02},000\n{text}\n\n" for at, text in enumerate(texts, 1))


def test_srt_markup_sounds_and_empty_cues():
    read = tokens(srt("{\\an8}<i>Good</i>\nday", "", "[door slams] ♪", "- Yes.\n- No.", "42", "[SPEAKER_01]: Hi"))
    assert timed(read) == [("Good day", 1, 2), ("Yes. No.", 4, 5), ("42", 5, 6), ("Hi", 6, 7)]
    assert read[-1].speaker == "SPEAKER_01"


def test_srt_with_points_and_no_blank_lines():
    text = "1\n0:00:01.5 --> 0:00:02.0\nGood\n2\n01:00:02.000 --> 01:00:03.000\nday"
    assert timed(tokens(text)) == [("Good", 1.5, 2), ("day", 3602, 3603)]


@pytest.mark.parametrize("times", ["00:00:0x,000 --> 00:00:05,000", "00:00:04,000 -->", "at 00:04,000 --> 00:05,000"])
def test_a_bad_timing_line_is_skipped_and_named(times):
    parsed = parse(srt("Good") + f"2\n{times}\nday\n")
    assert said(parsed.transcripts[0].tokens) == "Good"
    assert ["line 6" in it for it in parsed.skipped] == [True]
    with pytest.raises(InputError, match="line 2"):
        parse(f"1\n{times}\nday\n", "talk.srt")


def test_vtt_blocks_ids_settings_and_entities():
    text = (
        "WEBVTT - a film\nLanguage: sv\n\nSTYLE\n::cue { color: red }\n\nREGION\nid:a\n\nintro\n"
        "00:01.000 --> 00:02.000 align:start\n<v.loud Ann>AT&amp;T\n\nrose</v>\n\nNOTE not\nsaid\n\nsecond cue\n"
        "00:02.000 --> 00:03.000\n<ruby>音<rt>おと</rt></ruby>\n"
    )
    (transcript,) = parse(text).transcripts
    assert timed(transcript.tokens) == [("AT&T rose", 1, 2), ("音", 2, 3)]
    assert (transcript.language, transcript.tokens[0].speaker) == ("sv", "Ann")


ROLLING = [
    ("00:00:01.000", "00:00:02.990", " \nfirst<00:00:01.500><c> second</c><00:00:01.500><c> third</c>"),
    ("00:00:02.990", "00:00:03.000", "first second third\n "),
    ("00:00:03.000", "00:00:03.990", "first second third\nno"),
    ("00:00:03.990", "00:00:04.000", "no\n "),
    ("00:00:04.000", "00:00:19.990", "no\nno"),
    ("00:00:19.990", "00:00:20.000", "no\n "),
    ("00:00:20.000", "00:00:21.000", "no\nthe<00:00:20.500><c> end</c>"),
]


def test_youtube_s_rolling_captions_give_each_word_once():
    read = tokens("WEBVTT\n\n" + "".join(f"{start} --> {end}\n{text}\n\n" for start, end, text in ROLLING))
    assert timed(read) == [
        *[("first", 1, 1.5), ("second", 1.5, 1.5), ("third", 1.5, 2.5)],
        *[("no", 3, 3.99), ("no", 4, 5), ("the", 20, 20.5), ("end", 20.5, 21)],
    ]


def test_rolling_captions_converted_to_srt():
    texts = ["\nfirst second third", *(text for _, _, text in ROLLING[1:-1]), "no\nthe end"]
    cues = [f"{i}\n{a} --> {b}\n{text}\n\n" for i, ((a, b, _), text) in enumerate(zip(ROLLING, texts, strict=True), 1)]
    assert said(tokens("".join(cues).replace(".", ","))) == "first second third no no the end"


def test_youtube_s_older_style():
    text = (
        "WEBVTT\nStyle:\n::cue(c.colorE5E5E5) { color: grey;\n }\n##\n\n00:01.000 --> 00:02.000\nwell\n\n\n"
        "00:02.000 --> 00:03.000\nwell\n<c.colorE5E5E5>so</c>\n"
        "00:03.000 --> 00:04.000\nwe<c.colorE5E5E5><00:00:03.500><c> left</c></c>\n\n"
        "00:04.000 --> 00:05.000\nwe<c.colorE5E5E5> left\n </c>\n"
    )
    assert timed(tokens(text)) == [("well", 1, 2), ("so", 2, 3), ("we", 3, 3.5), ("left", 3.5, 4)]


def test_speech_that_is_repeated_stays():
    assert said(tokens(srt("No.", "No.", "No.", "Go\naway", "Go\naway"))) == "No. No. No. Go away Go away"


def test_highlighted_words_come_once():
    assert timed(tokens(srt("<u>Good</u> day", "Good day", "Good <u>day</u>"))) == [("Good", 1, 2), ("day", 3, 4)]


def test_captions_that_stay_up_end_where_the_next_begins():
    text = "WEBVTT\n\n" + "".join(f"00:0{at}.000 --> 00:0{at + 4}.000\nword {at}\n\n" for at in (0, 2, 4))
    assert [(token.start, token.end) for token in tokens(text)] == [(0, 2), (2, 4), (4, 8)]
