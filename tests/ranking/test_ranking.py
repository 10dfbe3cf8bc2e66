import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen.indexer.errors import InputError
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.engine import Engine
from saidwhen.search.options import Filter, Ranking, SearchOptions
from saidwhen.search.query import Query
from saidwhen.search.ranking import budget, load_ranker, ranker, waves
from saidwhen.search.ranking.text_matches import find_text_matches
from tests.transcripts import engine_of, garbled, hits_of, network_of, speech, timed

TERMS = ["rocket", "the", "silver pocket", "mountin", "quick brown fox"]


@pytest.fixture(scope="module")
def networks():
    texts = {f"talk{number}": speech(300, number) for number in range(6)}
    return [(name, network_of(timed(text), timed(garbled(text, 0.2), "b"))) for name, text in texts.items()]


@pytest.fixture(scope="module")
def engine(networks):
    return Engine([Scope.whole(to_block(networks[:4])), Scope.whole(to_block(networks[4:]))])


def model_hits(engine, term, weaker=False):
    return hits_of(engine, term, Ranking.MODEL, weaker)


@pytest.mark.parametrize("term", TERMS)
def test_hits_do_not_depend_on_blocks_or_filters(engine, networks, term):
    hits = model_hits(engine, term, weaker=True)
    assert hits == model_hits(Engine([Scope.whole(to_block(networks[::-1]))]), term, weaker=True)
    assert [hit for hit in hits if hit.recording == "talk2"] == hits_of(
        engine, term, Ranking.MODEL, True, frozenset({"talk2"})
    )


@pytest.mark.parametrize("term", TERMS)
def test_the_budget_does_not_depend_on_blocks_or_their_order(engine, networks, term, monkeypatch):
    monkeypatch.setattr(budget, "SAMPLE_BINS", 3000)
    monkeypatch.setattr(budget, "LEAST_PART_BINS", 1000)
    ((_, phonemes), *_), others = (
        Query.from_text(term, ["en"]).pronunciations(),
        [Scope.whole(to_block(networks[::-1]))],
    )
    one, other = (budget.Budget(scopes).expected_ends(phonemes, 1) for scopes in (engine.scopes, others))
    assert one == other


@pytest.mark.parametrize("term", TERMS)
def test_weaker_candidates_add_to_the_accepted_and_cover_the_distances(engine, term):
    hits = model_hits(engine, term, weaker=True)
    assert [hit for hit in hits if hit.accepted] == model_hits(engine, term)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for near in hits_of(engine, term, Ranking.DISTANCE, weaker=True):
        assert any(it.recording == near.recording and it.start <= near.end and it.end >= near.start for it in hits)


@pytest.mark.parametrize("ranking", Ranking)
def test_blocks_may_be_searched_elsewhere_by_a_function_that_holds_none_of_them(engine, ranking):
    def elsewhere(function, scopes):
        sent.append(pickle.dumps(function))
        return map(pickle.loads(sent[-1]), scopes)

    sent, query, options = [], Query.from_text("rocket", ["en"]), SearchOptions(ranking, all=True)
    assert engine.search(query, options, Filter(), elsewhere).hits == engine.search(query, options).hits != []
    assert sent and not any(b"talk0" in message for message in sent)


def test_a_filter_of_several_recordings_means_any_of_them(engine):
    chosen = frozenset({"talk1", "talk5", "unknown"})
    hits = hits_of(engine, "rocket", Ranking.MODEL, recordings=chosen)
    assert {hit.recording for hit in hits} == {"talk1", "talk5"}
    assert hits == [hit for hit in model_hits(engine, "rocket") if hit.recording in chosen]
    assert hits_of(engine, "rocket", Ranking.MODEL, recordings=frozenset()) == []


def test_candidates_past_the_budget_are_still_listed_as_weaker(engine, monkeypatch):
    monkeypatch.setattr(budget, "ALLOWED_ENDS", 0)
    assert {hit.distance for hit in model_hits(engine, "locket", weaker=True) if hit.score < 0.0001} == {0.2}


