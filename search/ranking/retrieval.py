"""Retrieval: a query's candidates in one block, by sound, through the vocabulary and in the posteriors."""

import numpy as np

from saidwhen.search.blocks import Scope
from saidwhen.search.ranking.encoded_query import letters_in
from saidwhen.search.ranking.features.describing import NO_CANDIDATES, describe
from saidwhen.search.ranking.places import UNMEASURED, Candidates
from saidwhen.search.ranking.planning import Plan, Plans
from saidwhen.search.ranking.posterior_matches import find_posterior_matches
from saidwhen.search.ranking.proposals import NO_PROPOSALS, PROPOSAL
from saidwhen.search.ranking.sound_matches import propose_by_sound
from saidwhen.search.ranking.spelled_matches import propose_by_spelling
from saidwhen.search.ranking.word_matches import find_kin


def find_candidates(plans: Plans, scope: Scope) -> Candidates:
    block, plan = scope.block, plans[scope.block.language]
    pricing, kin = plan.pricing_in(block), find_kin(block, plan.slots)
    by_sound = propose_by_sound(scope, plan, pricing)
    parts = [*by_sound, propose_by_spelling(scope, plan, kin), _propose_by_posteriors(scope, plan)]
    proposals = np.concatenate(parts).view(PROPOSAL)
    return describe(block, plan, pricing, kin, proposals) if len(proposals) else NO_CANDIDATES


def _propose_by_posteriors(scope: Scope, plan: Plan) -> np.ndarray:
    if not scope.block.frames or plan.posterior_edits < 0:
        return NO_PROPOSALS
    letters = plan.query.letters[letters_in(plan.query, plan.usual)]
    firsts, lasts = find_posterior_matches(scope, scope.block.frames, letters, plan.posterior_edits)
    found = np.zeros(len(firsts), PROPOSAL)
    found["first"], found["last"], found["cost"] = firsts, lasts, 2 + 1 / (1 + lasts - firsts)
    found["reading"], found["distance"] = plan.usual, UNMEASURED
    return found.view(np.uint8)
