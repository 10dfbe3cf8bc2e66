"""The units of JSON's times, TTML's ways to give them, and which tiers are speech."""

import pytest

from saidwhen.indexer.errors import InputError
from tests.formats.reading import parse, said, timed, tokens
from tests.formats.samples import textgrid

TEXT = "we met today"


@pytest.mark.parametrize(
    "document",
    [
        [{"text": TEXT, "start": 12000, "end": 14000}],
        [{"text": TEXT, "start": "12000", "end": "14000"}],
        [{"text": TEXT, "offset": 12000, "duration": 2000}],
        [{"text": TEXT, "timestamp": [12, 14]}],
        {"chunks": [{"text": TEXT, "timestamp": [12000, 14000]}]},
        {"segments": [{"text": TEXT, "start_time": 12, "end_time": 14}]},
        {"segments": [{"text": TEXT, "start": "00:00:12.000", "end": "00:00:14.000"}]},
        {"segments": [{"body": TEXT, "startTime": 12000, "endTime": 14000}]},
        {"transcription": [{"text": TEXT, "start": 12, "end": 14}]},
        {"text": TEXT, "audio_duration": 80, "segments": [{"text": TEXT, "start": 12, "end": 14}]},
        {"status": "ok", "words": [{"text": TEXT, "start": 12, "end": 14}]},
    ],
)
def test_json_s_times_are_kept_in_their_own_unit(document):
    assert timed(tokens(document)) == [(TEXT, 12, 14)]


def test_times_that_are_not_understood_are_not_dropped():
    with pytest.raises(InputError, match=r"segments\[0\].t0: these look like times"):
        parse({"segments": [{"text": TEXT, "t0": 1200, "t1": 1400}]})


def test_a_ctm_in_milliseconds_is_refused():
    with pytest.raises(InputError, match="milliseconds"):
        parse("".join(f"talk A {400 * at} 400 word\n" for at in range(9)), "a.ctm")


@pytest.mark.parametrize(
    ("rates", "times"),
    [
        ("", 'begin="00:00:12.000" end="00:00:14.000"'),
        ("", 'begin="12000ms" dur="2s"'),
        ('tickRate="10000000"', 'begin="120000000t" end="140000000t"'),
        ('frameRate="25"', 'begin="00:00:11:25" dur="50f"'),
    ],
)
def test_ttml_s_times(rates, times):
    assert timed(tokens(f"<tt {rates}><body><p {times}>we met<br/>today</p></body></tt>")) == [(TEXT, 12, 14)]


@pytest.mark.parametrize(
    "xml",
    [
        '<tt><body><p begin="10s" end="20s"><span begin="0s">we</span> <span begin="8s">go</span></p></body></tt>',
        '<tt><body><p begin="10s" end="19s"><span begin="10s">we</span> <span begin="18s">go</span></p></body></tt>',
        '<timedtext><body><p t="10000" d="9000"><s>we</s><s t="8000"> go</s></p></body></timedtext>',
    ],
)
def test_words_times_in_xml_captions(xml):
    assert [(it.text, it.start) for it in tokens(xml)] == [("we", 10), ("go", 18)]


@pytest.mark.parametrize("name", ["Alphonse", "Kan", "KAN", "phone caller", "Kanako", "Sylla"])
def test_a_tier_s_name_alone_does_not_make_it_phones(name):
    read = tokens(textgrid({"Ann": [("where are you", 1, 2)], name: [("I am on my way now", 3, 5)]}))
    assert [(it.speaker, it.text) for it in read] == [("Ann", "where are you"), (name, "I am on my way now")]


def test_webmaus_s_tiers():
    tiers = {"ORT-MAU": [("guten", 1, 2)], "KAN-MAU": [("gu:t@n", 1, 2)], "MAU": [("g", 1, 1.5), ("u:", 1.5, 2)]}
    assert said(tokens(textgrid(tiers))) == "guten"
