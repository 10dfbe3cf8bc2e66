import re
from xml.etree import ElementTree

import pytest
from pytest import approx

from saidwhen.indexer.errors import InputError
from saidwhen.search.evaluation import Detection, evaluate, read_nist
from saidwhen.search.evaluation.nist import KeywordList, is_kwlist, read_kwlist, read_kwslist, to_kwslist
from saidwhen.search.evaluation.nist.ecf import read_ecf
from tests.evaluation.files import ecf, kwlist, rttm, write


def truth_of(folder, terms, words, excerpts=(("a.sph", 1, 0, 1000),)):
    return read_nist(ecf(folder, *excerpts), kwlist(folder, *terms), rttm(folder, *words))


def test_f4de_own_example(shared):
    folder = shared / "formats" / "nist-kws"
    truth = read_nist(folder / "test5.short.ecf.xml", folder / "test5.kwlist.xml", folder / "test5.rttm")
    output = read_kwslist(folder / "test5.kwslist.xml", read_kwlist(folder / "test5.kwlist.xml"))
    figures = evaluate(truth, output.detections).overall
    assert (round(figures.atwv, 4), round(figures.mtwv, 4), figures.mtwv_threshold) == (0.6333, 0.6333, 0.345)
    assert (truth.seconds, figures.terms, figures.occurrences) == (50, 3, 25)


@pytest.mark.parametrize(
    ("words", "spans"),
    [
        (["a 1 1.0 0.1 New lex x", "a 1 1.6 0.4 YORK lex x"], [(1, 2)]),
        (["a 1 1.6 0.4 york lex x", "a 1 1.0 0.1 new lex x"], [(1, 2)]),
        (["a 1 1.0 0.1 new lex x", "a 1 1.61 0.4 york lex x"], []),
        (["a 1 1 1 new lex x", "a 1 2 1 york lex y"], []),
        (["a 1 1 1 new lex x", "a 1 1.5 1 yes lex y", "a 1 2 1 york lex x"], [(1, 3)]),
        (["a 1 1 1 new lex x", "a 1 2 1 uh fp x", "a 1 3 1 york lex x"], []),
        (["a 1 1 0.4 new lex x", "a 1 1.4 0.3 um fp x", "a 1 1.7 0.4 york lex x"], []),
        (["a 1 1 1 new frag x", "a 1 2 1 york lex x"], []),
        (["a 1 1 1 new lex x", "a 2 2 1 york lex x"], []),
        (["a 1 998 1 new lex x", "a 1 999 1 york lex x"], [(998, 1000)]),
        (["a 1 999 1 new lex x", "a 1 1000 1 york lex x"], []),
    ],
)
def test_what_counts_as_an_occurrence(tmp_path, words, spans):
    found = truth_of(tmp_path, ["New York"], words).occurrences.get("New York", [])
    assert [(o.start, o.end) for o in found] == spans


def test_a_term_that_begins_another_is_counted_once(tmp_path):
    truth = truth_of(tmp_path, ["new", "new york"], ["a 1 1 1 new lex x"])
    assert {term: len(found) for term, found in truth.occurrences.items()} == {"new": 1}


def test_letter_case_counts_where_the_kwlist_says_so(tmp_path):
    terms = write(tmp_path / "k.xml", kwlist(tmp_path, "US", "us").read_text().replace("lowercase", ""))
    truth = read_nist(ecf(tmp_path, ("a", 1, 0, 9)), terms, rttm(tmp_path, "a 1 1 1 US lex x"))
    assert truth.spoken_terms == ["US"]


def test_hits_need_the_right_channel_and_an_excerpt(tmp_path):
    truth = truth_of(tmp_path, ["hi"], ["a 2 1 1 hi lex x"], [("a", 1, 0, 50), ("a", 2, 0, 50), ("a", 2, 0.5, 1)])
    places = [(1, 2, 0.9, True, "1"), (1, 2, 0.8, True, "B"), (49, 51, 0.7, True, "2"), (1, 2, 0.7, True, "3")]
    report = evaluate(truth, [Detection("hi", "a", *place) for place in places])
    (result,) = report.by_term
    assert (result.found, result.false_alarms, result.average_precision, report.outside_hits) == (1, 1, 0.5, {"a": 2})


def test_ecf_names_and_seconds(tmp_path):
    rows = [("audio/a.sph", 1, 0, 100), ("a.WAV", 2, 10, 20), ("a", 1, 90, 20), ("news.04", 1, 5, 7)]
    excerpts, seconds = read_ecf(ecf(tmp_path, *rows))
    assert ({excerpt.recording for excerpt in excerpts}, seconds) == ({"a", "news.04"}, 117)
    assert read_ecf(ecf(tmp_path, ("a", 1, 0, 100), source="splitcts"))[1] == 50


def test_a_term_list_of_2006_is_read_as_xml(tmp_path):
    text = '<termlist language="english">\n<term termid="T1"><termtext>New\n York</termtext></term>\n</termlist>'
    assert is_kwlist(text)
    assert read_kwlist(write(tmp_path / "std.tlist.xml", text)).texts == {"T1": "New York"}


