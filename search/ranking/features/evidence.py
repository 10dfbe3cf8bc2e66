"""What a query's other candidates say about each one. A name that was said once is often said again.

A candidate is weighed beside those of its own recording and those of a fixed sample of the archive. So its score is the
same whichever other recordings are searched, and a filter can leave them out.
"""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.ranking.features.names import EVIDENCE
from saidwhen.search.ranking.places import Candidates

# About 13 hours. Counts over a larger sample are scaled down to this size, so that they stay like those in training.
USUAL_BINS = 520_000


class Whereabouts(NamedTuple):
    """Of candidates, among which are all of the sample's. Those of one network come together."""

    networks: Ints
    is_sampled: Bools
    sampled_bins: int

    @classmethod
    def all_sampled(cls, networks: Ints, bins: int) -> "Whereabouts":
        return cls(networks, np.ones(len(networks), np.bool_), bins)

    def take(self, chosen: Ints) -> "Whereabouts":
        return Whereabouts(self.networks[chosen], self.is_sampled[chosen], self.sampled_bins)

    def homes(self) -> tuple[Ints, Ints]:
        """Where each network's candidates begin, and each candidate's network, counted from 0."""
        is_first = np.ones(len(self.networks), np.bool_)
        is_first[1:] = self.networks[1:] != self.networks[:-1]
        return is_first.nonzero()[0], is_first.cumsum() - 1


def weigh_evidence(opinions: Floats, where: Whereabouts, found: Candidates) -> Floats:
    """`opinions` are probabilities from each candidate's own features."""
    count, (_, is_sampled, bins), (starts, homes) = len(opinions), where, where.homes()
    scale, is_text_match = min(1, USUAL_BINS / bins), found.text_matches > 0
    phrases = _numbered(found.phrases)
    phrases_at_home = _numbered(homes * count + phrases)
    likely, text_matches = np.bincount(homes, opinions)[homes], np.bincount(homes, is_text_match)[homes]
    rivals, repeats = np.bincount(homes)[homes], np.bincount(phrases_at_home)[phrases_at_home]
    repeats_likely = np.bincount(phrases_at_home, opinions)[phrases_at_home] - opinions
    repeats_elsewhere = np.bincount(phrases, is_sampled)[phrases] - repeats * is_sampled
    sampled, best_at_home = opinions * is_sampled, _best_unlike(opinions, np.arange(count), starts, homes)
    other_words = np.maximum(_best_unlike(opinions, phrases, starts, homes), _best_of_others(sampled, phrases))

    def scaled(counts: Floats | Ints) -> Floats:
        return np.log1p(scale * np.maximum(0, counts))

    same_words = repeats_likely / np.maximum(1, repeats - 1)
    anywhere = np.maximum(best_at_home, _best_of_others(sampled, homes))
    own, at_home, of_same_words, best, of_others = logit(
        np.array([opinions, best_at_home, same_words, anywhere, other_words])
    )
    evidence = {
        "first_opinion": own,
        "best_in_recording": at_home,
        "likely_in_recording": np.log1p(likely - opinions),
        "spelled_in_recording": np.log1p(text_matches - is_text_match),
        "rivals_in_recording": np.log1p(rivals - 1),
        "same_words_in_recording": np.log1p(repeats - 1),
        "opinion_of_same_words": of_same_words,
        "best_anywhere": best,
        "likely_elsewhere": scaled(sampled.sum() - likely * is_sampled),
        "spelled_elsewhere": scaled(np.count_nonzero(is_text_match & is_sampled) - text_matches * is_sampled),
        "rivals_anywhere": scaled(np.count_nonzero(is_sampled) + rivals * ~is_sampled - 1),
        "same_words_elsewhere": scaled(repeats_elsewhere),
        "archive_size": np.full(count, np.log(scale * bins / USUAL_BINS)),
        # A word that is heard far more often than the language has it may well stand for another.
        "overuse": np.log10((repeats + repeats_elsewhere) / bins) + found.feature("heard_surprise"),
        "lead_over_other_words": own - of_others,
    }
    return np.array([evidence[name] for name in EVIDENCE]).T


def logit(probabilities: Floats) -> Floats:
    held = np.minimum(np.maximum(probabilities, 1e-4), 1 - 1e-4)
    return np.log(held / (1 - held))


def _numbered(keys: Ints) -> Ints:
    """A number below their count, the same for equal keys."""
    return np.sort(keys).searchsorted(keys)


def _best_unlike(opinions: Floats, keys: Ints, starts: Ints, groups: Ints) -> Floats:
    """For each, the best in its group that has another key."""
    best = np.maximum.reduceat(opinions, starts)[groups]
    is_leader = keys == np.maximum.reduceat(np.where(opinions == best, keys, -1), starts)[groups]
    return np.where(is_leader, np.maximum.reduceat(np.where(is_leader, 0, opinions), starts)[groups], best)


def _best_of_others(opinions: Floats, keys: Ints) -> Floats:
    """The same for one group of all."""
    is_leader = keys == keys[opinions.argmax()]
    return np.where(is_leader, opinions[~is_leader].max(initial=0), opinions.max())
