"""The places of a block that probably hold one misspelled word, and how each is written and said."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.languages import Phonemes
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.context import texts_over
from saidwhen.search.ranking.heard import bare
from saidwhen.search.unknown_words.spans import SUMMARY, Spans
from saidwhen.search.unknown_words.tokens import phonemes_over

LEAST_CHANCE = 0.04
MOST_WORDINGS = 8000
# A single phoneme is like too many others, and a long run is no word.
FEWEST_PHONEMES, MOST_PHONEMES = 2, 24


class HeardWords(NamedTuple):
    text: str
    phonemes: Phonemes


class Suspects(NamedTuple):
    firsts: Ints
    lasts: Ints
    chances: Floats
    neighbours: Ints
    summaries: Floats
    kinds: Ints
    """Each place's position among the wordings."""
    wordings: Sequence[HeardWords]


def suspects_among(block: Block, spans: Spans, chances: Floats) -> Suspects:
    # A wording is kept or dropped with all its places, or a name that is mostly right would seem mostly wrong.
    _, examples, kinds, counts = np.unique(spans.keys, return_index=True, return_inverse=True, return_counts=True)
    totals = np.bincount(kinds, chances)
    likely = np.flatnonzero(totals >= LEAST_CHANCE * counts)
    likely = likely[np.argsort(-totals[likely], kind="stable")[:MOST_WORDINGS]]
    firsts, lasts = spans.firsts[examples[likely]], spans.lasts[examples[likely]]
    numbers, wordings = np.full(len(totals), -1), list[HeardWords]()
    for kind, text, phonemes in zip(
        likely, texts_over(block, firsts, lasts), phonemes_over(block, firsts, lasts), strict=True
    ):
        if (text := bare(text)) and FEWEST_PHONEMES <= len(phonemes) <= MOST_PHONEMES:
            numbers[kind] = len(wordings)
            wordings.append(HeardWords(text, phonemes))
    kept = np.flatnonzero(numbers[kinds] >= 0)
    places = spans.firsts, spans.lasts, chances, spans.neighbours, spans.features[:, SUMMARY], numbers[kinds]
    return Suspects._make([*(it[kept] for it in places), wordings])
