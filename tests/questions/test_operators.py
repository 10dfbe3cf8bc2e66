import csv
import io
import random
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import saidwhen
from saidwhen.search.ranking import waves
from tests.questions.calls import add_calls, dialogue, heard
from tests.transcripts import WORDS, garbled, timed

TERMS = ["harbor", "window", "garden", "gardens", '"garden"', "the", "the window", "ga*", "thunder", "wagon", "zzyzx"]


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "index.db")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Short recordings with different words, on one or two channels, in several blocks."""
    with saidwhen.open(tmp_path_factory.mktemp("mixed") / "index.db", create=True) as archive:
        for number in range(14):
            chance, outputs = random.Random(number), []
            words = [*chance.sample(WORDS[:4], 2), "gardens", "the", *chance.sample(WORDS, 25)]
            for channel in "12"[: 1 + number % 3 // 2]:
                text = " ".join(chance.choices(words, k=chance.randint(30, 150)))
                own = {"recording": f"r{number:02}", "channel": channel}
                outputs += [timed(text, "a", **own), timed(garbled(text, 0.1, number), "b", **own)]
            archive.index(*outputs)
        yield archive


def places(hits):
    return {(hit.recording, hit.channel, hit.start, hit.end) for hit in hits}


def by_sets(query, hits_of):
    if isinstance(query, str):
        return hits_of(query)
    left, operator, right = by_sets(query[0], hits_of), query[1], by_sets(query[2], hits_of)
    has_left, has_right = ({place[0] for place in side} for side in (left, right))
    if operator == "OR":
        return left | right
    if operator == "AND":
        return {place for place in left | right if place[0] in has_left & has_right}
    if operator == "NOT":
        return {place for place in left if place[0] not in has_right}
    seconds = float(operator.partition("/")[2] or 30)
    return {a for a in left for b in right if a[0] == b[0] and round(max(a[2] - b[3], b[2] - a[3]), 2) <= seconds}


def typed(query):
    return query if isinstance(query, str) else f"({typed(query[0])} {query[1]} {typed(query[2])})"


operators = st.sampled_from(["OR", "AND", "NOT", "NEAR", "NEAR/0", "NEAR/2", "NEAR/7.5"])
queries = st.recursive(st.sampled_from(TERMS), lambda it: st.tuples(it, operators, it), max_leaves=5)
choices = st.sampled_from([(), (("min_score", 0.01),), (("ranking", "distance"),), (("where", "words>80"),)])


@pytest.mark.parametrize("wave", [None, 40])
def test_random_queries_give_what_set_logic_does_over_their_terms(mixed, monkeypatch, wave):
    for name in ("MOST_CANDIDATES", "WAVE_CANDIDATES") if wave else ():
        monkeypatch.setattr(waves, name, wave)
    alone = cache(lambda term, chosen: places(mixed.search(term, **dict(chosen)).hits))
    assert sum(bool(alone(term, ())) for term in TERMS) == len(TERMS) - 1

    @settings(max_examples=120)
    @given(queries, choices)
    def check(query, chosen):
        result = mixed.search(typed(query), **dict(chosen))
        assert places(result.hits) == by_sets(query, lambda term: alone(term, chosen))
        assert (result.total, result.total_exact) == (len(places(result.hits)), True)
        if not isinstance(query, str):
            assert mixed.search(typed(query), offset=2, limit=3, **dict(chosen)).hits == result.hits[2:5]

    check()


@pytest.mark.parametrize("sample_bins", [1, 1500, 10**9])
@pytest.mark.parametrize("term", ["garden", "harbour window", "thundr", "the"])
def test_a_filter_changes_no_score_wherever_the_sample_ends(mixed, monkeypatch, term, sample_bins):
    monkeypatch.setattr(waves, "LARGE_BINS", sample_bins)
    whole = mixed.search(term, all=True).hits
    assert whole
    for chosen in [["r00"], ["r13"], ["r02", "r07", "r11"]]:
        assert mixed.search(term, all=True, recording=chosen).hits == [it for it in whole if it.recording in chosen]


def test_a_filter_leaves_the_other_recordings_unsearched(mixed, monkeypatch):
    from saidwhen.search.ranking import wordings

    searched, find = set(), wordings.find_candidates

    def noting(plans, scope):
        searched.update(it.recording for it, wanted in zip(scope.block.members, scope.wanted, strict=True) if wanted)
        return find(plans, scope)

    monkeypatch.setattr(wordings, "find_candidates", noting)
    monkeypatch.setattr(waves, "LARGE_BINS", 1)
    assert mixed.search("the", recording="r09").hits
    assert searched == {"r00", "r09"}


def test_near_shows_the_nearest_hit_on_any_channel(archive):
    caller = timed("layoff _ _ _ _ _ _ _ _ the tariff is high", recording="call")
    archive.index(caller, replace(timed("the layoffs begin", start=7, recording="call"), channel="2"))
    [hit] = archive.search("tariff NEAR layoff").hits
    assert (hit.matched, hit.near.matched, hit.near.heard, hit.near.channel) == ("tariff", "layoff", "layoffs", "2")
    assert [archive.search(f"tariff NEAR/{seconds} layoff").total for seconds in (1.9, 2)] == [0, 1]


def test_quotes_prefixes_and_phrases(archive):
    archive.index(
        timed("Tariffs or a tariff on Atari tar is gross margins and gross new margin Q3 café 1.5 15", recording="x")
    )
    for query, expected in {
        '"tariff"': ["tariff"],
        "TARI*": ["Tariffs", "tariff"],
        "gross marg*": ["gross margins"],
        "tari* on": ["tariff on"],
        "q3* OR cafe*": ["Q3", "café"],
        "1.*": ["1.5"],
        "zz*": [],
    }.items():
        assert [text for _, text in heard(archive.search(query))] == expected, query
    assert archive.search("tari*", explain=True).hits[0].explanation.heard
    assert archive.search("tarriff OR gross").corrected == "tariff OR gross"


def test_a_prefix_finds_what_another_recognizer_wrote_and_ignores_marks(archive):
    archive.index(*(timed(f"we paid the {it} in full", it, recording="x") for it in ("tariff", "sheriff")))
    archive.index(timed("мы купили ёлку вчера", recording="ru"), language="ru")
    assert [archive.search(query).total for query in ("tari*", "sheri*", "елк*")] == [1, 1, 1]


def test_weaker_candidates_never_decide_a_condition(archive):
    archive.index(dialogue("x", "1: the harbor took a sheriff"))
    assert [hit.accepted for hit in archive.search("tariff", all=True).hits] == [False]
    assert [archive.search(f"harbor {it} tariff", all=True).total > 0 for it in ("NOT", "AND")] == [True, False]


def test_lists_hold_plain_terms_and_typed_queries_have_operators(archive, client, saidwhen, tmp_path):
    add_calls(archive).index(timed("SAFE OR NOT", recording="caps"))
    (terms := tmp_path / "terms.txt").write_text("SAFE OR NOT\n")
    assert "[SAFE OR NOT]" in saidwhen("search", "--terms", terms).out
    assert client.post("/search", json={"terms": ["SAFE OR NOT"]}).json()["results"][0]["total"] == 1
    assert next(archive.search_many(["SAFE OR NOT"])).total == 1
    reply = client.get("/search", params={"q": "layoff AND tariff OR kitchen"}).json()
    assert (reply["understood"], reply["total"]) == ("(layoff AND tariff) OR kitchen", 4)
    assert client.get("/search", params={"q": "SAFE OR NOT"}).status_code == 422
    rows = list(csv.DictReader(io.StringIO(saidwhen("search", "layoff NEAR tariff", "--format", "csv").out)))
    assert [(it["matched"], it["near"], it["speaker"]) for it in rows] == [("layoff", "tariffs", "2")]
    assert "near 0:00:05.5, 2:" in saidwhen("search", "layoff NEAR tariff").out
    assert "'tariff OR layoff'" in saidwhen("search", "tariff", "OR", "layoff").err
    assert "'/QQ/'" in saidwhen("search", "tariff OR /QQ/").err
