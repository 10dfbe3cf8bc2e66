"""Groups of suspects that sound alike: every one that might be a word, and then the best that share no places."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.languages.frequency import fine_commonness
from saidwhen.search.unknown_words.sounds import Sounds, neighbourhoods

# How far from its seed a group reaches for any sound, and for one that is mostly in the seed's own recordings.
REACHES = (0.0, 0.0), (0.15, 0.25), (0.25, 0.35), (0.3, 0.45)
FEWEST_PLACES = 2
# Of misspelled places near a seed, by their chances.
LEAST_EXPECTED = 0.3
LEAST_SCORE = 0.1
# In log odds for each e-fold of places: a word that is often wrong is more worth mending.
SIZE_BONUS = 0.2


class Group(NamedTuple):
    language: str
    firsts: Ints
    """Its places, the most typical first."""
    lasts: Ints
    pronunciations: Sequence[Sequence[str]]
    """The commonest first."""
    features: Floats
    score: float = 0.0

    @property
    def worth(self) -> float:
        score = min(self.score, 0.999)
        return float(np.log(score / (1 - score)) + SIZE_BONUS * np.log(len(self.firsts)))


def possible_groups(sounds: Sounds) -> Iterator[Group]:
    seen = set()
    for near, distances in neighbourhoods(sounds):
        is_in_reach = distances <= REACHES[-1][1]
        near, distances = near[is_in_reach], distances[is_in_reach]
        places = np.concatenate([np.arange(sounds.offsets[it], sounds.offsets[it + 1]) for it in near.tolist()])
        if len(places) < FEWEST_PLACES or sounds.chances[places].sum() < LEAST_EXPECTED:
            continue
        sizes = sounds.offsets[near + 1] - sounds.offsets[near]
        kinds, distances, recordings = near.repeat(sizes), distances.repeat(sizes), sounds.recordings[places]
        shared = np.add.reduceat(np.isin(recordings, recordings[: sizes[0]]), sizes.cumsum() - sizes, dtype=int)
        is_beside_seed = (2 * shared > sizes).repeat(sizes)
        fits = sounds.chances[places] * (1 - distances) ** 4
        apart = _best_of_overlapping(sounds.firsts[places], sounds.lasts[places], fits)
        for anywhere, beside in REACHES:
            own = apart[distances[apart] <= np.where(is_beside_seed[apart], beside, anywhere)]
            if len(own) >= FEWEST_PLACES and (key := hash(np.sort(places[own]).tobytes())) not in seen:
                seen.add(key)
                yield _group(sounds, places[own], kinds[own], distances[own], len(apart))


def _best_of_overlapping(firsts: Ints, lasts: Ints, fits: Floats) -> Ints:
    """One place from each run of overlapping ones, the best fitting first."""
    order = np.argsort(firsts, kind="stable")
    runs = np.empty(len(order), np.int64)
    runs[order] = np.append(0, firsts[order[1:]] > np.maximum.accumulate(lasts[order])[:-1]).cumsum()
    ranked = np.argsort(-fits, kind="stable")
    return ranked[np.sort(np.unique(runs[ranked], return_index=True)[1])]


def _group(sounds: Sounds, places: Ints, kinds: Ints, distances: Floats, around: int) -> Group:
    count, chances = len(places), sounds.chances[places]
    distinct, uses = np.unique(kinds, return_counts=True)
    ranked = distinct[np.argsort(-uses, kind="stable")].tolist()
    pronunciations, main = [sounds.phonemes[it] for it in ranked], sounds.letters[ranked[0]]
    # Forms and parts of one word, as `brand` and `rebranding` are, tell of no doubt about its spelling.
    is_kin = np.array([main[:-1] in (own := sounds.letters[it]) or own[:-1] in main for it in distinct.tolist()])
    odds = np.log(chances + 0.01)
    features = [
        np.log(count),
        np.log(len(distinct)),
        np.log(around / count),
        np.log(len(set(sounds.recordings[places].tolist()))),
        count == FEWEST_PLACES,
        2 * uses.max() <= count,
        uses.max() / count,
        uses[is_kin].sum() / count,
        fine_commonness(sounds.language, main),
        chances.mean(),
        odds.mean(),
        odds.max(),
        np.sort(odds)[(count - 1) // 2],
        distances.mean(),
        distances.max(),
        np.log(len(pronunciations[0])),
        *map(_agreement, (sounds.recordings[places], *sounds.neighbours[places].T)),
        *sounds.summaries[places].mean(axis=0),
    ]
    return Group(sounds.language, sounds.firsts[places], sounds.lasts[places], pronunciations, np.array(features))


def _agreement(values: Ints) -> float:
    """The share of the values that repeat another."""
    return (len(values) - len(set(values.tolist()))) / (len(values) - 1)


def best_groups(groups: Sequence[Group], scores: Floats) -> list[Group]:
    """From the most worth mending on. One is left out if better ones have a third of its places."""
    scored = [it._replace(score=float(score)) for it, score in zip(groups, scores, strict=True) if score >= LEAST_SCORE]
    best, taken = [], set[int]()
    for group in sorted(scored, key=lambda it: -it.worth):
        spans = list(map(range, group.firsts.tolist(), (group.lasts + 1).tolist()))
        if 3 * sum(not taken.isdisjoint(span) for span in spans) < len(spans):
            best.append(group)
            taken.update(*spans)
    return best
