"""Syllable and word bins spelled out in phonemes, so that one scan covers a network of mixed units."""

from dataclasses import replace

import numpy as np

from saidwhen.indexer.arrays import Ints, Numbering, owners, to_offsets, to_ragged
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL, Network


def to_phonemes(network: Network) -> tuple[Network, Ints]:
    """The network in phonemes, and where each old bin begins in it. A bin's arcs line up at their first vowels.

    The times stay those of the old bins.
    """
    if not network.units.any():
        return network, np.arange(network.bins + 1)
    is_vowel = get_language(network.language).is_vowel
    parts = [name.split("_") for name in network.symbols]
    numbers = Numbering[str]()
    phonemes, offsets = to_ragged([[numbers[name] for name in part] for part in parts])
    lengths = np.diff(offsets)
    vowels = np.append(np.flatnonzero(np.array([is_vowel(name) for name in numbers])[phonemes]), len(phonemes))
    onsets = vowels[np.searchsorted(vowels, offsets[:-1])] - offsets[:-1]
    onsets[onsets >= lengths] = 0

    cells = network.cells
    nuclei = onsets[cells].max(axis=1)
    widths = nuclei + (lengths - onsets)[cells].max(axis=1)
    bins = to_offsets(widths)
    old = owners(bins)
    slots = np.arange(bins[-1]) - bins[old]
    symbols = cells[old]
    places = (slots - nuclei[old])[:, None] + onsets[symbols]
    inside = (places >= 0) & (places < lengths[symbols])
    expanded = np.where(inside, phonemes[np.where(inside, offsets[symbols] + places, 0)], EPSILON)

    words = network.words
    sources = owners(words.offsets)
    opening, closing = cells[words.first_bins, sources], cells[words.last_bins, sources]
    # Where selection dropped a word's edge, the word has the whole of that bin.
    first_bins = bins[words.first_bins] + (opening >= FIRST_SYMBOL) * (nuclei[words.first_bins] - onsets[opening])
    closes = nuclei[words.last_bins] + (lengths - onsets)[closing]
    last_bins = bins[words.last_bins] + np.where(closing >= FIRST_SYMBOL, closes, widths[words.last_bins]) - 1
    return replace(
        network,
        symbols=tuple(numbers),
        cells=np.where(symbols < FIRST_SYMBOL, symbols, expanded).astype(np.min_scalar_type(len(numbers))),
        utterances=bins[network.utterances],
        timing=network.timing._replace(first_bins=bins[network.timing.first_bins]),
        turns=network.turns._replace(first_bins=bins[network.turns.first_bins]),
        words=replace(words, first_bins=first_bins.astype(np.int32), last_bins=last_bins.astype(np.int32)),
    ), bins.astype(np.int32)
