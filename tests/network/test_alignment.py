from dataclasses import fields, replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.alignment.combine import align
from saidwhen.indexer.alignment.timing import bin_times
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import ABSENT, EPSILON, FIRST_SYMBOL
from saidwhen.indexer.model.packing import pack_network, pack_tokens, unpack_network, unpack_tokens
from saidwhen.indexer.model.recipe import Unit
from saidwhen.indexer.model.transcript import Alternative, Kind, Token, Transcript
from tests.transcripts import garbled, network_of, speech, timed, untimed


def phonemes_of(network, source):
    names = [network.symbols[cell] for cell in network.cells[:, source] if cell >= FIRST_SYMBOL]
    return "_".join(names).split("_")


def spoken(transcript):
    readings = get_language("en").speak([token.text for token in transcript.tokens])
    return [phoneme for reading in readings for word in reading for phoneme in word.phonemes]


@st.composite
def outputs(draw):
    words = speech(draw(st.integers(1, 120)), draw(st.integers(0, 99))).split()
    transcripts = []
    for name in "abcd"[: draw(st.integers(1, 4))]:
        first, length = draw(st.integers(1, len(words))), draw(st.integers(0, 40))
        heard = garbled(" ".join(words), draw(st.sampled_from([0, 0.2, 1])), ord(name)).split()
        heard[first : first + length] = ["_"] * len(heard[first : first + length])
        transcript = timed(" ".join(heard), name, start=draw(st.sampled_from([0, 0.3, 100])))
        is_timed = draw(st.booleans())
        transcripts.append(transcript if is_timed else untimed(" ".join(it.text for it in transcript.tokens), name))
    return transcripts


@settings(max_examples=150)
@given(outputs(), st.sampled_from(list(Unit)))
def test_every_path_is_kept_whole_with_its_word_edges(transcripts, unit):
    network = network_of(*transcripts, unit=unit)
    by_name = {transcript.recognizer: transcript for transcript in transcripts}
    for column, source in enumerate(network.sources):
        assert phonemes_of(network, column) == spoken(by_name[source.recognizer])
        own = network.words.of(column)
        firsts, lasts = network.words.first_bins[own], network.words.last_bins[own]
        assert [network.words.texts[it] for it in network.words.entries[own]] == [
            token.text for token in by_name[source.recognizer].tokens
        ]
        assert (firsts <= lasts).all() and (lasts[:-1] < firsts[1:]).all()
        assert (network.cells[np.append(firsts, lasts), column] >= FIRST_SYMBOL).all()
    assert (network.cells >= FIRST_SYMBOL).any(axis=1).all()
    assert (network.starts >= 0).all() and (network.starts <= network.ends).all()
    assert (network.utterances[0], network.utterances[-1]) == (0, network.bins)
    assert (np.diff(network.utterances) > 0).all()


@given(*[st.lists(st.sampled_from(["AA", "IY", "K", "S"]), min_size=1, max_size=6)] * 2)
def test_two_paths_are_aligned_by_least_edit_distance(one, other):
    network = network_of(untimed(" ".join(one), kind=Kind.PHONEME), untimed(" ".join(other), "b", kind=Kind.PHONEME))
    assert np.count_nonzero(network.cells[:, 0] != network.cells[:, 1]) == Levenshtein.distance(one, other)


@pytest.mark.parametrize("make", [timed, untimed])
def test_long_paths_are_aligned_nearly_as_well_as_by_the_whole_table(make):
    one, other = make(speech(3000)), make(garbled(speech(3000), 0.3), "b")
    cells = network_of(one, other).cells
    assert np.count_nonzero(cells[:, 0] != cells[:, 1]) <= 1.03 * Levenshtein.distance(spoken(one), spoken(other))


def test_speech_that_repeats_itself_is_aligned_repeat_by_repeat():
    text = " ".join([speech(100)] * 50)
    cells = network_of(untimed(text), untimed(garbled(text, 0.1), "b")).cells
    assert np.mean(cells[:, 0] == cells[:, 1]) > 0.85


def test_the_reference_is_the_word_recognizer_that_agrees_most():
    text = speech(200)
    transcripts = [
        timed(garbled(text, share, seed), name)
        for seed, (name, share) in enumerate([("a", 0.4), ("b", 0.05), ("c", 0.3)])
    ]
    perfect_but_not_words = timed(text, "d", kind=Kind.WORD_SYLLABLE)
    assert network_of(*transcripts, perfect_but_not_words).sources[0].recognizer == "b"