@pytest.mark.parametrize("weaker", [False, True])
def test_a_common_query_stops_early_yet_paging_reaches_every_hit_once(engine, monkeypatch, weaker):
    monkeypatch.setattr(waves, "LEAST_WAVE_CANDIDATES", 5)
    monkeypatch.setattr(waves, "WAVE_CANDIDATES", 5)
    query = Query.from_text("rocket", ["en"])
    everything = engine.search(query, SearchOptions(all=weaker))
    pages = [
        engine.search(query, SearchOptions(all=weaker, offset=at, limit=2)) for at in range(0, everything.total, 2)
    ]
    assert not pages[0].total_exact
    assert (pages[-1].total, pages[-1].total_exact) == (len(everything.hits), True)
    assert sorted((hit for page in pages for hit in page.hits), key=repr) == sorted(everything.hits, key=repr)


def test_a_common_word_stops_early_however_low_the_model_scores_it(engine, monkeypatch):
    for name, value in {"LEAST_WAVE_CANDIDATES": 5, "WAVE_CANDIDATES": 5, "SURE": 2}.items():
        monkeypatch.setattr(waves, name, value)
    assert not engine.search(Query.from_text("the", ["en"]), SearchOptions(limit=2)).total_exact


@pytest.mark.parametrize("limit", [None, 3])
@pytest.mark.parametrize("term", ["rocket", "the", "silver pocket"])
def test_a_common_query_does_not_depend_on_the_order_of_indexing(engine, networks, monkeypatch, term, limit):
    monkeypatch.setattr(waves, "LEAST_WAVE_CANDIDATES", 5)
    monkeypatch.setattr(waves, "WAVE_CANDIDATES", 5)
    shuffled = Engine([Scope.whole(to_block([networks[at] for at in part])) for part in [(5, 0, 3), (2, 4, 1)]])
    one, other = (it.search(Query.from_text(term, ["en"]), SearchOptions(limit=limit)) for it in (engine, shuffled))
    assert one.hits and (one.hits, one.total) == (other.hits, other.total)


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(["an", "a", "n", "ban", "bans", "ban's", "banana", "nab", "s"]), min_size=1, max_size=30),
    st.lists(st.sampled_from(["an", "a", "ban", "s", "nab"]), min_size=1, max_size=3).map("".join),
)
def test_text_matches_are_those_that_trying_every_run_of_words_finds(words, key):
    network = network_of(timed(" ".join(words)))
    block, table = to_block([("talk", network)]), network.words
    said = [(table.spellings[entry], table.texts[entry].endswith("'s")) for entry in table.entries]
    expected = [
        (table.first_bins[first], table.last_bins[last])
        for first in range(len(said))
        for last in range(first, len(said))
        if "".join(spelling for spelling, _ in said[first : last + 1]) in (key, key + "s" * said[last][1])
    ]
    letters = np.array(list(key.encode()), np.uint8)
    found = find_text_matches(block.words, block.times, letters, False, np.ones(1, np.bool_))
    assert sorted(zip(*found[:2], strict=True)) == expected


def test_an_explanation_shows_what_each_heard_and_each_step():
    engine = engine_of(timed("the cats fell", "a"), timed("the cats fell", "b"), timed("the bat fell", "c"))
    shown = engine.explain(Query.from_text("/B IH T/", ["en"]), "talk", "1", 0.5, 1)
    assert sorted((it.recognizer, it.text[slice(*it.match)]) for it in shown.heard) == [
        ("a", "cats"),
        ("b", "cats"),
        ("c", "bat"),
    ]
    inside = [it for it in shown.bins if it.step != "outside"]
    assert [(it.query, it.step, [arc.symbol for arc in it.arcs if arc.taken]) for it in inside] == [
        ("B", "match", ["B"]),
        ("IH", "substitute", ["AE"]),
        ("T", "match", ["T"]),
    ]
    assert [(arc.symbol, sorted(arc.recognizers)) for arc in inside[0].arcs] == [("K", ["a", "b"]), ("B", ["c"])]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: "", "damaged"),
        (lambda model: [], "damaged"),
        (lambda model: model | {"version": 0}, "another version"),
        (lambda model: model | {"ranker": {}}, "no 'features'"),
        (lambda model: model | {"ranker": model["ranker"] | {"features": ["cost"]}}, "not its networks' inputs"),
        (lambda model: model | {"ranker": model["ranker"] | {"first": model["ranker"]["second"]}}, "damaged"),
    ],
)
def test_a_bad_model_file_is_named_with_its_cause(tmp_path, change, cause):
    (tmp_path / "model.json").write_text(json.dumps(change(json.loads(ranker.SHIPPED.read_text()))))
    with pytest.raises(InputError, match=f"model.json.*{cause}"):
        load_ranker(tmp_path / "model.json")
