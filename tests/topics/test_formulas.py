"""The paper's methods against values worked out by hand, or by a plain loop, from its formulas."""

from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import roc_auc_score

from saidwhen.search.topics import ci_ngrams, dp_ngrams, enwn, trees
from saidwhen.search.topics.options import Options, Weighting
from saidwhen.search.topics.pruning import removal_order
from saidwhen.search.topics.roc import roc
from saidwhen.search.topics.sequences import Counts, Text
from saidwhen.search.topics.spotter import TrainingSet
from saidwhen.search.topics.usefulness import lower_error_rate, select_by_error_rate, select_by_usefulness, usefulness
from tests.topics.talks import counted, marks, names, strings


@settings(max_examples=25)
@given(st.lists(st.from_regex(r"B{3}[BDK|]{0,25}", fullmatch=True), min_size=1, max_size=3), st.integers(1, 3))
def test_sequences_are_counted_within_recordings_and_between_silences(texts, least):
    examples = strings(*texts)
    plain = [
        Counter(part[at : at + n] for part in text.split("|") for n in (1, 2, 3) for at in range(len(part) - n + 1))
        for text in texts
    ]
    sequences, counts = counted(examples, 3, least)
    assert sorted(sequences) == sorted(name for name, count in sum(plain, Counter()).items() if count >= least)
    assert counts.table.toarray().tolist() == [[own[name] for name in sequences] for own in plain]


def test_usefulness():
    sequences, counts = counted(strings("BBBD", "BBDD", "BDDDDDKK"), 1)
    found = dict(zip(sequences, usefulness(counts, marks(0, 0, -1))[0], strict=True))
    assert found == pytest.approx({"B": 6 / 16 * log((5 / 8) / (1 / 8)), "D": 8 / 16 * log((3 / 8) / (5 / 8)), "K": 0})


@pytest.mark.parametrize(("longest", "expected"), [(5, "BDK"), (2, "BD")])
def test_a_ci_ngram_has_several_neighbours_on_each_side_or_is_cut_short(longest, expected):
    examples = strings("FBDKG", "MBDKN")
    lexicon, _ = ci_ngrams.find_ci_ngrams(Text.of(examples), Options(longest, least_count=2))
    assert names(lexicon, examples) == [expected]


def test_ci_ngrams_add_up_their_log_ratios():
    examples = strings("FBDG", "MBDN", "LBDR", "FSTG", "MSTN", "LSTR")
    learned = ci_ngrams.learn(TrainingSet(examples, marks(0, 0, 0, -1, -1, -1), Options(longest=4, least_count=3)))
    assert names(learned.arrays, examples) == ["BD"]
    assert learned.arrays["weights"] == pytest.approx(np.array([[log(3 / 0.5)]]))
    # Held out, an example has one BD in four phonemes, weighed by the two other examples.
    threshold = log(2 / 0.5) / 4 / 2
    total = 2 * log(3 / 0.5) / 5
    scores = ci_ngrams.ExactSpotter(learned).scores(strings("BDKBD", "STST"))
    assert scores[:, 0] == pytest.approx([total / (total + threshold), 0])


def test_a_cluster_has_the_member_nearest_to_all_occurrences_as_its_centroid():
    near, middle, other, far = (tuple(text.encode()) for text in ("BDKFGM", "BDKFGN", "BDKFG", "STLRVZ"))
    assert list(dp_ngrams.cluster([near, far, middle, other], [2, 9, 5, 1])) == [2, 1]


def test_dp_ngrams_match_within_the_permissible_distance():
    inside = ["PBDKFGMS", "TBDKFGMV", "ZBDKFGML", "LBDNFGMR", "RBDKGMTT"]
    examples = strings(*inside, *["PTZLRSVT"] * 5)
    options = Options(longest=12, least_count=3)
    learned = dp_ngrams.learn_by_usefulness(TrainingSet(examples, marks(*[0] * 5, *[-1] * 5), options))
    assert {quotation.phonemes for quotation in learned.quotations} == {"en B D K F G M"}
    assert learned.arrays["radii"].tolist() == [1]
    assert learned.arrays["weights"] == pytest.approx(np.array([[log(5 / 0.5)]]))
    scores = dp_ngrams.ApproximateSpotter(learned).scores(strings("BDKFGMSS", "BDKSFGMS", "BSKFSMSS", "BDK|FGMSS"))
    assert scores[0] == scores[1] > 0.5
    assert scores[2] == scores[3] == 0


def test_version_2_passes_over_a_sequence_that_is_frequent_in_one_file():
    burst, steady = [60, 0, 0, 0, 0, 0, 0, 0], [2, 2, 3, 2, 0, 0, 1, 0]
    counts, about = (
        Counts(sparse.csr_array(np.array([burst, steady], float).T), np.full(8, 100)),
        marks(*[0] * 4, *[-1] * 4),
    )
    assert select_by_usefulness(counts, about, 2)[0].tolist() == [0, 1]
    assert select_by_error_rate(counts, about, 2)[0].tolist() == [1]


