"""The words that begin with a prefix. Part of a word has no pronunciation, so they are found as they are written."""

import numpy as np

from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.block import wanted_uses
from saidwhen.search.blocks.entries import beginning_with, votes_of
from saidwhen.search.ranking.acceptance import MOST_THRESHOLD
from saidwhen.search.ranking.places import FORM, SOUND, Places


def find_prefix(prefix: str, scope: Scope) -> Places:
    """A place scores the share of the recognizers that wrote such a word. The pivot's word is enough."""
    words = scope.block.words
    uses, _ = wanted_uses(words, beginning_with(scope.block, prefix), scope.wanted)
    votes = votes_of(scope, uses)
    uses, votes = uses[votes > 0], votes[votes > 0]
    firsts = words.firsts[uses].astype(np.int64)
    lasts, paths = firsts + words.spans[uses], words.word_offsets.searchsorted(uses, "right") - 1
    lateness = paths - words.path_offsets[scope.block.networks_of(firsts)]
    kinds = np.where(lateness == 0, FORM, SOUND).astype(np.int8)
    places = Places(firsts, lasts, votes, lateness == 0, np.zeros(len(uses)), kinds).apart(lateness.astype(float))
    homes = places.lasts.searchsorted(firsts).clip(max=len(places.lasts) - 1)
    shares = np.bincount(homes, votes, len(places.lasts)).clip(max=1)
    scores = np.where(places.accepted, np.maximum(shares, MOST_THRESHOLD), shares).round(4)
    return places._replace(scores=scores, accepted=scores >= MOST_THRESHOLD)
