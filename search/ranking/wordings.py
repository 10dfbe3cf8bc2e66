"""Ranking a query as it is typed, as the lexicon says it, and as it was probably meant."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.parallel import Map
from saidwhen.search.blocks import BlockSet
from saidwhen.search.query import Query
from saidwhen.search.query.typos import correct
from saidwhen.search.ranking.acceptance import NEAR_MISS, decide
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.contradictions import contradicted
from saidwhen.search.ranking.features.describing import NO_CANDIDATES
from saidwhen.search.ranking.features.evidence import Whereabouts
from saidwhen.search.ranking.places import NOWHERE, SOUND, Candidates, Places
from saidwhen.search.ranking.planning import Plans, make_plans
from saidwhen.search.ranking.ranker import Ranker
from saidwhen.search.ranking.retrieval import find_candidates


class Wording(NamedTuple):
    """Each is ranked by itself, so that neither a stored pronunciation nor a correction can remove a hit."""

    query: Query
    is_correction: bool
    plans: Plans
    expected: float
    """About how many candidates it has."""


def plan_wordings(query: Query, forms: bool, budgets: Mapping[str, Budget], ranker: Ranker) -> list[Wording]:
    def queries() -> Iterator[tuple[Query, bool]]:
        yield query, False
        if query.given:
            yield query.without_lexicon(), False
        if text := correct(query.text, [scope for budget in budgets.values() for scope in budget.scopes]):
            with suppress(InputError):  # it may have passed a limit
                yield Query.from_text(text, query.readings), True

    return [
        Wording(it, is_correction, *make_plans(it, forms, budgets, ranker.costs)) for it, is_correction in queries()
    ]


class Scorer:
    """Ranks a wording in one set of networks after another. The sample's candidates are retrieved only once."""

    def __init__(self, wording: Wording, blocks: BlockSet, sample: Bools, ranker: Ranker, map_blocks: Map) -> None:
        self._wording, self._blocks, self._ranker, self._map_blocks = wording, blocks, ranker, map_blocks
        self._searched, self._sample = blocks.select(wording.plans), sample
        self._with_sample: Candidates | None = None

    def rank(self, networks: Bools) -> Places:
        """Retrieve, score and decide."""
        blocks, wording = self._blocks, self._wording
        candidates = self._retrieve(networks)
        if not len(candidates.firsts):
            return NOWHERE
        homes = blocks.networks_of(candidates.firsts)
        where = Whereabouts(homes, self._sample[homes], blocks.bins_in(self._sample))
        scores = self._ranker.score(candidates, where)
        contradictions = np.zeros(len(scores), np.bool_)
        likely = np.flatnonzero((scores >= NEAR_MISS) | (candidates.text_matches > 0))
        for block, origin, here in blocks.by_block(candidates.firsts[likely]):
            own = candidates.take(likely[here])
            own = own._replace(firsts=own.firsts - origin, lasts=own.lasts - origin)
            contradictions[likely[here]] = contradicted(wording.query, block, own)
        is_rare_word = all(it.is_rare_word for it in wording.plans.values())
        places = decide(candidates, scores, contradictions, where, is_rare_word)
        places = places.take(networks[blocks.networks_of(places.firsts)])
        return places._replace(kinds=np.full_like(places.kinds, SOUND)) if wording.is_correction else places

    def _retrieve(self, networks: Bools) -> Candidates:
        """With all of the sample's, unless those could change nothing."""
        if self._with_sample is not None:
            sampled = self._with_sample.take(self._sample[self._blocks.networks_of(self._with_sample.firsts)])
            return Candidates.joined([sampled, self._find(networks & ~self._sample)])
        found = self._find(networks)
        if (rest := self._sample & ~networks).any():
            if not self._ranker.weighs_others(found):
                return found
            found = Candidates.joined([found, self._find(rest)])
        self._with_sample = found
        return found

    def _find(self, networks: Bools) -> Candidates:
        if not (networks := networks & self._searched).any():
            return NO_CANDIDATES
        return self._blocks.gather(partial(find_candidates, self._wording.plans), networks, self._map_blocks)


def best_of_wordings(ranked: Sequence[Places]) -> Places:
    """A place keeps its best score, and what it is of the query as typed."""
    if len(ranked) == 1:
        return ranked[0]
    places, typed = Places.joined(ranked), ranked[0].take(ranked[0].kinds != SOUND)
    places = places.apart(-places.scores - places.accepted)
    _, ours, theirs = np.intersect1d(places.firsts, typed.firsts, return_indices=True)
    places.kinds[ours] = typed.kinds[theirs]
    return places
