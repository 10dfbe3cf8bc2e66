"""Taking arcs out of a network."""

from dataclasses import replace

import numpy as np

from indexer.arrays import Bools, Ints, owners, to_offsets
from indexer.network import DROPPED, EPSILON, FIRST_SYMBOL, LONG_SILENCE_TICKS, Network, Words


def without(network: Network, marked: Bools) -> Network:
    """A bin that would lose all its arcs keeps them. One that is left with only an epsilon has no more use."""
    is_arc = network.cells >= EPSILON
    marked = marked & is_arc & (is_arc & ~marked).any(axis=1, keepdims=True)
    if not marked.any():
        return network
    cells = np.where(marked, DROPPED, network.cells)
    kept = _needed(network, cells.max(axis=1) >= FIRST_SYMBOL)
    used = np.bincount(cells.ravel(), minlength=len(network.symbols)) > 0
    used[:FIRST_SYMBOL] = True
    moved = _new_places(kept)
    lengths = np.diff(moved[network.utterances])
    return replace(
        network,
        symbols=tuple(name for name, is_used in zip(network.symbols, used.tolist(), strict=True) if is_used),
        cells=_new_places(used).astype(np.int32)[cells[kept]],
        starts=network.starts[kept],
        ends=network.ends[kept],
        utterances=to_offsets(lengths[lengths > 0]),
        units=network.units[lengths > 0],
        words=_moved_words(network, cells, moved),
    )


def _new_places(kept: Bools) -> Ints:
    return to_offsets(kept.view(np.uint8))


def _needed(network: Network, sounding: Bools) -> Bools:
    """The last bin holds the length, and some bridge what would become a silence that no hit may cross."""
    sounding[-1] = True
    places = np.flatnonzero(sounding)
    opens_silence = network.starts[places[1:]] - network.ends[places[:-1]] > LONG_SILENCE_TICKS
    return sounding | np.append(False, opens_silence)[np.searchsorted(places, np.arange(network.bins))]


def _moved_words(network: Network, cells: Ints, moved: Ints) -> Words:
    """A token goes once it has lost an arc, unless it is the reference's, or a best path's word with a spelling."""
    words = network.words
    sources = owners(words.offsets)
    losses = np.pad(np.cumsum(cells == DROPPED, axis=0, dtype=np.int32), [(1, 0), (0, 0)])
    is_whole = losses[words.last_bins + 1, sources] == losses[words.first_bins, sources]
    is_best = np.array([not row or source.is_best_path for row, source in enumerate(network.sources)])
    words = _only(words, is_whole | (is_best[sources] & ~_is_spare_subword(words)))
    firsts = moved[words.first_bins]
    return replace(words, first_bins=firsts, last_bins=np.maximum(moved[words.last_bins + 1] - 1, firsts))


def without_spelled_subwords(network: Network) -> Network:
    """Among syllables, the arcs say nearly all that a subword's entry in the table of words would."""
    words = network.words
    spare = _is_spare_subword(words) & (network.bin_units()[words.first_bins] > 0)
    return replace(network, words=_only(words, ~spare)) if spare.any() else network


def _is_spare_subword(words: Words) -> Bools:
    """The reference's tokens are the transcript that users read, and a word may be found by its spelling."""
    has_spelling = np.array(list(map(bool, words.spellings)))
    return (owners(words.offsets) > 0) & ~has_spelling[words.entries]


def _only(words: Words, kept: Bools) -> Words:
    used, entries = np.unique(words.entries[kept], return_inverse=True)
    return replace(
        words,
        offsets=_new_places(kept)[words.offsets],
        first_bins=words.first_bins[kept],
        last_bins=words.last_bins[kept],
        confidences=words.confidences[kept],
        entries=entries.astype(np.int32),
        texts=tuple(words.texts[entry] for entry in used.tolist()),
        spellings=tuple(words.spellings[entry] for entry in used.tolist()),
    )
