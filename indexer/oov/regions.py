"""The stretches of a network that probably hold a word that the transcript got wrong."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import TICKS_PER_SECOND, Network
from saidwhen.indexer.model.transcript import Seconds

LIKELY_PERCENT = 25


class Region(NamedTuple):
    start: Seconds
    end: Seconds
    score: float
    text: str


def likely_regions(network: Network) -> list[Region]:
    """Runs of the pivot's words with a high score, in spoken order."""
    words = network.words
    if not any(words.spellings):
        return []
    separator = get_language(network.language).word_separator
    edges = np.flatnonzero(np.diff(words.oov_scores >= LIKELY_PERCENT, prepend=False, append=False)).tolist()
    regions = []
    for first, stop in zip(edges[::2], edges[1::2], strict=True):
        # The text of `Q3` stands with `q`, though only `three` may be in doubt.
        while first and not words.texts[words.entries[first]]:
            first -= 1
        regions.append(
            Region(
                int(network.starts[words.first_bins[first]]) / TICKS_PER_SECOND,
                int(network.ends[words.last_bins[stop - 1]]) / TICKS_PER_SECOND,
                int(words.oov_scores[first:stop].max()) / 100,
                separator.join(filter(None, (words.texts[entry] for entry in words.entries[first:stop]))),
            )
        )
    return regions