@pytest.mark.parametrize("count", [2, 3])
def test_names_and_arrival_order_change_nothing(count):
    transcripts = [timed(garbled(speech(80), 0.3, seed)) for seed in range(count)]
    networks = [
        network_of(*[replace(transcript, recognizer=name) for transcript, name in zip(order, "xyz", strict=False)])
        for order in permutations(transcripts)
    ]
    for network in networks[1:]:
        assert network.symbols == networks[0].symbols
        assert np.array_equal(network.cells, networks[0].cells)
        assert np.array_equal(network.starts, networks[0].starts)


def test_a_dropped_word_is_epsilon_and_a_dropped_passage_is_absence():
    words = speech(60).split()

    def gaps(dropped):
        network = network_of(
            timed(" ".join([*words[:20], *dropped, *words[20:]])),
            timed(" ".join([*words[:20], *"_" * len(dropped), *words[20:]]), "b"),
        )
        return {cell for cell in network.cells.ravel().tolist() if cell < FIRST_SYMBOL}

    assert gaps(["cat"]) == {EPSILON}
    assert gaps(speech(10, seed=1).split()) == {ABSENT}


def test_different_passages_that_two_recognizers_dropped_are_not_laid_over_each_other():
    words = speech(100).split()
    one = timed(" ".join(words[:20] + ["_"] * 30 + words[50:]))
    other = timed(" ".join(words[:50] + ["_"] * 30 + words[80:]), "b")
    network = network_of(one, other)
    assert network.arcs_per_bin().mean() < 1.05
    assert not network.after_silence()[1:].any()


def test_an_output_without_times_takes_them_from_the_others():
    network = network_of(
        untimed("we saw the silver rocket"), timed("we saw the silver pocket", "b", start=60, kind=Kind.WORD_SYLLABLE)
    )
    words = network.words
    assert network.timed
    assert network.starts[words.first_bins[words.of(0)]].tolist() == [6000, 6050, 6100, 6150, 6200]


def test_the_words_of_a_cue_are_spread_over_it_unless_another_output_times_them():
    cue = Transcript((Token("cat dog cup pen", 10, 18),), "a")
    alone, helped = network_of(cue), network_of(cue, timed("cat dog cup pen", "b", start=16, kind=Kind.WORD_SYLLABLE))
    assert alone.starts[alone.words.first_bins].tolist() == [1000, 1200, 1400, 1600]
    assert helped.starts[helped.words.first_bins[:4]].tolist() == [1600, 1650, 1700, 1750]


def test_arcs_are_counted_once_a_bin_with_their_epsilons():
    network = network_of(timed("cats"), timed("cats", "b"), timed("bat", "c"))
    assert network.arcs_per_bin().tolist() == [2, 1, 1, 2]


@settings(max_examples=30)
@given(outputs(), st.sampled_from(list(Unit)))
def test_a_network_survives_packing(transcripts, unit):
    network = network_of(*transcripts, unit=unit)
    unpacked = unpack_network(pack_network(network))
    for one, other in [(network, unpacked), (network.words, unpacked.words)]:
        for field in fields(one):
            assert field.name == "words" or np.array_equal(getattr(one, field.name), getattr(other, field.name))


def test_tokens_survive_packing():
    rivals = (Alternative("cap", 0.25, ("K", "AE", "P")), Alternative(""))
    tokens = [Token("cat", 0.1, 1.7000000000000002, 0.75, ("K", "AE", "T"), -310.5, -4.25, rivals, "A"), Token("音")]
    assert unpack_tokens(pack_tokens(tokens)) == tokens


@pytest.mark.parametrize("others", [1, 2])
def test_words_that_stray_across_a_dropped_passage_do_not_pull_it_to_their_time(others):
    words = f"{speech(30)} silver rocket {speech(30, 1)} silver rocket {speech(30, 2)}".split()
    dropper = timed(" ".join(words[:30] + ["silver", "rocket"] + ["_"] * 32 + words[64:]), "b")
    paths = [untimed(" ".join(words)), dropper, *(timed(garbled(" ".join(words), 0.1), it) for it in "cd"[:others])]
    alignment = align(paths, get_language("en"))
    by_name = {
        path.source.recognizer: (path, bins) for path, bins in zip(alignment.paths, alignment.grid.bins, strict=True)
    }
    (whole, whole_bins), (stray, stray_bins) = by_name["a"], by_name["b"]
    stray_bins = stray_bins.copy()
    stray_bins[stray.offsets[30] : stray.offsets[32]] = whole_bins[whole.offsets[62] : whole.offsets[64]]
    rest = [by_name[name] for name in "cd"[:others]]
    grid = replace(alignment.grid, bins=[whole_bins, stray_bins, *(bins for _, bins in rest)])
    starts, _ = bin_times([whole, stray, *(path for path, _ in rest)], grid)
    assert starts[whole_bins[whole.offsets[:-1]]] == pytest.approx(np.arange(len(words)) / 2, abs=0.6)
