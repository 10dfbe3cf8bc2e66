import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.network import ABSENT
from saidwhen.indexer.model.transcript import Kind
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.engine import Engine
from saidwhen.search.options import Filter, Ranking, SearchOptions
from saidwhen.search.query import Query
from saidwhen.search.ranking import budget, load_ranker, planning, ranker, waves
from saidwhen.search.ranking.retrieval import find_candidates
from saidwhen.search.ranking.text_matches import spelled_by_pivot
from saidwhen.search.ranking.weighted import Pricing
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
    monkeypatch.setattr(waves, "LEAST_PROMISE", 5)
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
    for name, value in {"LEAST_PROMISE": 5, "WAVE_CANDIDATES": 5, "SURE": 2}.items():
        monkeypatch.setattr(waves, name, value)
    assert not engine.search(Query.from_text("the", ["en"]), SearchOptions(limit=2)).total_exact


@pytest.mark.parametrize("limit", [None, 3])
@pytest.mark.parametrize("term", ["rocket", "the", "silver pocket"])
def test_a_common_query_does_not_depend_on_the_order_of_indexing(engine, networks, monkeypatch, term, limit):
    monkeypatch.setattr(waves, "LEAST_PROMISE", 5)
    monkeypatch.setattr(waves, "WAVE_CANDIDATES", 5)
    shuffled = Engine([Scope.whole(to_block([networks[at] for at in part])) for part in [(5, 0, 3), (2, 4, 1)]])
    one, other = (it.search(Query.from_text(term, ["en"]), SearchOptions(limit=limit)) for it in (engine, shuffled))
    assert one.hits and (one.hits, one.total) == (other.hits, other.total)


def test_a_term_with_few_hits_is_ranked_whole_however_large_the_archive(engine, monkeypatch):
    monkeypatch.setattr(waves, "LARGE_BINS", 1)
    page = engine.search(Query.from_text("rocket", ["en"]), SearchOptions(limit=2))
    assert page.total_exact
    assert page.hits == model_hits(engine, "rocket")[:2]


def test_an_estimated_total_follows_the_postings_where_a_term_is_unevenly_spread(monkeypatch):
    monkeypatch.setattr(waves, "LARGE_BINS", 1)
    texts = [" ".join(f"{speech(8, 100 * at + it)} {'tariff' * (at < 3)}" for it in range(60)) for at in range(12)]
    engine = Engine([Scope.whole(to_block([(f"talk{at:02}", network_of(timed(it))) for at, it in enumerate(texts)]))])
    page = engine.search(Query.from_text("tariff", ["en"]), SearchOptions(limit=2))
    assert not page.total_exact
    assert page.total == pytest.approx(180, rel=0.1)


@pytest.mark.parametrize(
    ("term", "heard"),
    [
        ("principle", "principal"),
        ("layoff", "layoffs"),
        ("$25 million", "twenty five million dollars"),
        ("Tuktoyaktuk", "tuck toy yak tuck"),
        ("3M", "three em"),
        (
            "we expect margins to widen again during the spring quarter",
            "we expect margins will widen during the spring quarter",
        ),
    ],
)
def test_a_large_archives_narrower_search_still_finds(term, heard, monkeypatch):
    monkeypatch.setattr(planning, "LARGE_BINS", 0)
    engine = engine_of(timed(f"{speech(200, 1)} {heard} {speech(200, 2)}"), selection="auto")
    assert model_hits(engine, term, weaker=True)[0].heard == heard


@pytest.mark.parametrize("stage", ["first", "second", "third"])
def test_a_score_does_not_depend_on_its_place_among_the_candidates(stage):
    networks = getattr(load_ranker(), stage)
    inputs = np.random.default_rng(0).uniform(networks.lows, networks.highs, (100, len(networks.lows)))
    assert networks.log_odds(inputs).tolist() == [networks.log_odds(row[None])[0] for row in inputs]


@pytest.mark.parametrize("term", ["harbor window", "harbors window"])
def test_words_on_either_side_of_a_dropped_passage_are_no_phrase_with_or_without_a_filter(term):
    said = speech(28).replace("harbor", "lemon").replace("window", "lemon").split()
    heard = [*said[:2], "harbor", *"_" * 22, "window", *said[26:]]
    gap = network_of(timed(" ".join(said)), timed(" ".join(heard), "b"))
    # The words are so common elsewhere that, for one short recording, their postings are not worth reading.
    other = network_of(timed("harbor lemon garden thunder pencil window market silver " * 3000))
    engine = Engine([Scope.whole(to_block([("other", other), ("gap", gap)]))])
    assert model_hits(engine, term) == hits_of(engine, term, Ranking.MODEL, recordings={"gap"}) == []


def test_a_large_archive_finds_a_number_that_was_heard_in_subwords(monkeypatch):
    monkeypatch.setattr(planning, "LARGE_BINS", 0)
    engine = engine_of(timed("AH B AW T T W EH N T IY F AY V HH AW Z IH Z", kind=Kind.PHONEME))
    assert [(hit.start, hit.end) for hit in model_hits(engine, "25")] == [(2, 6.5)]


def test_a_phoneme_that_a_block_lacks_is_not_free_where_a_recognizer_is_absent():
    confusions, _ = load_ranker().costs.of("en")
    blocks = (to_block([("talk", network_of(timed(it)))]) for it in ("measure", "lemon"))
    having, lacking = (Pricing.from_readings([("EH", "ZH")], block, confusions).costs[ABSENT] for block in blocks)
    assert lacking.tolist() == having.tolist()


def test_places_with_the_same_words_differ_in_what_is_their_own():
    sure, unsure = (timed(f"the {it} rocket fell") for it in ("big", "odd"))
    tokens = [it._replace(confidence=0.9) for it in sure.tokens]
    tokens += [it._replace(start=it.start + 9, end=it.end + 9, confidence=0.2) for it in unsure.tokens]
    [scope] = engine_of(replace(sure, tokens=tuple(tokens))).scopes
    plans, _ = planning.make_plans(
        Query.from_text("rocket", ["en"]), True, {"en": budget.Budget([scope])}, load_ranker().costs
    )
    found = find_candidates(plans, scope)
    assert found.feature("least_confidence") == pytest.approx([0.9, 0.2])
    assert len(set(found.feature("word_before"))) == 2
    assert found.feature("cost").tolist() == [0, 0]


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
    assert sorted(zip(*spelled_by_pivot(Scope.whole(block), key), strict=True)) == expected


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
