"""Taking tokens out of a network's table of words, which holds most of its bytes."""

from dataclasses import replace

import numpy as np

from saidwhen.indexer.arrays import Bools, owners, to_offsets
from saidwhen.indexer.model.network import NO_CONFIDENCE, Network, Words

ELLIPSIS = "…"


def without_broken_tokens(network: Network, dropped: Bools) -> Words:
    """A rival or a subword goes once it has lost an arc. A best path's word can still be found by its spelling."""
    words = network.words
    sources = owners(words.offsets)
    losses = np.pad(np.cumsum(dropped, axis=0, dtype=np.int32), [(1, 0), (0, 0)])
    is_broken = losses[words.last_bins + 1, sources] > losses[words.first_bins, sources]
    is_rival = np.array([row > 0 and not source.is_best_path for row, source in enumerate(network.sources)])[sources]
    return _without(words, is_broken & is_rival, is_broken & _is_spare_subword(network))


def without_subwords_among_syllables(network: Network) -> Network:
    """There the arcs say nearly all that the table would."""
    words = network.words
    elided = _is_spare_subword(network) & (network.bin_units()[words.first_bins] > 0)
    return replace(network, words=_without(words, np.zeros_like(elided), elided)) if elided.any() else network


def _is_spare_subword(network: Network) -> Bools:
    """Those of the best paths but the pivot, whose tokens are the transcript that users read."""
    words = network.words
    is_spare = np.array([row > 0 and source.is_best_path for row, source in enumerate(network.sources)])
    return is_spare[owners(words.offsets)] & ~np.array(list(map(bool, words.spellings)))[words.entries]


def _without(words: Words, removed: Bools, elided: Bools) -> Words:
    """One ellipsis stands for each run of the `elided`, so that nobody takes what is left for all that was heard."""
    texts, spellings = (*words.texts, ELLIPSIS), (*words.spellings, "")
    elided = elided | np.array([pair == (ELLIPSIS, "") for pair in zip(texts, spellings, strict=True)])[words.entries]
    goes_on = elided & np.roll(elided, 1) & (np.diff(owners(words.offsets), prepend=-1) == 0)
    kept = ~(removed | goes_on)
    run_ends = np.append(np.flatnonzero(~goes_on)[1:], len(kept)) - 1
    used, entries = np.unique(np.where(elided, len(texts) - 1, words.entries)[kept], return_inverse=True)
    return replace(
        words,
        offsets=to_offsets(kept.view(np.uint8))[words.offsets],
        first_bins=words.first_bins[kept],
        last_bins=words.last_bins[run_ends[~removed[~goes_on]]],
        confidences=np.where(elided, np.uint8(NO_CONFIDENCE), words.confidences)[kept],
        entries=entries.astype(np.int32),
        texts=tuple(texts[entry] for entry in used.tolist()),
        spellings=tuple(spellings[entry] for entry in used.tolist()),
    )