def test_kwslist_round_trip(tmp_path):
    keywords = read_kwlist(kwlist(tmp_path, "AT&T", "音楽", "unheard"))
    hits = [Detection("AT&T", 'a "b" <c>', 1.25, 2.5, 1 / 3, True, "2"), Detection("音楽", "講義", 0, 1, 1e-9, False)]
    assert read_kwslist(write(tmp_path / "s.xml", to_kwslist(keywords, hits)), keywords).detections == hits


def test_kwslist_follows_the_schema():
    hit = Detection("b", "call\x01", 1e-7, 1e17, 2.5e-8, True, "B")
    root = ElementTree.fromstring(to_kwslist(KeywordList.from_terms(["a", "b", "a"]), [hit]))
    assert set(root.attrib) == {"kwlist_filename", "language", "system_id"}
    assert [(group.attrib, len(group)) for group in root] == [
        ({"kwid": "KW-0001", "search_time": "0", "oov_count": "NA"}, 0),
        ({"kwid": "KW-0002", "search_time": "0", "oov_count": "NA"}, 1),
    ]
    written = root[1][0].attrib
    assert (written["channel"], written["decision"]) == ("2", "YES")
    assert all(re.fullmatch(r"\d+\.\d+", written[name]) for name in ("tbeg", "dur", "score"))


def test_a_channel_without_a_number_is_refused():
    with pytest.raises(InputError, match="has the channel 'agent'"):
        to_kwslist(KeywordList.from_terms(["a"]), [Detection("a", "r", 0, 1, 1, True, "agent")])


def test_ids_that_share_a_text_are_one_term(tmp_path):
    keywords = KeywordList({"1": "hi", "2": "hi"})
    hits = [Detection("hi", "a", 0, 1, 0.5, True)]
    text = to_kwslist(keywords, hits)
    assert text.count("<kw ") == 2
    assert read_kwslist(write(tmp_path / "s.xml", text), keywords).detections == hits


def test_oov_counts_give_classes(tmp_path):
    keywords = KeywordList.from_terms("abc")
    text = to_kwslist(keywords, []).replace('"NA"', '"0"', 1).replace('"NA"', '"2"', 1)
    assert read_kwslist(write(tmp_path / "s.xml", text), keywords).classes == {"a": "iv", "b": "oov", "c": ""}


def test_a_kwslist_longer_than_one_chunk(tmp_path):
    keywords = KeywordList.from_terms(["a"])
    hits = [Detection("a", "r", start, start + 1, 0.5, True) for start in range(3000)]
    read = read_kwslist(write(tmp_path / "s.xml", to_kwslist(keywords, hits)), keywords).detections
    assert [hit.end for hit in read] == approx([hit.end for hit in hits])


@pytest.mark.parametrize(
    ("text", "expected"),
    [('<?xml version="1.0"?>\n<!-- x -->\n<kwlist\n>', True), ("kwlist\n<kwlist>", False), ("<kwslist>", False)],
)
def test_is_kwlist(text, expected):
    assert is_kwlist(text) is expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<kwlist>\n<kw kwid='1'><kwtext>AT&T</kwtext></kw></kwlist>", "line 2: can't be read as <kwlist> XML"),
        ("<kwlist>\n<kw kwid='1'>", "line 2: can't be read"),
        ("<ecf/>", "line 1: <ecf> opens the file, where <kwlist> was expected"),
        ("<kwlist/>", "has no <kw>"),
        ("<kwlist>\n<kw><kwtext>a</kwtext></kw></kwlist>", "line 2: <kw> has no kwid"),
        ("<kwlist>\n<kw kwid='1'><kwtext> </kwtext></kw></kwlist>", "line 2: <kw> has no text"),
        ("<kwlist>" + "\n<kw kwid='1'><kwtext>a</kwtext></kw>" * 2 + "</kwlist>", "line 3: <kw> repeats the kwid"),
        ("<!DOCTYPE kwlist [<!ENTITY a 'b'>]><kwlist/>", "entity declarations are not allowed"),
        ("<kwlist>" + "<a>" * 70, "nested more than 64 deep"),
    ],
)
def test_bad_kwlists(tmp_path, text, message):
    with pytest.raises(InputError, match=f"bad.xml.*{message}"):
        read_kwlist(write(tmp_path / "bad.xml", text))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("KW-0001", "other", "line 3: <detected_kwlist> has a kwid that is not in the keyword list: 'other'"),
        ('"0.5"', '"nan"', "line 4: <kw> has a score that is not a number"),
        ('dur="', 'dur="-', "line 4: <kw> has a negative dur"),
        ("YES", "maybe", "line 4: <kw> has a decision other than YES or NO"),
    ],
)
def test_bad_kwslists(tmp_path, old, new, message):
    keywords = KeywordList.from_terms(["a"])
    text = to_kwslist(keywords, [Detection("a", "r", 0, 1, 0.5, True)]).replace(old, new)
    with pytest.raises(InputError, match=message):
        read_kwslist(write(tmp_path / "bad.xml", text), keywords)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a 1 1 1 hi"], "line 2: a LEXEME has 9 or 10 fields"),
        (["a 1 <NA> 1 hi lex x"], "line 2: the start and duration must be numbers"),
        ([], "no LEXEME line"),
        (["b 1 1 1 hi lex x"], "no recording in common: one has 'a', the other 'b'"),
    ],
)
def test_bad_rttms(tmp_path, words, message):
    with pytest.raises(InputError, match=message):
        truth_of(tmp_path, ["hi"], words)
