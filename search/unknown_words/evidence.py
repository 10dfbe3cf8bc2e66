"""What tells for and against each token: the recognizers, the language, and its other uses in the block."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints, Numbering
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.languages.frequency import fine_frequencies
from saidwhen.indexer.languages.spelling import spelling_key
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.entries import words_at
from saidwhen.search.blocks.vocabulary import ALL_CAPITALS, ENDS_SENTENCE
from saidwhen.search.unknown_words.tokens import Tokens, phonemes_over

EVERYDAY_TENTHS = 40
MIXER = 1_000_003
"""Joins two keys into one."""


def evidence_on(block: Block, tokens: Tokens) -> Floats:
    """A row for each token."""
    language = get_language(block.language)
    _, examples, kinds, uses = np.unique(tokens.keys, return_index=True, return_inverse=True, return_counts=True)
    spellings = [spelling for _, spelling, _ in words_at(block, tokens.entries[examples])]
    is_listed = np.array([language.is_in_dictionary(spelling) for spelling in spellings])
    here, elsewhere = uses_here_and_elsewhere(kinds, tokens.networks)
    rivals = _rivals(block, tokens, examples, uses)[kinds]
    pairs = kinds * MIXER + np.roll(kinds, -1)
    pairs_elsewhere = np.log1p(uses_here_and_elsewhere(pairs, tokens.networks)[1])
    rival_pairs = np.stack([np.roll(kinds, 1) * MIXER + rivals, rivals * MIXER + np.roll(kinds, -1)])
    joined = _joined_commonness(block.language, spellings, pairs, tokens.commonness < EVERYDAY_TENTHS)
    columns = [
        np.log1p(tokens.oov_scores),
        tokens.commonness,
        tokens.doubts,
        tokens.dissent,
        tokens.is_name_like,
        (np.bincount(kinds, tokens.is_name_like) / uses)[kinds],
        tokens.traits & ALL_CAPITALS > 0,
        tokens.traits & ENDS_SENTENCE > 0,
        is_listed[kinds],
        np.log(tokens.lasts + 1 - tokens.firsts),
        np.log(here),
        np.log1p(elsewhere),
        np.maximum(0, np.log10(elsewhere + 0.1) + 4 - tokens.commonness / 10),  # how much commoner here than usual
        np.maximum(joined, np.roll(joined, 1)),
        pairs_elsewhere,
        np.roll(pairs_elsewhere, 1),
        np.log(uses[rivals] / uses[kinds]),
        (rivals != kinds) * np.log1p(_counts_in(pairs, rival_pairs)).sum(axis=0),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _joined_commonness(language: str, spellings: list[str], pairs: Ints, is_uncommon: Bools) -> Ints:
    """Of each token and the next as one word. `mo mentum` is only spaced wrongly, which no search minds."""
    joined, chosen = np.zeros(len(pairs), np.uint8), is_uncommon | np.roll(is_uncommon, -1)
    distinct, kinds = np.unique(pairs[chosen], return_inverse=True)
    keys = [spelling_key(spellings[pair // MIXER] + spellings[pair % MIXER]) for pair in distinct.tolist()]
    joined[chosen] = fine_frequencies(language, np.array(keys, np.int64))[kinds]
    return joined


def uses_here_and_elsewhere(keys: Ints, networks: Ints) -> tuple[Ints, Floats]:
    """How often each key comes in its own network, and in a hundred thousand tokens of the others."""
    here = _counts_of(keys * MIXER + networks)
    others = np.maximum(10_000, len(keys) - np.bincount(networks)[networks])
    return here, (_counts_of(keys) - here) * (100_000 / others)


def _counts_of(keys: Ints) -> Ints:
    _, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[kinds]


def _counts_in(keys: Ints, sought: Ints) -> Floats:
    """In a hundred thousand of the keys."""
    distinct, counts = np.unique(keys, return_counts=True)
    at = distinct.searchsorted(sought).clip(max=len(distinct) - 1)
    return np.where(distinct[at] == sought, counts[at], 0) * (100_000 / max(10_000, len(keys)))


def _rivals(block: Block, tokens: Tokens, examples: Ints, uses: Ints) -> Ints:
    """For each kind of token, the most used kind that sounds the same but for its vowels: `more` for `mawr`."""
    is_vowel, numbers = get_language(block.language).is_vowel, Numbering[tuple[str, ...]]()
    rough = {name: "" if is_vowel(name) else name for name in block.symbols}
    said = phonemes_over(block, tokens.firsts[examples], tokens.lasts[examples])
    sounds = np.array([numbers[tuple(rough[it] for it in own)] for own in said])
    ranked = np.argsort(-uses, kind="stable")
    return ranked[np.unique(sounds[ranked], return_index=True)[1]][sounds]
