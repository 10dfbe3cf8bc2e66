"""Deciding which scored candidates are hits."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.search.options import SearchOptions
from saidwhen.search.ranking.distance import WEAKEST_DISTANCE
from saidwhen.search.ranking.features.evidence import USUAL_BINS, Whereabouts
from saidwhen.search.ranking.places import EXACT, FORM, SOUND, Candidates, Places
from saidwhen.search.ranking.ranker import LEAST_SCORE
from saidwhen.search.ranking.text_matches import PIVOT_TEXT_MATCH

# A hit is accepted from NIST's threshold on, held between these. Below the lower, terms that were never said would get
# false hits. Above the upper, hits that are more likely right than wrong would be hidden.
LEAST_THRESHOLD, MOST_THRESHOLD = 0.25, 0.5
# What term-weighted value charges for a false alarm in every second, against 1 for missing every occurrence.
FALSE_ALARM_COST = 999.9
BINS_PER_SECOND = 11
COMMON_ZIPF, FUNCTION_WORD_ZIPF, SHORT_PHONEMES = 3.0, 5.8, 3
# From here up, a candidate is checked for contradicting the query, and is a near miss if it is not accepted.
NEAR_MISS = 0.03
UNWANTED = 0.9 * LEAST_THRESHOLD
# With a candidate less likely than this, only its distance keeps it among the weaker ones.
NOTEWORTHY = 0.001


def decide(
    candidates: Candidates, scores: Floats, contradicted: Bools, where: Whereabouts, is_rare_word: bool
) -> Places:
    certain = _is_certain(candidates) & ~contradicted
    scores = np.where(certain, np.maximum(scores, MOST_THRESHOLD), np.where(contradicted, LEAST_SCORE, scores))
    scores = np.where(_is_another_word(candidates), np.maximum(LEAST_SCORE, (scores * UNWANTED).round(4)), scores)
    # Where the pivot is absent, the words that a hit shows are the next recognizer's.
    is_spelled = (
        candidates.text_matches + (candidates.feature("pivot_spelling") == 1) >= PIVOT_TEXT_MATCH
    ) & ~contradicted
    kinds = np.where(is_spelled, np.where(candidates.is_form, FORM, EXACT), SOUND).astype(np.int8)
    # Some other rare word sounds much like any one, and with a single recognizer nothing tells the two apart.
    accepted = scores >= (MOST_THRESHOLD if is_rare_word else _thresholds(scores, where))
    # Aligning may have moved two candidates onto one place.
    places = Places(candidates.firsts, candidates.lasts, scores, accepted, candidates.distances, kinds)
    return places.apart(-scores - certain)


def is_likely(places: Places) -> Bools:
    return (places.scores >= NEAR_MISS) | (places.distances <= WEAKEST_DISTANCE)


def is_near_miss(places: Places) -> Bools:
    is_close = (places.scores >= NEAR_MISS / 10) & (places.distances <= WEAKEST_DISTANCE)
    return ~places.accepted & ((places.scores >= NEAR_MISS) | is_close)


def is_listed(places: Places, options: SearchOptions) -> Bools:
    if options.min_score is not None:
        return places.scores.round(6) >= options.min_score
    is_noteworthy = (places.scores >= NOTEWORTHY) | (places.distances <= WEAKEST_DISTANCE) if options.all else False
    return places.accepted | is_noteworthy


def _thresholds(scores: Floats, where: Whereabouts) -> Floats:
    """Where a hit's expected gain in term-weighted value is nil, taking a small archive for one of the usual size."""
    (_, homes), seconds = where.homes(), max(where.sampled_bins, USUAL_BINS) / BINS_PER_SECOND
    expected = scores @ where.is_sampled + np.bincount(homes, scores * ~where.is_sampled)[homes]
    return (expected / (seconds / FALSE_ALARM_COST + expected)).clip(LEAST_THRESHOLD, MOST_THRESHOLD)


def _is_another_word(candidates: Candidates) -> Bools:
    """A common word that holds the query, as `catalog` does `cat`. With forms off, a common word's forms too."""
    feature = candidates.feature
    is_form = (feature("takes_forms") == 0) & (feature("form_share") == 1) & (feature("rarest_word") > 0)
    begins_with_it = (feature("shared_start") == 1) & (feature("best_spelling") < 1) & (feature("rarest_word") > 0)
    holds_it = (candidates.distances == 0) & (begins_with_it | (feature("least_overhang") >= 2))
    is_longer = (
        holds_it & (feature("words") == 1) & (feature("rarest_heard") >= COMMON_ZIPF) & (feature("is_undivided") == 0)
    )
    return ((is_form | is_longer) & (candidates.text_matches == 0)) | _is_spelled_by_accident(candidates)


def _is_spelled_by_accident(candidates: Candidates) -> Bools:
    """`as a` has the letters of `Asa`, and `us` those of `U.S.`, but neither is that word."""
    feature = candidates.feature
    is_common = (feature("regrouped_commonness") >= FUNCTION_WORD_ZIPF) & (feature("all_capitals_share") < 1)
    is_unlike = (candidates.distances > 0) | (feature("phonemes") <= SHORT_PHONEMES)
    return (candidates.text_matches == PIVOT_TEXT_MATCH) & is_common & is_unlike


def _is_certain(candidates: Candidates) -> Bools:
    """Where the pivot has the query's spelling or a form of it. Where spelling is no guide, its very phonemes."""
    feature = candidates.feature
    by_spelling = (candidates.text_matches == PIVOT_TEXT_MATCH) & ~_is_spelled_by_accident(candidates)
    is_pronunciation = (feature("commonest_word") < 0) & (feature("pivot_cost") == 0)
    in_long_token = (feature("is_undivided") > 0) & (candidates.distances == 0) & (feature("phonemes") > SHORT_PHONEMES)
    return np.asarray(by_spelling | is_pronunciation | in_long_token)
