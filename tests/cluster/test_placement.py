from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from saidwhen.app.jobs.placement import SLACK, Capacity, place

ROOMY = Capacity(1, 1e12)
TWO, THREE = dict.fromkeys("ab", ROOMY), dict.fromkeys("abc", ROOMY)
SIZES = dict.fromkeys(range(12), 100)


def totals(sizes, homes):
    found = Counter()
    for key, node in homes.items():
        found[node] += sizes[key]
    return found


def moved(before, after):
    return [key for key in before if after[key] != before[key]]


def test_shares_go_by_bytes_and_cores():
    sizes = dict(enumerate([10, 10, 10, 30]))
    assert totals(sizes, place(sizes, TWO, {})) == {"a": 30, "b": 30}
    assert totals(SIZES, place(SIZES, {"a": ROOMY, "b": ROOMY._replace(cores=3)}, {})) == {"a": 300, "b": 900}


def test_a_write_moves_no_other_block():
    before = place(SIZES, TWO, {})
    assert not moved(before, place(SIZES | {"new": 60}, TWO, before))


def test_only_a_lost_nodes_blocks_move():
    before = place(SIZES, THREE, {})
    after = place(SIZES, TWO, before)
    assert {before[key] for key in moved(before, after)} == {"c"} and totals(SIZES, after) == {"a": 600, "b": 600}


def test_a_node_that_joins_gets_a_share_and_no_more_moves():
    before = place(SIZES, TWO, {})
    assert [place(SIZES, THREE, before)[key] for key in moved(before, place(SIZES, THREE, before))] == ["c"] * 4


def test_what_fits_nowhere_is_left_out():
    assert place(SIZES, {}, {0: "a"}) == {}
    assert totals(SIZES, place(SIZES, {"a": Capacity(8, 250), "b": Capacity(1, 500)}, {})) == {"a": 200, "b": 500}


@given(
    st.dictionaries(st.integers(), st.integers(0, 1000)),
    st.dictionaries(st.sampled_from("abcd"), st.builds(Capacity, st.integers(1, 8), st.just(1e12)), min_size=1),
    st.sampled_from("abcd"),
)
def test_any_shares_become_even_and_then_stay(sizes, nodes, crowded):
    homes = place(sizes, nodes, dict.fromkeys(sizes, crowded))
    loads = [totals(sizes, homes)[name] / it.cores for name, it in nodes.items()]
    assert homes.keys() == sizes.keys() and max(loads) <= SLACK * min(loads) + max(sizes.values(), default=0)
    assert place(sizes, nodes, homes) == homes
