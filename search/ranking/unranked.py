"""Places within the weakest distance that the budget left unranked. They follow the rest when all are listed."""

from collections.abc import Mapping

import numpy as np

from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.scanning import in_block, matches_in
from saidwhen.search.query import Query, phonemes_of
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.distance import WEAKEST_DISTANCE, edits_within
from saidwhen.search.ranking.places import SOUND, Places
from saidwhen.search.ranking.ranker import LEAST_SCORE

# Up to this many are looked for even by a page that does not reach them, so that its total is exact.
CHEAP_ENDS = 100_000


def find_unranked(query: Query, scope: Scope) -> Places:
    """Scored in the order of their distances. They may overlap each other, and places that are ranked."""
    block, parts = scope.block, []
    for phonemes in dict.fromkeys(map(phonemes_of, query.readings[block.language])):
        limit = edits_within(WEAKEST_DISTANCE, len(phonemes))
        runs, _, found = matches_in(scope, block.encode(phonemes), limit)
        firsts, lasts, edits = in_block(runs, found)
        distances = edits / len(phonemes)
        scores = (LEAST_SCORE * 0.9 * (1 - distances)).round(6)
        parts.append(
            Places(
                firsts, lasts, scores, np.zeros(len(firsts), np.bool_), distances, np.full(len(firsts), SOUND, np.int8)
            )
        )
    return Places.joined(parts)


def expected_unranked(query: Query, budgets: Mapping[str, Budget], bins: int) -> float:
    """About how many candidate bins `find_unranked` would meet in so many of the archive's bins."""
    ends = sum(
        budgets[code].expected_ends(phonemes, edits_within(WEAKEST_DISTANCE, len(phonemes)))
        for code, phonemes in query.pronunciations()
        if code in budgets
    )
    return ends * bins / sum(budget.bins for budget in budgets.values())