@given(st.integers(0, 10_000))
def test_version_2_adds_whatever_most_lowers_the_expected_error(seed):
    inside = np.arange(12) < 5
    evidence = np.random.default_rng(seed).random((12, 8)) + 0.3 * inside[:, None]

    def separation(columns):
        one, other = evidence[inside][:, columns], evidence[~inside][:, columns]
        spreads = [np.sqrt(group.sum(axis=1).var() + (group**2).mean(axis=0).sum()) for group in (one, other)]
        return (one.sum(axis=1).mean() - other.sum(axis=1).mean()) / sum(spreads)

    chosen, best = [], 0
    while options := [(separation([*chosen, it]), it) for it in range(8) if it not in chosen]:
        if max(options)[0] <= best:
            break
        best, column = max(options)
        chosen.append(column)
    assert lower_error_rate(evidence, inside, 8).tolist() == chosen


def plain_pruning(frequencies, centres, classes, early):
    left, removed = list(range(frequencies.shape[1])), []
    while len(left) > 1:
        harms = np.zeros(len(left))
        for conversation, own in zip(frequencies[:, left], classes, strict=True):
            squares = (conversation - centres[:, left]) ** 2
            wrong = min(np.flatnonzero(~own), key=lambda topic: squares[topic].sum())
            harms += sum(squares[right] - squares[wrong] for right in np.flatnonzero(own))
        if early and harms.max() < 0:
            break
        removed.append(left.pop(harms.argmax()))
    return removed


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.integers(2, 5), st.booleans())
def test_pruning_removes_what_the_papers_loop_does(seed, topics, early):
    chance = np.random.default_rng(seed)
    frequencies = chance.random((15, 150)) * (chance.random((15, 150)) < 0.4)
    frequencies[0] = chance.random(150)
    classes = marks(*np.arange(15) % topics)
    classes[0, 1] = topics > 2
    centres = classes.T @ frequencies / classes.sum(axis=0)[:, None] + chance.random((topics, 150)) / 20
    found = removal_order(sparse.csr_array(frequencies), centres, classes, 149, early)
    assert found.tolist() == plain_pruning(frequencies, centres, classes, early)


def test_enwn_scores_by_the_squared_distances_to_the_topic_and_its_nearest_rival():
    examples, about, test = strings("BBBD", "BBBD", "DDDB", "DDDB", "KKKK", "KKKK"), marks(0, 0, 1, 1, 2, 2), "BBDK"

    def scores(**options):
        learned = enwn.learn_original(TrainingSet(examples, about, Options(longest=1, least_count=1, **options)))
        return enwn.EuclideanSpotter(learned).scores(strings(test))[0]

    # In sixteenths, the distances from (2, 1, 1) / 4 to (3, 1, 0) / 4, (1, 3, 0) / 4 and (0, 0, 4) / 4.
    assert scores() == pytest.approx([6 / (2 + 6), 2 / (6 + 2), 2 / (14 + 2)])
    # The first topic's pooled background is (0.5, 1.5, 2) / 4.
    assert scores(two_way=True)[0] == pytest.approx(3.5 / (2 + 3.5))
    b, d, k = log(6), log(2 / 3), log(0.5 / 8 / 0.5)
    own, rival = b**2 + k**2, 1.5**2 * b**2 + 0.5**2 * d**2 + k**2
    assert scores(two_way=True, weighting=Weighting.SYMMETRIC)[0] == pytest.approx(rival / (own + rival))
    assert scores(two_way=True, weighting=Weighting.ASYMMETRIC)[0] == pytest.approx(1.5**2 / (1 + 1.5**2))


def test_extended_pruning_keeps_the_planted_sequences_and_fewer_than_the_original():
    chance = np.random.default_rng(0)
    texts = [
        "".join(chance.choice(list("BDFGKL"), 60)) + planted * 4 for planted in ("MN", "PR", "ST") for _ in range(10)
    ]
    examples = strings(*texts)
    training = TrainingSet(examples, marks(*np.arange(30) // 10), Options(longest=3))
    extended, original = (
        names(learn(training).arrays, examples) for learn in (enwn.learn_extended, enwn.learn_original)
    )
    assert {"MN", "PR", "ST"} <= set(extended) < set(original)


@pytest.mark.parametrize("two_way", [False, True])
def test_a_tree_asks_whether_a_frequency_is_below_a_limit(two_way):
    examples = strings("BBBD", "BBBK", "BBBB", "BDDK", "BKKD", "DDKK")
    learned = trees.learn(TrainingSet(examples, marks(0, 0, 0, 1, 1, 1), Options(1, 1, two_way=two_way)))
    assert names(learned.arrays, examples) == ["B"]
    assert learned.arrays["limits"][0] == pytest.approx(0.5)
    scores = trees.TreeSpotter(learned).scores(strings("BBBDK", "BBDDK"))
    assert scores == pytest.approx(np.array([[3.5, 0.5], [0.5, 3.5]]) / 4)


def test_equal_error_rate():
    inside = np.array([1, 1, 1, 0, 1, 0, 0, 0], bool)
    assert roc(-np.arange(8.0), inside).equal_error_rate == 0.25
    assert roc(np.zeros(8), inside).equal_error_rate == 0.5
    assert roc(inside * 1.0, inside).equal_error_rate == 0


@given(st.lists(st.integers(0, 4), min_size=10, max_size=10))
def test_the_area_is_scikit_learns(scores):
    inside = np.arange(10) < 4
    assert roc(np.array(scores), inside).area == pytest.approx(roc_auc_score(inside, scores))
