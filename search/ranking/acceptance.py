"""Deciding which scored candidates are hits."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.search.ranking.distance import WEAKEST_DISTANCE
from saidwhen.search.ranking.features.evidence import USUAL_BINS
from saidwhen.search.ranking.places import Candidates, Places
from saidwhen.search.ranking.text_matches import PIVOT_TEXT_MATCH

# A hit is accepted from NIST's threshold on, held between these. Below the lower, terms that were never said would get
# false hits. Above the upper, hits that are more likely right than wrong would be hidden.
LEAST_THRESHOLD, MOST_THRESHOLD = 0.2, 0.5
# What term-weighted value charges for a false alarm in every second, against 1 for missing every occurrence.
FALSE_ALARM_COST = 999.9
BINS_PER_SECOND = 11
FUNCTION_WORD_ZIPF, RARE_QUERY_ZIPF = 5.8, 4.5
# With a candidate less likely than this, only its distance keeps it among the weaker ones.
NOTEWORTHY = 0.001


def decide(candidates: Candidates, scores: Floats, bins: int) -> Places:
    """`bins` is the size of all that the candidates come from."""
    exact = _is_exact(candidates)
    accepted = exact | (scores >= _threshold(scores, bins))
    # Aligning may have moved two candidates onto one place.
    return Places(candidates.firsts, candidates.lasts, scores, accepted, candidates.distances).apart(-scores - exact)


def is_noteworthy(places: Places) -> Bools:
    return places.accepted | (places.scores >= NOTEWORTHY) | (places.distances <= WEAKEST_DISTANCE)


def _threshold(scores: Floats, bins: int) -> float:
    """Where a hit's expected gain in term-weighted value is nil, taking a small archive for one of the usual size."""
    expected, seconds = scores.sum(), max(bins, USUAL_BINS) / BINS_PER_SECOND
    return float(min(max(expected / (seconds / FALSE_ALARM_COST + expected), LEAST_THRESHOLD), MOST_THRESHOLD))


def _is_exact(candidates: Candidates) -> Bools:
    """Where the pivot has the query's spelling or, for a pronunciation, its phonemes as whole words."""
    feature = candidates.feature
    # `as a` has the letters of `Asa`, but is neither that word nor said like it.
    by_accident = (candidates.distances > 0) & (feature("respaced_commonness") >= FUNCTION_WORD_ZIPF)
    by_accident &= feature("rarest_word") < RARE_QUERY_ZIPF
    is_pronunciation = feature("commonest_word") < 0
    by_spelling = (candidates.text_matches == PIVOT_TEXT_MATCH) & ~by_accident
    return np.asarray(by_spelling | (is_pronunciation & (feature("pivot_cost") == 0)))
