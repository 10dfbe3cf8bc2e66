"""What is packed into a block's chunks comes back, whole or in any part."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen.indexer.arrays import owners
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.search.blocks import Scope, entries, to_block
from saidwhen.search.blocks.phonemic import to_phonemes
from saidwhen.search.blocks.postings import chunks_of, count_by_network, mark_together, runs_in
from saidwhen.search.blocks.scanning import in_block, matches_in
from saidwhen.search.scan import find_matches
from saidwhen.search.scan.planes import own_codes, to_planes
from tests.transcripts import garbled, network_of, speech, timed


@pytest.fixture(scope="module")
def networks():
    def outputs(words, seed, count):
        text = speech(words, seed)
        return [timed(garbled(text, 0.2 * bool(it), seed + it), f"r{it}", start=700 * seed) for it in range(count)]

    return [
        network_of(*outputs(900, 1, 3), selection=Selection.AUTO),
        network_of(timed("a")),
        network_of(*outputs(300, 2, 4), selection=Selection.NONE),
        network_of(*outputs(200, 3, 2), unit=Unit.WORD),
        network_of(timed("one _ _ _ _ _ _ _ _ supercalifragilisticexpialidocious $1,250,000 " * 20)),
    ]


@pytest.fixture(scope="module")
def block(networks):
    return to_block([(f"talk{number}", network) for number, network in enumerate(networks)])


@pytest.fixture(scope="module")
def whole(block):
    return block.whole(range(len(block.members)))


def test_each_network_comes_back_with_its_arcs_times_and_words(networks, block):
    for number, stored in enumerate(networks):
        (network, groups), unpacked = to_phonemes(stored), block.whole([number])
        assert (np.array(block.symbols)[unpacked.track.grid(0)] == np.array(network.symbols)[network.cells]).all()
        starts, lengths = unpacked.times
        assert starts[groups[:-1]].tolist() == stored.starts.tolist()
        assert (starts + lengths)[groups[1:] - 1].tolist() == stored.ends.tolist()
        ours, theirs = unpacked.words, network.words
        assert ours.word_offsets.tolist() == theirs.offsets.tolist()
        assert (ours.firsts.tolist(), (ours.firsts + ours.spans).tolist()) == (
            theirs.first_bins.tolist(),
            theirs.last_bins.tolist(),
        )
        written = [it[1:] for it in entries.words_at(block, ours.entries)]
        assert written == [(theirs.spellings[it], theirs.texts[it]) for it in theirs.entries]
        assert ours.confidences.tolist() == theirs.confidences.tolist()
        assert ours.oov_scores[: len(theirs.oov_scores)].tolist() == theirs.oov_scores.tolist()


@settings(max_examples=60)
@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 80)), max_size=8), st.integers(0, 50))
def test_spans_in_any_order_have_what_the_whole_has_there(block, whole, spans, margin):
    firsts = np.array([share * block.bins for share, _ in spans], np.int64)
    lasts = np.minimum(firsts + [it for _, it in spans], block.bin_offsets[block.networks_of(firsts) + 1] - 1)
    part = block.around(firsts, lasts, margin)
    assert np.array_equal(part.ticks(), whole.times.of(firsts, lasts.astype(np.int64)))
    bins = part.to_block_bins(np.arange(len(part.track.flags)))
    for first, last in zip(firsts, lasts.astype(np.int64), strict=True):
        low, high = block.bin_offsets[block.networks_of(first) :][:2]
        assert set(range(max(low, first - margin), min(high, last + margin + 1))) <= set(bins.tolist())
    inside = np.isin(whole.words.firsts, bins)
    ours = zip(part.to_block_bins(part.words.firsts), part.words.entries, strict=True)
    assert sorted(ours) == sorted(zip(whole.words.firsts[inside], whole.words.entries[inside], strict=True))


@settings(max_examples=60)
@given(
    st.integers(0, 3000), st.integers(2, 30), st.sampled_from([0, 0.2, 0.45]), st.sets(st.integers(0, 4), min_size=1)
)
def test_a_blocks_scan_finds_what_that_of_its_plain_arrays_does(block, whole, first, length, share, chosen):
    query = whole.track.grid(0)[first : first + length, 0].astype(np.int64)
    query = np.append(query[query > 2], 3)
    planes = to_planes(own_codes(len(block.symbols)), [whole.track.grid(it) for it in range(len(block.members))])
    expected = np.array(find_matches(whole.track, planes, query, int(share * len(query))))
    wanted = np.isin(np.arange(len(block.members)), list(chosen))
    runs, _, found = matches_in(Scope(block, wanted), query, int(share * len(query)))
    assert np.array_equal(in_block(runs, found), expected[:, wanted[block.networks_of(expected[0])]])


@settings(max_examples=60)
@given(st.lists(st.integers(0, 10**6), min_size=1, max_size=5), st.integers(0, 2), st.integers(1, 4))
def test_postings_lead_to_every_window_that_has_enough_of_some_words(block, whole, picks, misses, window):
    spellings, chunks = block.vocabulary.spellings[whole.words.entries], block.chunks
    homes, sought = owners(chunks.first_bins)[whole.words.firsts], spellings[np.array(picks) % len(spellings)]
    wanted, misses = chunks_of(chunks, np.ones(len(block.members), np.bool_)), min(misses, len(sought) - 1)
    marks = np.zeros((1, len(wanted)), np.uint64)
    mark_together(
        block.postings, np.array([*enumerate(sought)], np.int64), len(sought), misses, window, wanted, marks[0]
    )
    runs, total, expected = runs_in(chunks, marks, wanted), len(chunks.first_bins) - 1, set()
    for first in range(total):
        if np.isin(sought, spellings[(homes >= first) & (homes < first + window)]).sum() >= len(sought) - misses:
            expected |= set(range(first, min(total, first + window)))
    assert {chunk for low, high in zip(runs.lows, runs.highs, strict=True) for chunk in range(low, high)} == expected
    having = np.unique(homes[np.isin(spellings, sought)])
    assert (
        count_by_network(chunks, block.postings, sought).tolist()
        == np.diff(having.searchsorted(chunks.chunk_offsets)).tolist()
    )


def test_a_recording_that_has_left_its_block_has_no_votes():
    block = to_block([("gone", network_of(timed("secret plan"))), ("kept", network_of(timed("plan plan")))])
    assert entries.votes_for(Scope(block, np.array([False, True])), [0, 1]).tolist() == [2, 0]
