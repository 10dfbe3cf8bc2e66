from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen.indexer.arrays import to_offsets
from saidwhen.indexer.model.network import ABSENT, EPSILON, FIRST_SYMBOL
from saidwhen.search.scan import Track, codes, find_matches
from saidwhen.search.scan.matches import BREAK
from saidwhen.search.scan.planes import own_codes, to_planes
from tests.scan.plain_table import plain_matches


def random_grid(random, bins, sources, symbols, epsilons):
    cells = np.repeat(random.integers(FIRST_SYMBOL, symbols, (bins, 1)), sources, axis=1)
    cells = np.where(random.random(cells.shape) < 0.2, random.integers(ABSENT, symbols, cells.shape), cells)
    return np.where(random.random(cells.shape) < epsilons, EPSILON, cells).astype(np.uint16)


def compare(grids, symbols, breaks, query, edits):
    offsets = to_offsets([len(grid) for grid in grids])
    breaks = {*breaks, *offsets[:-1].tolist()}
    flags = np.zeros(offsets[-1], np.uint8)
    flags[list(breaks)] = BREAK
    cells = np.concatenate([grid.ravel() for grid in grids])
    widths = np.array([grid.shape[1] for grid in grids])
    track = Track(cells, flags, offsets, to_offsets([grid.size for grid in grids]), widths, symbols)
    expected = plain_matches([set(row) for grid in grids for row in grid.tolist()], breaks, query, edits)
    with patch.object(codes, "MOST_FALSE_ARCS", np.inf):
        narrowest = codes.shared_codes(symbols, grids)
    for chosen in own_codes(symbols), narrowest:
        found = find_matches(track, to_planes(chosen, grids), np.array(query), edits)
        assert list(zip(*(part.tolist() for part in found), strict=True)) == expected
    return expected


@settings(max_examples=300)
@given(
    seed=st.integers(0, 2**32),
    shapes=st.lists(st.tuples(st.integers(1, 150), st.integers(1, 4)), min_size=1, max_size=3),
    symbols=st.sampled_from([5, 7, 12, 300]),
    epsilons=st.sampled_from([0, 0.05, 0.3, 0.7]),
    length=st.integers(1, 45),
    share=st.sampled_from([0, 0.2, 1 / 3, 0.5]),
)
def test_the_scan_gives_the_plain_tables_hits(seed, shapes, symbols, epsilons, length, share):
    random = np.random.default_rng(seed)
    grids = [random_grid(random, bins, sources, symbols, epsilons) for bins, sources in shapes]
    path = [symbol for grid in grids for symbol in grid[:, 0].tolist() if symbol >= FIRST_SYMBOL] or [FIRST_SYMBOL]
    query = path[random.integers(len(path)) :][:length]
    query = [int(random.integers(FIRST_SYMBOL, symbols)) if random.random() < share / 2 else it for it in query]
    breaks = random.integers(0, sum(len(grid) for grid in grids), 2).tolist()
    compare(grids, symbols, breaks, query, int(share * len(query)))


@pytest.mark.parametrize("bins", [8192, 8193, 30000])
def test_hits_are_found_in_every_stripe_and_across_their_seams(bins):
    grid = random_grid(np.random.default_rng(bins), bins, 2, 7, 0.1)
    assert len(compare([grid], 7, [], [3, 4, 5, 6, 3, 5], 1)) > 150


def test_a_query_far_longer_than_the_stripes_overlap():
    grid = random_grid(np.random.default_rng(1), 1500, 2, 40, 0.05)
    query = [symbol for symbol in grid[400:1100, 1].tolist() if symbol >= FIRST_SYMBOL]
    query[::10] = [FIRST_SYMBOL] * len(query[::10])
    assert len(compare([grid], 40, [], query, len(query) // 3)) == 1


def test_a_match_may_run_through_any_number_of_epsilon_arcs():
    grid = np.array([[3, 3], [4, 4], *[[9, EPSILON]] * 500, [5, 5], [6, 6]], np.uint16)
    assert compare([grid], 10, [], [3, 4, 5, 6], 0) == [(0, 503, 0)]


def test_the_more_rival_arcs_there_are_the_fewer_planes_are_shared():
    random, phonemes = np.random.default_rng(0), np.arange(FIRST_SYMBOL, 42)
    pivot, other = random.choice(phonemes, (2, 5000))
    grids = [np.stack([pivot, np.where(random.random(5000) < share, other, pivot)], axis=1) for share in (0, 0.04, 0.5)]
    alone, few, many = (codes.shared_codes(42, [grid]).max() + 1 for grid in grids)
    assert (alone, many) == (14, 42)
    assert alone < few < many
