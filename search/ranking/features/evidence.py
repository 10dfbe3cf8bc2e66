"""What a query's other candidates say about each one. A name that was said once is often said again."""

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.search.ranking.features.names import EVIDENCE
from saidwhen.search.ranking.places import Candidates

# About 13 hours. Counts over a larger archive are scaled down to this size, so that they stay like those in training.
USUAL_BINS = 520_000


def weigh_evidence(opinions: Floats, recordings: Ints, found: Candidates, bins: int) -> Floats:
    """`opinions` are probabilities from each candidate's own features, and `recordings` never fall."""
    count, scale = len(opinions), min(1, USUAL_BINS / bins)
    phrases, is_text_match = found.phrases, found.text_matches > 0
    starts = np.flatnonzero(np.diff(recordings, prepend=-1))
    homes = np.searchsorted(recordings[starts], recordings)
    phrases = np.unique(phrases, return_inverse=True)[1]
    phrases_at_home = np.unique(homes * count + phrases, return_inverse=True)[1]
    likely, text_matches = np.bincount(homes, opinions)[homes], np.bincount(homes, is_text_match)[homes]
    repeats = np.bincount(phrases_at_home)[phrases_at_home]
    repeats_likely = np.bincount(phrases_at_home, opinions)[phrases_at_home] - opinions

    def scaled(counts: Floats | Ints) -> Floats:
        return np.log1p(scale * np.maximum(0, counts))

    evidence = {
        "first_opinion": logit(opinions),
        "best_in_recording": logit(_best_other(opinions, starts, homes)),
        "likely_in_recording": np.log1p(likely - opinions),
        "spelled_in_recording": np.log1p(text_matches - is_text_match),
        "rivals_in_recording": np.log1p(np.bincount(homes)[homes] - 1),
        "same_words_in_recording": np.log1p(repeats - 1),
        "opinion_of_same_words": logit(repeats_likely / np.maximum(1, repeats - 1)),
        "best_anywhere": logit(_best_other(opinions, starts[:1], np.zeros_like(homes))),
        "likely_elsewhere": scaled(opinions.sum() - likely),
        "spelled_elsewhere": scaled(is_text_match.sum() - text_matches),
        "rivals_anywhere": scaled(np.full(count, count - 1)),
        "same_words_elsewhere": scaled(np.bincount(phrases)[phrases] - repeats),
        "archive_size": np.full(count, np.log(scale * bins / USUAL_BINS)),
        # A word that is heard far more often than the language has it may well stand for another.
        "overuse": np.log10(np.bincount(phrases)[phrases] / bins).clip(min=-7) + found.feature("heard_surprise"),
        "lead_over_other_words": logit(opinions) - logit(_best_of_other_words(opinions, phrases)),
    }
    return np.array([evidence[name] for name in EVIDENCE]).T


def logit(probabilities: Floats) -> Floats:
    held = np.minimum(np.maximum(probabilities, 1e-4), 1 - 1e-4)
    return np.log(held / (1 - held))


def _best_other(opinions: Floats, starts: Ints, groups: Ints) -> Floats:
    best = np.maximum.reduceat(opinions, starts)[groups]
    is_best = opinions == best
    second = np.maximum.reduceat(np.where(is_best, 0, opinions), starts)[groups]
    return np.where(is_best & (np.bincount(groups, is_best)[groups] == 1), second, best)


def _best_of_other_words(opinions: Floats, phrases: Ints) -> Floats:
    is_leader = phrases == phrases[opinions.argmax()]
    return np.where(is_leader, opinions[~is_leader].max(initial=0), opinions.max())
