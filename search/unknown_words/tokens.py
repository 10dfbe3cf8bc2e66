"""The pivot's words as they are written, with what makes each one doubtful."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints, owners
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.network import ABSENT, FIRST_SYMBOL, NO_CONFIDENCE
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.entries import spelling_keys
from saidwhen.search.blocks.vocabulary import CAPITAL, ENDS_SENTENCE
from saidwhen.search.scan import Track


class Tokens(NamedTuple):
    """`ABC` is one token, though it is spoken as three words."""

    networks: Ints
    firsts: Ints
    lasts: Ints
    entries: Ints
    keys: Ints
    """The same for a token in any case and with any punctuation."""
    spoken_words: Ints
    traits: Ints
    commonness: Ints
    oov_scores: Ints
    doubts: Floats
    """How far its confidence lies below its recognizer's usual one, in percent. 0 without confidences."""
    dissent: Floats
    """The share of the other recognizers' phonemes that differ from it."""
    opens_sentence: Bools

    @property
    def is_name_like(self) -> Bools:
        return (self.traits & CAPITAL > 0) & ~self.opens_sentence


def tokens_of(block: Block) -> Tokens:
    whole, vocabulary = block.whole(np.arange(len(block.members))), block.vocabulary
    words = whole.words
    pivots = words.path_offsets[:-1]
    lows, highs = words.word_offsets[pivots], words.word_offsets[pivots + 1]
    offsets = np.append(0, np.cumsum(highs - lows))
    networks = owners(offsets)
    own = np.arange(offsets[-1]) + (lows - offsets[:-1])[networks]
    is_written = np.diff(block.arrays["text_offsets"])[words.entries[own]] > 0
    heads = np.flatnonzero(is_written | (own == lows[networks]))
    sizes = np.diff(heads, append=len(own))
    networks, entries, tails = networks[heads], words.entries[own[heads]], own[heads + sizes - 1]
    firsts, lasts = words.firsts[own[heads]], words.firsts[tails] + words.spans[tails]
    traits, confidences = vocabulary.traits[entries], np.minimum.reduceat(words.confidences[own], heads)
    doubts = np.where(confidences == NO_CONFIDENCE, 0, words.usual_confidences[pivots][networks] - confidences)
    return Tokens(
        networks,
        firsts,
        lasts,
        entries,
        np.add.reduceat(spelling_keys(block)[words.entries[own]].astype(np.int64), heads),
        sizes,
        traits,
        vocabulary.fine_commonness[entries],
        np.maximum.reduceat(words.oov_scores[own], heads),
        doubts,
        _dissent(whole.track, words.voters, firsts, lasts),
        (np.roll(traits, 1) & ENDS_SENTENCE > 0) | (np.diff(networks, prepend=-1) > 0),
    )


def _dissent(track: Track, voters: Ints, firsts: Ints, lasts: Ints) -> Floats:
    offsets, shares = track.bin_offsets, np.zeros(len(track.flags) + 1)
    for network in np.flatnonzero(voters > 1).tolist():
        cells, own = track.grid(network), shares[offsets[network] + 1 : offsets[network + 1] + 1]
        for other in cells.T[1 : voters[network]]:
            own += ((other != cells[:, 0]) & (other != ABSENT)) / (voters[network] - 1)
    totals = shares.cumsum(out=shares)
    dissent: Floats = (totals[lasts + 1] - totals[firsts]) / (lasts + 1 - firsts)
    return dissent


def phonemes_over(block: Block, firsts: Ints, lasts: Ints) -> list[Phonemes]:
    """The pivot's phonemes over each span."""
    unpacked = block.around(firsts, lasts)
    track, (firsts, lasts) = unpacked.track, unpacked.spans
    runs = track.bin_offsets.searchsorted(firsts, "right") - 1
    origins = track.bin_offsets[runs]
    return [
        tuple(block.symbols[it] for it in track.grid(run)[first : last + 1, 0].tolist() if it >= FIRST_SYMBOL)
        for run, first, last in np.stack([runs, firsts - origins, lasts - origins], axis=1).tolist()
    ]
