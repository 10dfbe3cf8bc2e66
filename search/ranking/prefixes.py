"""The words that begin with a prefix. Part of a word has no pronunciation, so they are found as they are written."""

import numpy as np

from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.entries import beginning_with, uses_in
from saidwhen.search.ranking.acceptance import MOST_THRESHOLD
from saidwhen.search.ranking.places import FORM, SOUND, Places


def find_prefix(prefix: str, scope: Scope) -> Places:
    """A place scores the share of the recognizers that wrote such a word. The pivot's word is enough."""
    _, firsts, lasts, lateness, votes = uses_in(scope, beginning_with(scope.block, prefix))
    kinds = np.where(lateness == 0, FORM, SOUND).astype(np.int8)
    places = Places(firsts, lasts, votes, lateness == 0, np.zeros(len(votes)), kinds).apart(lateness.astype(float))
    homes = places.lasts.searchsorted(firsts).clip(max=len(places.lasts) - 1)
    shares = np.bincount(homes, votes, len(places.lasts)).clip(max=1)
    scores = np.where(places.accepted, np.maximum(shares, MOST_THRESHOLD), shares).round(4)
    return places._replace(scores=scores, accepted=scores >= MOST_THRESHOLD)
