"""Which rules each selection applies, and at what thresholds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from indexer.alignment import Alignment, to_network
from indexer.alignment.combine import best_paths_only
from indexer.arrays import Bools, Floats
from indexer.network import Network
from indexer.oov import Lineup
from indexer.recipe import UNITS, Recipe, Selection, Thresholds
from indexer.selection import arcs, units
from indexer.selection.dropping import without

# Set on Earnings-21's train split: python -m benchmarks.selection --train
# Sets with subwords share the CRF of several word recognizers, and so its thresholds on the score.
DEFAULTS: Mapping[Lineup, Thresholds] = {
    Lineup.LONE: Thresholds(arc_share=0.5, unit_threshold=0.05, auto_unit_threshold=0.01, auto_arc_threshold=0.02),
    Lineup.WORDS: Thresholds(arc_share=0.9, unit_threshold=0.05, auto_unit_threshold=0.005, auto_arc_threshold=0.02),
    Lineup.SUBWORDS: Thresholds(arc_share=0.3, unit_threshold=0.05, auto_unit_threshold=0.005, auto_arc_threshold=0.02),
}
# `auto` leaves a shorter recording whole: there is next to nothing to save, and too little to judge by.
LEAST_AUTO_WORDS = 100
# Beside this many recognizers, each one's rivals add more false hits than true ones.
VOTERS_WITHOUT_RIVALS = 3


def select(alignment: Alignment, scores: Floats, lineup: Lineup, recipe: Recipe) -> Network:
    """`scores` gives each of the reference's words its probability of lying in an unknown word."""
    selection, thresholds = recipe.selection, replace(DEFAULTS[lineup], **recipe.thresholds)
    if selection is Selection.AUTO and (recipe.unit or len(scores) < LEAST_AUTO_WORDS):
        selection = Selection.NONE
    is_crowded = alignment.grid.best_paths >= VOTERS_WITHOUT_RIVALS
    if selection in (Selection.AUTO, Selection.ARC, Selection.BOTH) and is_crowded:
        alignment = best_paths_only(alignment)
    if recipe.unit:
        network = to_network(alignment, np.full(len(alignment.utterances) - 1, UNITS.index(recipe.unit), np.uint8))
    elif selection is Selection.AUTO:
        network = to_network(*units.by_word(alignment, scores, thresholds.auto_unit_threshold))
    elif selection in (Selection.UNIT, Selection.BOTH):
        network = to_network(alignment, units.by_utterance(alignment, scores, thresholds.unit_threshold))
    else:
        network = to_network(alignment)
    if selection is Selection.AUTO:
        return without(network, arcs.by_support(network, scores < thresholds.auto_arc_threshold))
    if selection in (Selection.ARC, Selection.BOTH):
        return select_arcs(network, *arcs.extremes(scores, thresholds.arc_share))
    return network


def select_arcs(network: Network, likely: Bools, unlikely: Bools) -> Network:
    """The paper's rules are for a network of best paths, so weak rivals go first."""
    network = without(network, arcs.by_support(network, np.zeros_like(likely)))
    return without(network, arcs.by_origin(network, likely, unlikely))
