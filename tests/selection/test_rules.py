import random
import re
from dataclasses import fields
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen.indexer.alignment.combine import align, to_network
from saidwhen.indexer.build import build
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import DROPPED, EPSILON, FIRST_SYMBOL
from saidwhen.indexer.model.packing import pack_network, pack_tokens, unpack_network, unpack_tokens
from saidwhen.indexer.model.recipe import UNITS, Recipe, Selection, Unit
from saidwhen.indexer.model.transcript import Alternative, Kind, Token, Transcript
from saidwhen.indexer.selection import arcs, units
from saidwhen.indexer.selection.pruning import prune
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.engine import Engine
from saidwhen.search.ranking.distance import ACCURACY_RATIO
from tests.scan.test_distance import FIGURE_2
from tests.selection.recordings import NAME, call, four_kinds, in_subwords, lecture, plain
from tests.transcripts import WORDS, engine_of, garbled, hits_of, network_of, speech, timed

EVERYWHERE = {"auto_unit_threshold": 1, "auto_arc_threshold": 1}


def arcs_of(network):
    return [{network.symbols[cell] for cell in row if cell >= EPSILON} for row in network.cells]


def engine_over(network):
    return Engine([Scope.whole(to_block([("talk", network)]))])


def mixed(text, phoneme_words):
    alignment = align([timed(text)], get_language("en"))
    scores = np.array([float(word in phoneme_words) for word in text.split()])
    return engine_over(to_network(*units.by_word(alignment, scores, 0.5)))


@pytest.mark.parametrize(
    ("likely", "unlikely", "vowels"),
    [(False, False, {"AE", "IH", "AA", "AH"}), (True, False, {"IH", "AA", "AH"}), (False, True, {"AE", "AH"})],
)
def test_the_papers_two_rules(likely, unlikely, vowels):
    network = network_of(*four_kinds("cat", "K_IH_T", "K_AA_T", "K_AH_T"))
    selected = prune(network, arcs.by_origin(network, np.array([likely]), np.array([unlikely])))
    assert arcs_of(selected) == [{"K"}, vowels, {"T"}]


def test_the_first_rule_spares_the_only_recognizer_that_writes_words():
    network = network_of(timed("cat"), timed("K_AH_T", "b", kind=Kind.FRAGMENT))
    assert not arcs.by_origin(network, np.array([True]), np.array([False])).any()


def test_the_top_and_bottom_shares():
    scores = np.array([0.5, 0.1, 0.9, 0.3, 0.7])
    assert [part.nonzero()[0].tolist() for part in arcs.extremes(scores, 0.4)] == [[2, 4], [1, 3]]
    assert not np.any(arcs.extremes(scores, 0))
    assert np.all(arcs.extremes(scores, 1))


def test_a_bin_is_never_emptied():
    network = network_of(timed("K_AE_T", kind=Kind.SYLLABLE), selection=Selection.ARC, thresholds={"arc_share": 1})
    assert arcs_of(network) == [{"K"}, {"AE"}, {"T"}]


def test_auto_drops_a_lone_dissent_but_keeps_every_guess_at_a_name():
    engine = engine_of(*call(), selection=Selection.AUTO)
    assert hits_of(engine_of(*call()), "first house")
    assert not hits_of(engine, "first house")
    assert [(hit.distance, hit.unit) for hit in hits_of(engine, "first half")] == [(0, Unit.SYLLABLE)]
    for guess in ("kowalczyk", "cove all chick", "koval check", "go valve sick"):
        assert [hit.distance for hit in hits_of(engine, guess)] == [0]


def test_auto_keeps_what_one_of_two_recognizers_heard():
    outputs = [timed(f"{plain(12)} the first {word}", word) for word in ("half", "house")]
    engine = engine_of(*outputs, selection=Selection.AUTO)
    assert hits_of(engine, "first half")
    assert hits_of(engine, "first house")


def test_auto_leaves_a_short_recording_whole():
    sentence = [
        timed(f"in the first {word}", name) for name, word in zip("abcd", ["half"] * 3 + ["house"], strict=True)
    ]
    figure_2 = [Transcript((Token("x", phonemes=tuple(it.split())),), kind, kind) for kind, it in FIGURE_2.items()]
    for outputs, language in [(sentence, "en"), (figure_2, "ja")]:
        whole = network_of(*outputs, language=language)
        assert arcs_of(network_of(*outputs, language=language, selection=Selection.AUTO)) == arcs_of(whole)


def test_auto_drops_a_weak_rival_with_its_word_and_keeps_a_strong_one():
    tokens = list(timed(f"{plain(12)} the first half").tokens)
    tokens[-1] = tokens[-1]._replace(
        confidence=0.55, alternatives=(Alternative("house", 0.44), Alternative("hoof", 0.01))
    )
    network = network_of(Transcript(tuple(tokens), "a"), selection=Selection.AUTO, thresholds=EVERYWHERE)
    assert ("house" in network.words.texts, "hoof" in network.words.texts) == (True, False)
    assert [bool(hits_of(engine_over(network), term)) for term in ("first house", "first hoof")] == [True, False]


