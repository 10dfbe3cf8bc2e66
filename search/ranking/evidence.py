"""What a query's other candidates say about each one. A name that was said once is often said again."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints

EVIDENCE = (
    "first_opinion",
    *("best_in_recording", "likely_in_recording", "spelled_in_recording", "rivals_in_recording"),
    *("same_words_in_recording", "opinion_of_same_words"),
    *("best_anywhere", "likely_elsewhere", "spelled_elsewhere", "rivals_anywhere", "same_words_elsewhere"),
    "archive_size",
)

# About 13 hours. Counts over a larger archive are scaled down to this size, so that they stay like those in training.
USUAL_BINS = 520_000


def weigh_evidence(opinions: Floats, recordings: Ints, heard: Ints, spelled: Bools, bins: int) -> Floats:
    """`opinions` are probabilities from each candidate's own features, and `recordings` never fall."""
    starts = np.flatnonzero(np.diff(recordings, prepend=-1))
    homes = np.searchsorted(recordings[starts], recordings)
    phrases = np.unique(heard, return_inverse=True)[1]
    phrases_at_home = np.unique(homes * len(heard) + phrases, return_inverse=True)[1]
    likely, spelled_here = np.bincount(homes, opinions)[homes], np.bincount(homes, spelled)[homes]
    repeats = np.bincount(phrases_at_home)[phrases_at_home]
    repeats_likely = np.bincount(phrases_at_home, opinions)[phrases_at_home] - opinions
    scale = min(1, USUAL_BINS / bins)

    odds = [opinions, _best_other(opinions, starts, homes), repeats_likely / np.maximum(1, repeats - 1)]
    odds.append(_best_other(opinions, starts[:1], np.zeros_like(homes)))
    logits = np.clip(odds, 1e-4, 1 - 1e-4)
    logits = np.log(logits / (1 - logits))
    at_home = np.log1p([likely - opinions, spelled_here - spelled, np.bincount(homes)[homes] - 1, repeats - 1])
    counts = [opinions.sum() - likely, spelled.sum() - spelled_here, np.full(len(homes), len(homes) - 1)]
    away = np.log1p(scale * np.maximum(0, [*counts, np.bincount(phrases)[phrases] - repeats]))
    size = np.full(len(homes), np.log(scale * bins / USUAL_BINS))
    return np.stack([logits[0], logits[1], *at_home, logits[2], logits[3], *away, size], axis=1)


def _best_other(opinions: Floats, starts: Ints, groups: Ints) -> Floats:
    best = np.maximum.reduceat(opinions, starts)[groups]
    is_best = opinions == best
    second = np.maximum.reduceat(np.where(is_best, 0, opinions), starts)[groups]
    return np.where(is_best & (np.bincount(groups, is_best)[groups] == 1), second, best)
