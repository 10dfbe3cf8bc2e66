import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from saidwhen.indexer.errors import InputError
from saidwhen.search.evaluation import Detection, Truth, evaluate
from saidwhen.search.evaluation.truth import Occurrence
from tests.evaluation import plain

TERMS = {"ada": "iv", "bo": "iv", "cy": "oov", "di": "oov"}


def truth_of(occurrences, seconds=10_000):
    return Truth(TERMS, occurrences, seconds, frozenset({"a", "b"}))


def spoken(*starts):
    return [Occurrence("a", start, start + 1) for start in starts]


def hit(start, score=0.9, accepted=True, term="ada", recording="a"):
    return Detection(term, recording, start, start + 1, score, accepted)


# Coarse times and scores make ties, rival occurrences and midpoints on the very edge common.
places = st.tuples(st.sampled_from("ab"), st.integers(0, 24), st.integers(0, 8)).map(
    lambda place: (place[0], place[1] / 4, (place[1] + place[2]) / 4)
)
terms = st.sampled_from(list(TERMS))
detections = st.builds(
    lambda term, place, score, accepted: Detection(term, *place, score / 4, accepted),
    terms,
    places,
    st.integers(-2, 4),
    st.booleans(),
)


@given(
    st.dictionaries(terms, st.lists(places.map(lambda place: Occurrence(*place)), min_size=1, max_size=6), max_size=3),
    st.lists(detections, min_size=5, max_size=40),
    st.sampled_from([50, 5_000, 100_000]),
)
def test_figures_agree_with_their_definitions(occurrences, hits, seconds):
    truth = truth_of(occurrences, seconds)
    report = evaluate(truth, iter(hits))
    for name, got in [(None, report.overall), *report.by_class.items()]:
        members = [term for term in occurrences if name in (None, TERMS[term])]
        assert (got.f, got.map, got.mtwv, got.atwv) == approx(plain.figures(truth, hits, members), abs=1e-9)
    false_hits = sum(d.accepted for d in hits if d.term not in occurrences)
    assert report.absent == approx(100 * false_hits / (len(TERMS) - len(occurrences)))


def test_false_alarms_cost_beta():
    report = evaluate(truth_of({"ada": spoken(0, 10, 20, 30, 40)}, 28_576), map(hit, [0, 100, 200, 300]))
    assert round(report.overall.atwv, 4) == 0.0950


def test_a_second_hit_on_an_occurrence_is_a_false_alarm():
    (result,) = evaluate(truth_of({"ada": spoken(0)}), [hit(0, 0.5), hit(0.1, 0.9)]).by_term
    assert (result.found, result.false_alarms, result.average_precision) == (1, 1, 1)


def test_f_and_twv_have_their_own_best_thresholds():
    figures = evaluate(truth_of({"ada": spoken(0, 10)}, 100), [hit(0, 0.9), hit(50, 0.6), hit(10, 0.3)]).overall
    assert (figures.f, figures.f_threshold) == approx((0.8, 0.3))
    assert (figures.mtwv, figures.mtwv_threshold) == (0.5, 0.9)


@pytest.mark.parametrize("hits", [[], [hit(50)]])
def test_there_is_no_threshold_where_nothing_is_right(hits):
    figures = evaluate(truth_of({"ada": spoken(0)}), hits).overall
    assert (figures.f, figures.mtwv, figures.f_threshold, figures.mtwv_threshold) == (0, 0, None, None)


def test_other_recordings_and_terms_are_left_out_and_counted():
    report = evaluate(truth_of({"ada": spoken(0)}), [hit(0), hit(0, recording="c"), hit(0, term="ed")])
    assert (report.overall.atwv, report.outside_hits, report.unlisted_hits) == (1, {"c": 1}, {"ed": 1})


def test_names_match_across_case_and_unicode_form_unless_that_is_ambiguous():
    truth = Truth(dict.fromkeys(["Zoë Li", "US", "us"], ""), {"Zoë Li": spoken(0)}, 100, frozenset("a"))
    report = evaluate(truth, [hit(0, term="zoe\u0308\xa0li", recording="A"), hit(0, term="US"), hit(0, term="Us")])
    assert (report.overall.atwv, report.absent_hits, report.unlisted_hits) == (1, {"US": 1}, {"Us": 1})


def test_terms_come_worst_first():
    truth = truth_of({"ada": spoken(0), "bo": spoken(0), "cy": spoken(0, 9), "di": spoken(0)})
    report = evaluate(truth, [hit(0), hit(0, term="bo", accepted=False), hit(50, term="di")])
    assert [(r.term, r.reachable) for r in report.by_term] == [("di", 0), ("cy", 0), ("bo", 1), ("ada", 1)]


def test_calibration_with_and_without_the_terms_never_spoken():
    hits = [hit(0, 0.8), hit(50, 0.7), hit(0, 0.75, term="bo"), hit(60, 0.25), hit(70, 0.95)]
    report = evaluate(truth_of({"ada": spoken(0)}), hits)
    assert [(band.hits, band.right) for band in report.calibration] == [(1, 0), (0, None), (3, 1 / 3)]
    assert [(band.hits, band.right) for band in report.spoken_calibration] == [(1, 0), (0, None), (2, 0.5)]
    assert report.calibration[2].mean_score == approx(0.75)


def test_lengths_that_cannot_be_seconds_are_refused():
    with pytest.raises(InputError, match="'ada' is spoken 2 times in 2 seconds"):
        evaluate(truth_of({"ada": spoken(0, 1)}, seconds=2), [])
