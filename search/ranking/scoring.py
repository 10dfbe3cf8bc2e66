"""From a query to scored places in a set of blocks."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints, to_offsets
from saidwhen.search.distance import WEAKEST_DISTANCE, edits_within
from saidwhen.search.evaluation.figures import BETA
from saidwhen.search.places import Places, Scope
from saidwhen.search.query import Query, phonemes_of
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.candidates import Described, Plan
from saidwhen.search.ranking.costs import Confusions
from saidwhen.search.ranking.evidence import USUAL_BINS
from saidwhen.search.ranking.features import FEATURES, SPELLED_BY_REFERENCE
from saidwhen.search.ranking.ranker import Ranker
from saidwhen.search.ranking.wording import Wording
from saidwhen.search.scan.matches import best_of, find_matches

# A hit is accepted from NIST's threshold on, held between these. Below the lower, terms that were never said would get
# false hits. Above the upper, hits that are more likely right than wrong would be hidden.
LEAST_THRESHOLD, MOST_THRESHOLD = 0.2, 0.5
BINS_PER_SECOND = 11
# Ranked candidates score at least this, and those that the budget left unranked score less.
LEAST_SCORE = 1e-4
FUNCTION_WORD_ZIPF, RARE_QUERY_ZIPF = 5.8, 4.5

_COLUMN = {name: column for column, name in enumerate(FEATURES)}


def make_plans(query: Query, budgets: Mapping[str, Budget], confusions: Confusions) -> tuple[dict[str, Plan], float]:
    """A plan for each language, and about how many candidates they give in all."""
    plans, expected = {}, 0.0
    for code in query.readings.keys() & budgets.keys():
        wording, readings = Wording.from_query(query, code, confusions), list(map(phonemes_of, query.readings[code]))
        edits, count = budgets[code].edits(readings, wording.ranks)
        plans[code], expected = Plan(wording, sum(readings, ()), edits), expected + count
    return plans, expected


def _join(scopes: Sequence[Scope], found: Sequence[Described]) -> tuple[Described, Ints]:
    """All the candidates, and a number for each one's network that no other block's has."""
    if len(found) == 1:
        return found[0], found[0].networks
    origins = to_offsets([len(scope.wanted) for scope in scopes])
    networks = np.concatenate([part.networks + origin for part, origin in zip(found, origins, strict=False)])
    return Described(*map(np.concatenate, zip(*found, strict=True))), networks


def score(scopes: Sequence[Scope], parts: Sequence[Described], ranker: Ranker, bins: int) -> list[Places]:
    """Rank each scope's candidates. `bins` is the size of all the scopes."""
    found, networks = _join(scopes, parts)
    # The model has seen few rival words, so one that spells the query keeps at least the odds that it came with.
    scores = np.maximum(ranker.probabilities(found, networks, bins), found.rival_odds).round(4).clip(min=LEAST_SCORE)
    exact = _is_exact(found)
    places = Places(found.firsts, found.lasts, scores, exact | (scores >= _threshold(scores, bins)), found.distances)
    offsets = to_offsets([len(part.firsts) for part in parts]).tolist()
    return [_apart(places.take(slice(start, stop)), exact[start:stop]) for start, stop in pairwise(offsets)]


def _threshold(scores: Floats, bins: int) -> float:
    """Where a hit's expected gain in term-weighted value is nil, taking a small archive for one of the usual size."""
    expected, seconds = scores.sum(), max(bins, USUAL_BINS) / BINS_PER_SECOND
    return float(min(max(expected / (seconds / BETA + expected), LEAST_THRESHOLD), MOST_THRESHOLD))


def _is_exact(found: Described) -> Bools:
    """Where the reference recognizer has the query's spelling or, for a pronunciation, its phonemes as whole words."""

    def feature(name: str) -> Floats:
        return found.features[:, _COLUMN[name]]

    # `as a` has the letters of `Asa`, but is neither that word nor said like it.
    by_accident = (found.distances > 0) & (feature("respaced_commonness") >= FUNCTION_WORD_ZIPF)
    by_accident &= feature("rarest_word") < RARE_QUERY_ZIPF
    is_pronunciation = feature("commonest_word") < 0
    by_spelling = (found.spelled == SPELLED_BY_REFERENCE) & ~by_accident
    return np.asarray(by_spelling | (is_pronunciation & (feature("reference_cost") == 0)))


def _apart(places: Places, exact: Bools) -> Places:
    """Aligning may have moved two candidates onto one place."""
    if (places.firsts[1:] > places.lasts[:-1]).all():
        return places
    return places.take(best_of([(places.firsts, places.lasts, -places.scores - exact)]))


def with_unranked(query: Query, ranked: Places, scope: Scope) -> Places:
    """Add the places within the weakest distance that were not ranked, in the order of their distances."""
    block, wanted = scope
    parts = [ranked]
    for phonemes in dict.fromkeys(map(phonemes_of, query.readings[block.language])):
        limit = edits_within(WEAKEST_DISTANCE, len(phonemes))
        firsts, lasts, edits = find_matches(block.track, block.planes, block.encode(phonemes), limit, wanted)
        distances = edits / len(phonemes)
        scores = (LEAST_SCORE * 0.9 * (1 - distances)).round(6)
        parts.append(Places(firsts, lasts, scores, np.zeros(len(firsts), np.bool_), distances))
    return Places.joined(parts).take(best_of([(part.firsts, part.lasts, -part.scores) for part in parts]))
