"""Which of a CTC recognizer's posteriors go into the network: those where an unknown word is not unlikely."""

from collections.abc import Sequence

import numpy as np

from saidwhen.indexer.alignment.combine import Alignment, to_ticks
from saidwhen.indexer.arrays import Floats, to_offsets
from saidwhen.indexer.model.posteriors import Posteriors
from saidwhen.indexer.model.transcript import Transcript
from saidwhen.indexer.selection.scores import bin_scores, with_neighbours


def select_posteriors(
    alignment: Alignment, outputs: Sequence[Transcript], scores: Floats, threshold: float
) -> Posteriors | None:
    """Those of the first best path that has any. They take the network's times, which may be another clock's."""
    rows = [row for row, path in enumerate(alignment.paths) if path.has_posteriors and path.source.is_best_path]
    if not rows:
        return None
    path, (firsts, lasts) = alignment.paths[rows[0]], alignment.word_bins(rows[0])
    tokens = next(it.tokens for it in outputs if (it.recognizer, it.rank) == (path.source.recognizer, 1))
    positions, openers, counts = np.unique(path.tokens, return_index=True, return_counts=True)
    firsts, lasts = firsts[openers], lasts[openers + counts - 1]
    doubtful = to_offsets((bin_scores(alignment, with_neighbours(scores)) >= threshold).view(np.uint8))
    is_kept = doubtful[lasts + 1] > doubtful[firsts]
    texts = [
        (tokens[at].posteriors or "") * kept for at, kept in zip(positions.tolist(), is_kept.tolist(), strict=True)
    ]
    starts, ends = to_ticks(alignment)
    return Posteriors.from_texts(starts[firsts], ends[lasts], texts)
