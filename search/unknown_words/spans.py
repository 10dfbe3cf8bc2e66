"""Runs of a few tokens that may stand for one misspelled word, and what tells for and against each."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.vocabulary import CAPITAL, NUMERAL, UNDIVIDED
from saidwhen.search.unknown_words.evidence import MIXER, evidence_on, uses_here_and_elsewhere
from saidwhen.search.unknown_words.tokens import Tokens, tokens_of

MOST_TOKENS = 3
# A span has at least one token that is doubtful in one of these ways, or is written like a name.
# The regions that are likely by themselves are too few: a recognizer alone has about six an hour.
LEAST_OOV_PERCENT, RARE_TENTHS, LEAST_DOUBT, LEAST_DISSENT = 3, 33, 30, 0.3
MOST_DOUBTFUL_TOKENS = 40_000
SUMMARY = slice(25)
"""The features that describe a span as a whole, which its group is judged by too."""


class Spans(NamedTuple):
    firsts: Ints
    lasts: Ints
    keys: Ints
    """The same for spans of the same words."""
    neighbours: Ints
    """The keys of the tokens before and after each."""
    features: Floats


def doubtful_spans(block: Block) -> Spans | None:
    if not len(block.arrays["texts"]):
        return None
    tokens = tokens_of(block)
    if not len(doubtful := _doubtful(tokens)):
        return None
    evidence = evidence_on(block, tokens)
    parts = [_spans_of(block, tokens, evidence, doubtful, length) for length in range(1, MOST_TOKENS + 1)]
    return Spans._make(map(np.concatenate, zip(*parts, strict=True))) if len(parts[0].firsts) else None


def _doubtful(tokens: Tokens) -> Ints:
    found = np.flatnonzero(
        (tokens.oov_scores >= LEAST_OOV_PERCENT)
        | (tokens.commonness < RARE_TENTHS)
        | (tokens.doubts >= LEAST_DOUBT)
        | (tokens.dissent >= LEAST_DISSENT)
        | tokens.is_name_like
    )
    return found[np.argsort(tokens.oov_scores[found], kind="stable")[-MOST_DOUBTFUL_TOKENS:]]


def _spans_of(block: Block, tokens: Tokens, evidence: Floats, doubtful: Ints, length: int) -> Spans:
    count = len(tokens.keys)
    heads = np.unique(doubtful[:, None] - np.arange(length))
    inside = heads[(heads >= 0) & (heads + length <= count), None] + np.arange(length)
    is_one_network = tokens.networks[inside[:, 0]] == tokens.networks[inside[:, -1]]
    inside = inside[is_one_network & ~(tokens.traits[inside] & (NUMERAL | UNDIVIDED)).any(axis=1)]
    heads, tails = inside[:, 0], inside[:, -1]
    before, after = np.maximum(heads - 1, 0), np.minimum(tails + 1, count - 1)
    keys = tokens.keys
    for step in range(1, length):
        keys = keys * MIXER + np.roll(tokens.keys, -step)
    firsts, lasts = tokens.firsts[heads], tokens.lasts[tails]
    starts, ends = block.ticks(firsts, lasts)
    columns = [
        np.full(len(heads), length),
        tokens.spoken_words[inside].sum(axis=1),
        np.log(lasts + 1 - firsts),
        np.log((ends - starts) / (lasts + 1 - firsts)),
        *(np.log1p(it[heads]) for it in uses_here_and_elsewhere(keys, tokens.networks)),
        tokens.traits[after] & NUMERAL > 0,
        evidence[inside].mean(axis=1),
        tokens.traits[heads] & CAPITAL > 0,
        block.chunks.voters[tokens.networks[heads]] > 1,
        block.chunks.usual_confidences[block.chunks.path_offsets[tokens.networks[heads]]] >= 0,
        *(evidence[it] for it in (heads, tails, before, after)),
    ]
    neighbours = np.stack([tokens.keys[before], tokens.keys[after]], axis=1)
    return Spans(firsts, lasts, keys[heads], neighbours, np.column_stack(columns).astype(np.float32))