@pytest.mark.parametrize(
    ("sentences", "recognizers", "with_rivals", "sources"),
    [(12, "ab", "a", 2), (12, "abc", "abc", 3), (1, "ab", "ab", 2), (1, "ab", "a", 3), (12, "a", "a", 2)],
)
def test_rivals_stay_out_beside_another_recognizer(sentences, recognizers, with_rivals, sources):
    best = [timed(f"{plain(sentences)} the first half", name) for name in recognizers]
    outputs = [*best, *(timed(f"{plain(sentences)} the first household", name, rank=2) for name in with_rivals)]
    (built,) = build(outputs, Recipe(selection=Selection.NONE))
    network = built.network
    assert (len(network.sources), network.utterances[-1]) == (sources, network.bins)
    assert (arcs_of(network) == arcs_of(network_of(*best))) == (sources == len(best))
    assert built.arcs_before_selection == network.arcs_per_bin().sum()


@pytest.mark.parametrize("kinds", [list(Kind)[:4], [Kind.WORD, Kind.FRAGMENT], [Kind.WORD, Kind.PHONEME]])
def test_auto_keeps_subwords_at_a_name_and_stores_less_elsewhere(kinds):
    outputs = lecture(kinds)
    whole, selected = (network_of(*outputs, selection=it) for it in (Selection.NONE, Selection.AUTO))
    assert [hit.distance for hit in hits_of(engine_over(selected), NAME)] == [0]
    assert len(selected.words.entries) < 0.7 * len(whole.words.entries)
    assert np.array_equal(*(np.array(it.words.texts)[it.words.entries[it.words.of(0)]] for it in (whole, selected)))


@pytest.mark.parametrize("selection", [Selection.AUTO, Selection.UNIT, Selection.BOTH])
def test_fewer_arcs_are_fewer_bytes(selection):
    whole, selected = (network_of(*lecture(list(Kind)[:4]), selection=it) for it in (Selection.NONE, selection))
    assert selected.arcs_per_bin().sum() < whole.arcs_per_bin().sum()
    assert sum(map(len, pack_network(selected))) < sum(map(len, pack_network(whole)))


@pytest.mark.parametrize("selection", [Selection.AUTO, Selection.UNIT, Selection.BOTH])
def test_an_ellipsis_stands_for_each_run_of_subwords_that_is_left_out(selection):
    outputs = lecture([Kind.WORD, Kind.SYLLABLE])
    network = network_of(*outputs, selection=selection)
    words, own = network.words, network.words.of(1)
    shown = " ".join(words.texts[entry] for entry in words.entries[own])
    assert "…" in shown and "… …" not in shown
    assert re.fullmatch(shown.replace("…", ".+"), " ".join(token.text for token in outputs[1].tokens))
    assert (words.first_bins[own][0], words.last_bins[own][-1]) == (0, network.bins - 1)


def test_a_phoneme_recognizer_joins_the_references_syllables():
    words = timed("an apple fell into the garden")
    network = network_of(words, in_subwords(words, Kind.PHONEME), unit=Unit.SYLLABLE)
    assert arcs_of(network) == arcs_of(network_of(words, unit=Unit.SYLLABLE))


@pytest.mark.parametrize("selection", Selection)
def test_phonemes_alone_can_be_indexed_in_syllables(selection):
    phonemes = in_subwords(timed("they found the silver pocket"), Kind.PHONEME)
    network = unpack_network(pack_network(network_of(phonemes, unit=Unit.SYLLABLE, selection=selection)))
    assert arcs_of(network)[3:5] == [{"S_IH_L"}, {"V_ER"}]
    assert network.words.oov_scores.tolist() == [100] * 7
    assert [hit.distance for hit in hits_of(engine_over(network), "the silver rocket", weaker=True)] == [0.2]


@pytest.mark.parametrize("kinds", [[Kind.WORD, Kind.SYLLABLE], [Kind.WORD, Kind.SYLLABLE, Kind.FRAGMENT]])
def test_auto_keeps_what_all_the_subword_recognizers_heard_whatever_the_score(kinds):
    engine = engine_of(*lecture(kinds), selection=Selection.AUTO, thresholds=EVERYWHERE)
    assert [hit.distance for hit in hits_of(engine, NAME)] == [0]


def test_auto_keeps_subwords_where_the_reference_dropped_a_passage():
    before, lost, after = plain(6), "silver rocket under the bright yellow window", plain(6, seed=1)
    outputs = timed(f"{before} {'_ ' * 7}{after}"), in_subwords(timed(f"{before} {lost} {after}"), Kind.SYLLABLE)
    assert hits_of(engine_of(*outputs, selection=Selection.AUTO, thresholds=EVERYWHERE), "silver rocket")


