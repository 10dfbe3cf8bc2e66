"""Which rules each selection applies, and at what thresholds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment, to_network
from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.recipe import UNITS, Recipe, Selection, Thresholds
from saidwhen.indexer.oov import Lineup
from saidwhen.indexer.selection import arcs, units
from saidwhen.indexer.selection.pruning import prune
from saidwhen.indexer.selection.scores import with_neighbours
from saidwhen.indexer.selection.tokens import without_subwords_among_syllables

# Set on the train splits of Earnings-21 and LibriSpeech: python -m benchmarks.selection --train
DEFAULTS: Mapping[Lineup, Thresholds] = {
    Lineup.LONE: Thresholds(arc_share=0.5, unit_threshold=0.05, auto_unit_threshold=0.01, auto_arc_threshold=0.02),
    Lineup.WORDS: Thresholds(arc_share=0.9, unit_threshold=0.05, auto_unit_threshold=0.005, auto_arc_threshold=0.02),
    Lineup.SUBWORDS: Thresholds(arc_share=0.7, unit_threshold=0.12, auto_unit_threshold=0.1, auto_arc_threshold=0.03),
}


def select(alignment: Alignment, scores: Floats, lineup: Lineup, recipe: Recipe) -> Network:
    """`scores` gives each of the pivot's words its probability of lying in an unknown word."""
    selection, thresholds = recipe.selection, replace(DEFAULTS[lineup], **recipe.thresholds)
    if selection is Selection.AUTO and (recipe.unit or alignment.is_short):
        selection = Selection.NONE
    if recipe.unit:
        network = to_network(alignment, np.full(len(alignment.utterances) - 1, UNITS.index(recipe.unit), np.uint8))
        if network.pivot_words < len(scores):  # phoneme recognizers alone, to which all is unknown
            scores = np.ones(network.pivot_words)
    elif selection is Selection.AUTO:
        network = to_network(*units.by_word(alignment, scores, thresholds.auto_unit_threshold))
    elif selection in (Selection.UNIT, Selection.BOTH):
        network = to_network(alignment, units.by_utterance(alignment, scores, thresholds.unit_threshold))
        network = without_subwords_among_syllables(network)
    else:
        network = to_network(alignment)
    if selection is Selection.AUTO:
        outvoted = arcs.by_support(network, scores < thresholds.auto_arc_threshold)
        needless = arcs.of_subword_recognizers(network, with_neighbours(scores) < thresholds.auto_arc_threshold)
        network = prune(network, outvoted | needless)
    elif selection in (Selection.ARC, Selection.BOTH):
        network = select_arcs(network, *arcs.extremes(scores, thresholds.arc_share))
    return replace(network, words=replace(network.words, oov_scores=np.rint(100 * scores).astype(np.uint8)))


def posterior_threshold(alignment: Alignment, lineup: Lineup, recipe: Recipe) -> float:
    """Posteriors go where subwords would."""
    is_whole = recipe.selection is Selection.NONE or alignment.is_short
    return 0 if is_whole else replace(DEFAULTS[lineup], **recipe.thresholds).auto_arc_threshold


def select_arcs(network: Network, likely: Bools, unlikely: Bools) -> Network:
    """The paper's rules are for a network of best paths, so weak rivals go first."""
    network = prune(network, arcs.by_support(network, np.zeros_like(likely)))
    return prune(network, arcs.by_origin(network, likely, unlikely))
