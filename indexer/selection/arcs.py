"""Arc selection. Each rule marks the cells to drop."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.model.network import EPSILON, NO_CONFIDENCE, Network
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.selection.scores import by_bin

# The vote of a rival that has no confidence, or of a lower rank in an n-best list.
RUNNER_UP_VOTE = 0.2
# The share of the votes that an arc needs: one best path against three has too few, and against two enough.
LEAST_SUPPORT = 0.3
LEAST_RIVAL_SUPPORT = 0.15


def extremes(scores: Floats, share: float) -> tuple[Bools, Bools]:
    """The words in the top `share` of the scores, and those in the bottom. Words that tie at the edge are left out."""
    ordered = np.concatenate([[-np.inf], np.sort(scores), [np.inf]])
    count = round(share * len(scores))
    return scores > ordered[-2 - count], scores < ordered[1 + count]


def by_origin(network: Network, likely: Bools, unlikely: Bools) -> Bools:
    """The paper's two rules, for the words that are likely to be OOV and for those that are not.

    The first rule counts on a word-syllable recognizer to keep the known words that it drops, and waits for one.
    Among word recognizers alone, the second rule drops the lone dissenters from the pivot.
    """
    top, bottom = ~_within(network, ~likely)[:, None], _within(network, unlikely)[:, None]
    kinds = [source.kind for source in network.sources]

    def shared_by(*chosen: Kind) -> Bools:
        return _votes(network, np.array([kind in chosen for kind in kinds], np.float32)) > 0

    if set(kinds) == {Kind.WORD}:
        voters = np.array([source.is_best_path for source in network.sources], np.float32)
        return bottom & (_votes(network, voters) <= 1) & ~_of_pivot(network)
    subwords = [kind for kind in Kind if kind is not Kind.WORD]
    first, second = top & ~shared_by(*subwords), bottom & ~shared_by(Kind.WORD, Kind.FRAGMENT)
    return first | second if Kind.WORD_SYLLABLE in kinds else second


def by_support(network: Network, outvotable: Bools, rival_support: float = LEAST_RIVAL_SUPPORT) -> Bools:
    """The arcs that the pivot lacks and that have too few votes.

    A best path has one vote, and a rival has its confidence. Only in the `outvotable` words may a best path lose.
    """
    is_best = np.array([source.is_best_path for source in network.sources])
    weights = np.where(is_best, 1, RUNNER_UP_VOTE).astype(np.float32)
    if any(source.rival for source in network.sources):
        own = confidences(network)
        is_rated = np.isfinite(own).any(axis=0) & np.array([source.rival > 0 for source in network.sources])
        weights = np.where(is_rated, np.nan_to_num(own), weights)
    voters = np.count_nonzero(network.cells[:, is_best] >= EPSILON, axis=1)
    needed = np.where(_within(network, outvotable), LEAST_SUPPORT * voters, np.minimum(rival_support * voters, 1))
    return (_votes(network, weights) < needed[:, None]) & ~_of_pivot(network)


def of_subword_recognizers(network: Network, unlikely: Bools) -> Bools:
    """All that the recognizers without words say in the `unlikely` words, where one of them bears out the pivot."""
    writes_no_words = np.array([source.kind not in (Kind.WORD, Kind.WORD_SYLLABLE) for source in network.sources])
    is_borne_out = (_of_pivot(network) & writes_no_words).any(axis=1) & (network.cells[:, 0] >= EPSILON)
    return np.outer(_within(network, unlikely) & is_borne_out, writes_no_words)


def confidences(network: Network) -> Floats:
    """For each cell, the confidence in the word that spans it, or NaN."""
    words, places = network.words, np.arange(network.bins)
    found = np.full(network.cells.shape, np.nan, np.float32)
    for source in range(len(network.sources)):
        firsts, lasts, percents = (
            it[words.of(source)] for it in (words.first_bins, words.last_bins, words.confidences)
        )
        if len(firsts):
            at = np.searchsorted(firsts, places, "right") - 1
            inside = (at >= 0) & (places <= lasts[at]) & (percents[at] != NO_CONFIDENCE)
            found[inside, source] = percents[at[inside]] / 100
    return found


def _within(network: Network, chosen: Bools) -> Bools:
    """The bins of the pivot's chosen words, and those between two of them."""
    words = network.words
    return by_bin(1.0 - chosen, words.first_bins[words.of(0)], words.last_bins[words.of(0)], network.bins) == 0


def _of_pivot(network: Network) -> Bools:
    return network.cells == network.cells[:, :1]


def _votes(network: Network, weights: Floats) -> Floats:
    """For each cell, the summed weights of its arc's cells. `weights` is given by source or by cell."""
    cells = network.cells
    weights = np.broadcast_to(weights, cells.shape)
    votes = np.zeros(cells.shape, np.float32)
    for source in range(cells.shape[1]):
        votes += (cells == cells[:, source, None]) * weights[:, source, None]
    return votes