def test_an_utterance_is_in_syllables_only_if_all_its_scores_are_low():
    alignment = align([timed("good morning _ mister monroe _ welcome back")], get_language("en"))
    chosen = units.by_utterance(alignment, np.array([0.1, 0.1, 0.1, 0.9, 0.1, 0.1]), 0.5)
    assert [UNITS[unit] for unit in chosen] == [Unit.SYLLABLE, Unit.PHONEME, Unit.SYLLABLE]


def test_a_term_that_crosses_units_has_the_phonemes_distance():
    engine = mixed("they found the silver pocket today", {"silver"})
    assert [hit.distance for hit in hits_of(engine, "the silver rocket")] == [pytest.approx(1 / 12, abs=1e-4)]


def test_among_syllables_the_distance_is_theirs_times_the_accuracy_ratio():
    engine = mixed("they found the silver pocket today", {"they"})
    assert not hits_of(engine, "the silver rocket")
    (hit,) = hits_of(engine, "the silver rocket", weaker=True)
    assert (hit.unit, hit.distance) == (Unit.SYLLABLE, pytest.approx(ACCURACY_RATIO / 5, abs=1e-4))


def test_syllables_that_split_differently_match_in_a_mixed_network():
    assert [hit.distance for hit in hits_of(mixed("more night rate is needed", {"needed"}), "nitrate")] == [0]


def test_a_forced_unit_keeps_its_own_distance_beside_a_mixed_network():
    forced = network_of(timed("they found the silver pocket"), unit=Unit.SYLLABLE)
    block = to_block([("forced", forced), ("mixed", network_of(*call(), selection=Selection.AUTO))])
    assert [hit.distance for hit in hits_of(Engine([Scope.whole(block)]), "the silver rocket", weaker=True)] == [0.2]


def noisy_outputs(seed):
    """Recognizers that err, drop words and insert words, around pauses of which some are long."""
    chance = random.Random(seed)
    words = [word if chance.random() > 0.04 else "_ _ _ _ _" for word in speech(130, seed).split()]
    words = " ".join(words).split()

    def heard(word):
        return chance.choices([word, "_", chance.choice(WORDS)], [8, 1, 1])[0]

    return [timed(" ".join(map(heard, words)), name) for name in "abcd"]


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([0.02, 0.1, 1]))
def test_auto_finds_every_phrase_of_the_reference_that_none_finds(seed, threshold):
    outputs = noisy_outputs(seed)
    network = network_of(*outputs, selection=Selection.AUTO, thresholds=EVERYWHERE | {"auto_unit_threshold": threshold})
    assert (network.cells[:, 0] != DROPPED).all()
    whole, selected = engine_of(*outputs), engine_over(network)
    tokens = next(output.tokens for output in outputs if output.recognizer == network.sources[0].recognizer)
    for first, second in pairwise(tokens):
        was_found, is_found = (
            any(hit.distance == 0 and hit.start < second.end and hit.end > first.start for hit in hits)
            for hits in (hits_of(engine, f"{first.text} {second.text}") for engine in (whole, selected))
        )
        assert is_found or not was_found


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from(Selection), st.sampled_from([None, *Unit]), st.sampled_from([0.1, 1]))
def test_a_selected_network_is_sound_and_comes_back_from_its_bytes(seed, selection, unit, level):
    other = timed(garbled(speech(130, seed), 0.2), "e", kind=Kind.WORD_SYLLABLE)
    outputs = [*noisy_outputs(seed), in_subwords(other, list(Kind)[-(seed % 3)]) if seed % 3 else other][seed % 2 :]
    thresholds = dict.fromkeys(["arc_share", "unit_threshold", *EVERYWHERE], level)
    network = network_of(*outputs[:4], selection=selection, unit=unit, thresholds=thresholds)
    assert network.arcs_per_bin().min() > 0
    assert set(network.cells.ravel()) >= set(range(FIRST_SYMBOL, len(network.symbols)))
    assert len(network.words.oov_scores) == network.pivot_words
    words = to_block([("talk", network)]).whole([0]).words
    assert all((np.diff(part) >= 0).all() for part in np.split(words.firsts, words.word_offsets))
    unpacked = unpack_network(pack_network(network))
    for before, after in [(network, unpacked), (network.words, unpacked.words)]:
        for name in {field.name for field in fields(before)} - {"words"}:
            assert np.array_equal(getattr(before, name), getattr(after, name)), name


times = st.none() | st.floats(0, 1e7) | st.integers(0, 10**6).map(lambda ticks: ticks / 100 + 0.07)


@given(st.lists(st.tuples(st.text(), times, times).map(lambda fields: Token(*fields)), max_size=4))
def test_times_come_back_to_the_last_bit(tokens):
    assert unpack_tokens(pack_tokens(tokens)) == tokens
