"""Taking arcs out of a network."""

from dataclasses import replace

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.indexer.model.network import DROPPED, EPSILON, FIRST_SYMBOL, LONG_SILENCE_TICKS, Network, Words
from saidwhen.indexer.selection.tokens import without_broken_tokens


def prune(network: Network, marked: Bools) -> Network:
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
        words=_moved_words(without_broken_tokens(network, cells == DROPPED), moved),
        timing=network.timing._replace(first_bins=moved[network.timing.first_bins]),
        turns=network.turns._replace(first_bins=moved[network.turns.first_bins]),
    )


def _new_places(kept: Bools) -> Ints:
    return to_offsets(kept.view(np.uint8))


def _needed(network: Network, sounding: Bools) -> Bools:
    """The last bin holds the length, and some bridge what would become a silence that no hit may cross."""
    sounding[-1] = True
    places = np.flatnonzero(sounding)
    opens_silence = network.starts[places[1:]] - network.ends[places[:-1]] > LONG_SILENCE_TICKS
    return sounding | np.append(False, opens_silence)[np.searchsorted(places, np.arange(network.bins))]


def _moved_words(words: Words, moved: Ints) -> Words:
    firsts = moved[words.first_bins]
    return replace(words, first_bins=firsts, last_bins=np.maximum(moved[words.last_bins + 1] - 1, firsts))
