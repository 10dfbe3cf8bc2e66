"""What `auto` listens for: short runs of phonemes, and the phonemes of whole words, on every path through a network.

Stored models rely on these keys and values.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.model.network import DROPPED, EPSILON
from saidwhen.search.blocks.block import Unpacked
from saidwhen.search.topics.sequences import MULTIPLIER
from saidwhen.search.topics.speech import PhonemeString, Speech
from saidwhen.search.topics.spotter import Clues

RUN_WEIGHTS = {3: 1.2, 4: 1.0, 5: 0.8}
WORD_WEIGHT, STEM_WEIGHT, PAIR_WEIGHT = 3.0, 2.1, 1.7
STEM = 4
RIVAL_SHARE = 0.2
MOST_PATHS = 12
# Zipf frequencies. A subword has none, so it counts as running speech does.
RAREST, USUAL, COMMONEST = 2.5, 5.5, 7.5

_POWERS = np.cumprod(np.full(64, MULTIPLIER))
_WORD, _STEM, _PAIR = (np.uint64(salt) for salt in (0x243F6A8885A308D3, 0x13198A2E03707344, 0xA4093822299F31D0))


class Bag(NamedTuple):
    keys: Ints
    """Distinct and sorted."""
    values: Floats


def bag_of(speech: Speech) -> Bag:
    """A sequence's strength, times its expected count over the paths, with diminishing returns."""
    found = [pair for network in speech.networks for pair in occurrences_in(speech, network)]
    keys, which = np.unique(np.concatenate([own.keys for _, own in found]), return_inverse=True)
    counts = np.bincount(which, np.concatenate([np.full(len(own.keys), share) for share, own in found]))
    strengths = np.bincount(which, np.concatenate([share * own.weights for share, own in found])) / counts
    return Bag(keys, (strengths * np.where(counts < 1, np.sqrt(counts), 1 + np.log(counts))).astype(np.float32))


def occurrences_in(speech: Speech, network: int) -> Iterator[tuple[float, Clues]]:
    """For each of the network's paths, its share of the count and what it holds. The pivot comes first."""
    whole, voters = speech.block.whole([network]), len(speech.block.members[network].recognizers)
    cells, consensus = whole.track.grid(0)[:, :MOST_PATHS], speech.consensus(whole)
    shares = np.where(np.arange(cells.shape[1]) < voters, 1, RIVAL_SHARE)
    for source, share in enumerate(shares / shares.sum()):
        own, is_voter = cells[:, source], source < voters
        path = speech.path(whole, np.where(own == DROPPED if is_voter else own < EPSILON, consensus, own))
        # A rival has words only here and there, so it takes the pivot's edges.
        yield share, _occurrences(path, *_words(whole, source * is_voter, path))


def _words(network: Unpacked, source: int, path: PhonemeString) -> tuple[Ints, Floats]:
    """Where each word begins on the path, and the rarity of each phoneme's word."""
    words, vocabulary = network.words, network.block.vocabulary
    own = slice(words.word_offsets[source], words.word_offsets[source + 1])
    entries = words.entries[own]
    is_spelled = vocabulary.letter_offsets[entries + 1] > vocabulary.letter_offsets[entries]
    zipf = np.append(USUAL, np.where(is_spelled, vocabulary.commonness[entries] / 10, USUAL))
    holders = np.searchsorted(words.firsts[own], path.bins - network.runs.origins[0], "right")
    starts = np.flatnonzero((np.diff(holders, prepend=-1) > 0) | path.breaks)
    return starts, (COMMONEST + 0.5 - np.clip(zipf, RAREST, COMMONEST))[holders]


def _occurrences(path: PhonemeString, starts: Ints, rarities: Floats) -> Clues:
    """Keys have 32 bits. An occurrence weighs its strength, which is higher in rarer words."""
    codes, stretches = path.codes, np.cumsum(path.breaks)
    kinds: list[tuple[Ints, Ints, Ints, float]] = []
    runs = {1: codes}
    for length in range(2, max(RUN_WEIGHTS) + 1):
        runs[length] = runs[length - 1][:-1] * MULTIPLIER + codes[length - 1 :]
    for length, weight in RUN_WEIGHTS.items():
        firsts = np.arange(len(runs[length]))
        kinds.append((runs[length], firsts, firsts + length - 1, weight))
    if len(codes):
        lengths = np.diff(starts, append=len(codes))
        places = np.arange(len(codes)) - np.repeat(starts, lengths)
        words, ends = np.add.reduceat(codes * _POWERS[places % len(_POWERS)], starts), starts + lengths - 1
        stems = starts[lengths >= STEM]
        kinds += [
            (words ^ _WORD, starts, ends, WORD_WEIGHT),
            (runs[STEM][stems] ^ _STEM, stems, stems + STEM - 1, STEM_WEIGHT),
            ((words[:-1] ^ _PAIR) * MULTIPLIER + words[1:], starts[:-1], ends[1:], PAIR_WEIGHT),
        ]
    keys, firsts, lasts = (np.concatenate([kind[field] for kind in kinds]) for field in range(3))
    weights = np.repeat([kind[3] for kind in kinds], [len(kind[0]) for kind in kinds])
    sums = np.append(0, np.cumsum(rarities))
    strengths = weights * ((sums[lasts + 1] - sums[firsts]) / (lasts + 1 - firsts)) ** 0.7
    whole = stretches[firsts] == stretches[lasts]
    keys = (keys * MULTIPLIER >> np.uint64(32)).astype(np.uint32)
    return Clues(path, firsts[whole], lasts[whole], keys[whole], strengths[whole])
