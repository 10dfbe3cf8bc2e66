"""Whether lattice rivals and lower ranks belong in a network."""

from dataclasses import replace

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment, regrouped_times, to_ticks
from saidwhen.indexer.alignment.grid import Grid
from saidwhen.indexer.model.network import FIRST_SYMBOL, TICKS_PER_SECOND


def without_needless_rivals(alignment: Alignment) -> Alignment:
    """Beside another recognizer's best path, they add more false hits than true ones.

    A short channel may keep one recognizer's, which are too few to do harm.
    """
    count = alignment.grid.best_paths
    offering = {path.source.recognizer for path in alignment.paths if not path.source.is_best_path}
    if not offering or count < 2 or (alignment.is_short and len(offering) == 1):
        return alignment
    cells = alignment.grid.cells[:, :count]
    kept = np.flatnonzero(cells.max(axis=1) >= FIRST_SYMBOL)  # the bins that only the rivals filled go too
    starts, ends = regrouped_times(*to_ticks(alignment), kept, kept)
    return replace(
        alignment,
        paths=alignment.paths[:count],
        grid=Grid(cells[kept], [np.searchsorted(kept, bins) for bins in alignment.grid.bins[:count]], count),
        starts=starts / TICKS_PER_SECOND,
        ends=ends / TICKS_PER_SECOND,
        utterances=np.unique(np.searchsorted(kept, alignment.utterances)),
    )
