from dataclasses import replace

import pytest

from saidwhen.indexer.model.recipe import Selection
from saidwhen.indexer.model.transcript import Alternative, Kind, Token, Transcript
from saidwhen.search.options import Ranking
from tests.transcripts import engine_of, garbled, hits_of, speech, timed, untimed


def accepted(engine, term):
    return [hit.context[slice(*hit.match)] for hit in hits_of(engine, term, Ranking.MODEL)]


def sentence(text):
    return engine_of(timed(text), selection=Selection.AUTO)


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("the", "the"),
        ("a", "A"),
        ("thank you", "Thank You"),
        ("Nestlé", "nestle"),
        ("nestle", "NESTLÉ"),
        ("O’Brien", "o'brien"),
        ("rocket", '"rocket"'),
        ("year-over-year", "year over year"),
        ("health care", "healthcare"),
        ("JPMorgan", "J P Morgan"),
        ("J P Morgan", "JPMorgan"),
        ("25", "twenty-five"),
        ("twenty twenty", "2020"),
        ("two thousand twenty", "2020"),
        ("2020", "two thousand twenty"),
        ("five million dollars", "$5 million"),
        ("A T and T", "AT&T"),
        ("Kowalczyk's", "Kowalczyk"),
        ("Anna Kowalczyk’s", "anna kowalczyk"),
    ],
)
def test_what_the_pivot_spells_is_accepted_in_a_database_of_one_sentence(written, asked):
    assert accepted(sentence(f"we heard {written} on Monday"), asked) == [written]


def test_a_common_word_is_found_every_time():
    text = speech(2000)
    engine = engine_of(
        timed(text), timed(garbled(text, 0.1), "b"), timed(garbled(text, 0.1, 1), "c"), selection=Selection.AUTO
    )
    starts = {hit.start for hit in hits_of(engine, "the", Ranking.MODEL)}
    assert starts >= {position / 2 for position, word in enumerate(text.split()) if word == "the"}


def test_the_pivots_phrase_is_found_across_words_that_only_another_recognizer_heard():
    pivot = Transcript((Token("silver", 0, 0.5), Token("rocket", 1.5, 2)), "a")
    chatty = Transcript(
        (Token("silver", 0, 0.5), Token("you know what I mean", 0.5, 1.5), Token("rocket", 1.5, 2)), "b"
    )
    assert len(accepted(engine_of(pivot, replace(pivot, recognizer="c"), chatty), "silver rocket")) == 1


def test_one_word_does_not_span_a_long_silence():
    assert accepted(engine_of(Transcript((Token("health", 0, 1), Token("care", 9, 10)), "a")), "healthcare") == []


def test_of_overlapping_repeats_the_one_without_a_pause_is_the_hit():
    engine = engine_of(Transcript((Token("no", 0, 0.5), Token("no", 1, 1.5), Token("no", 1.5, 2)), "a"))
    assert [hit.start for hit in hits_of(engine, "no no", Ranking.MODEL)] == [1]


@pytest.mark.parametrize("term", ["cat", "art", "Ian", "Asa", "pat", "ten"])
def test_short_words_do_not_match_what_sounds_near_them(term):
    assert accepted(sentence("the catalog started as a joke and the bat sat in the attendant's museum"), term) == []


def test_a_name_that_all_misspell_outranks_a_common_phrase_that_is_as_near():
    filler = speech(100)
    heard = ["cove all chick", "Koval check", "co wall chick"]
    outputs = [timed(f"{filler} thanks to {name} {'_ ' * (4 - len(name.split()))}{filler}", name) for name in heard]
    (best, *rest) = hits_of(engine_of(*outputs), "Kovalchik", Ranking.MODEL, weaker=True)
    assert best.accepted and best.start == pytest.approx(51, abs=0.5)
    assert not any(hit.accepted for hit in rest)


def test_a_pronunciation_is_accepted_where_it_is_whole_words():
    assert accepted(sentence("the cat read the catalog"), "/K AE T/") == ["cat"]
    assert accepted(sentence("ask John Shavon about it"), "john /SH AE V AH N/") == ["John Shavon"]


def test_subword_outputs_are_ranked():
    engine = engine_of(untimed("DH_AH S_IH_L V_ER R_AA K_AH_T F_EH_L", kind=Kind.SYLLABLE))
    assert accepted(engine, "silver rocket") == ["S_IH_L V_ER R_AA K_AH_T"]


def test_another_language_is_ranked():
    outputs = timed("ayer llegó a guadalajara en tren"), timed("ayer llegó a guada la jarra en tren", "b")
    (hit,) = hits_of(engine_of(*outputs, language="es"), "Guadalaxara", Ranking.MODEL)
    assert hit.start == 1.5


def test_a_long_passage_with_errors_is_accepted():
    text = speech(400)
    (hit,) = hits_of(engine_of(timed(garbled(text, 0.05))), " ".join(text.split()[100:200]), Ranking.MODEL)
    assert hit.start == pytest.approx(50, abs=1)


@pytest.mark.parametrize(("confidence", "is_accepted"), [(0.49, True), (None, True), (0.01, False)])
def test_a_rival_word_keeps_the_odds_that_it_came_with(confidence, is_accepted):
    lion = Token("lion", 0.5, 1, 0.51, alternatives=(Alternative("leopard", confidence),))
    engine = engine_of(Transcript((Token("the", 0, 0.5), lion, Token("slept", 1, 1.5)), "a"))
    hit, *_ = hits_of(engine, "leopard", Ranking.MODEL, weaker=True)
    assert hit.start == 0.5 and hit.score >= (confidence or 0.25) and hit.accepted == is_accepted


def test_a_hit_across_overlapping_cues_ends_after_it_starts():
    cues = Token("we should really talk about the budget", 1, 8), Token("meeting tomorrow morning", 3, 5)
    (hit,) = hits_of(engine_of(Transcript(cues, "a")), "budget meeting", Ranking.MODEL)
    assert 3 <= hit.start < hit.end <= 8
