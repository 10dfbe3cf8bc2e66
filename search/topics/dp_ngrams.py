"""DP-ngrams: clusters of similar phoneme strings, each matched within some edits of its centroid."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.model.network import FIRST_SYMBOL
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.blocks.block import UNKNOWN_SYMBOL
from saidwhen.search.scan import Track, find_matches
from saidwhen.search.scan.matches import BREAK
from saidwhen.search.scan.planes import own_codes, to_planes
from saidwhen.search.topics.ci_ngrams import Selector, find_ci_ngrams, fit_tally, tally
from saidwhen.search.topics.sequences import Counts, Occurrences, SequenceSet, Text
from saidwhen.search.topics.speech import Speech, phoneme_code
from saidwhen.search.topics.spotter import Clues, Learned, Quotation, TrainingSet, part_of
from saidwhen.search.topics.usefulness import select_by_error_rate, select_by_usefulness, usefulness

SHORTEST = 5
PHONEMES_PER_EDIT = 5
STRINGS_PER_TOPIC = 1500
CLUSTERS_PER_TOPIC = 500
QUOTED_EXAMPLES = 5

String = tuple[int, ...]
"""Phoneme codes."""


def _learn(training: TrainingSet, select: Selector) -> Learned:
    text, options = Text.of(training.speeches), training.options
    lexicon, exact = find_ci_ngrams(text, options, min(SHORTEST, options.longest))
    columns, centroids = _centroids(text, lexicon, exact, training.about)
    radii, counts = _at_best_radii(text, centroids, training)
    kept, arrays = fit_tally(counts, training, select, part_of(training.on_progress, 1, 2))
    # A centroid is long enough to be a word that was said, so it is kept only with examples that have it.
    holders = exact.table[:, columns[kept]].T.tolil().rows
    quotations = [
        Quotation(speech.recording, position, " ".join([speech.language, *speech.spell(centroids[number])]))
        for position, number in enumerate(kept)
        for speech in (training.speeches[example] for example in holders[position][:QUOTED_EXAMPLES])
    ]
    return Learned({**arrays, "radii": radii[kept]}, quotations)


learn_by_usefulness = partial(_learn, select=select_by_usefulness)
learn_by_error_rate = partial(_learn, select=select_by_error_rate)


def _centroids(text: Text, lexicon: SequenceSet, counts: Counts, about: Bools) -> tuple[Ints, list[String]]:
    """Their columns in the lexicon, and their phonemes."""
    shortlists = select_by_usefulness(counts, about, STRINGS_PER_TOPIC)
    strings, totals = _strings_of(text, lexicon, np.unique(np.concatenate(shortlists))), counts.table.sum(axis=0)
    chosen = np.zeros(len(totals), np.bool_)
    for own in shortlists:
        positions = list(cluster([strings[column] for column in own], totals[own]))
        chosen[own[positions[:CLUSTERS_PER_TOPIC]]] = True
    columns = np.flatnonzero(chosen)
    return columns, [strings[column] for column in columns.tolist()]


def cluster(strings: Sequence[String], counts: Sequence[float]) -> Iterator[int]:
    """The position of each cluster's centroid.

    The first string that is in no cluster takes all free ones within its permissible distance. The centroid is the
    member with the least sum of distances to the members' occurrences.
    """
    letters = {code: chr(number) for number, code in enumerate({code for string in strings for code in string})}
    texts = ["".join(letters[code] for code in string) for string in strings]
    distances = process.cdist(texts, texts, scorer=Levenshtein.distance, dtype=np.uint8)
    free, weights = np.ones(len(strings), np.bool_), np.array(counts)
    for leader, string in enumerate(strings):
        if free[leader]:
            members = np.flatnonzero(free & (distances[leader] <= len(string) // PHONEMES_PER_EDIT))
            free[members] = False
            yield int(members[(distances[np.ix_(members, members)] @ weights[members]).argmin()])


def _strings_of(text: Text, lexicon: SequenceSet, columns: Ints) -> dict[int, String]:
    found = lexicon.take(columns).find(text)
    once = found.take(np.unique(found.sequences, return_index=True)[1])
    return {
        int(columns[sequence]): tuple(text.path.codes[first : last + 1].tolist())
        for first, last, sequence in zip(*once, strict=True)
    }


def _at_best_radii(text: Text, centroids: Sequence[String], training: TrainingSet) -> tuple[Ints, Counts]:
    """The distance at which each cluster is most useful to some topic, and its counts at that distance."""
    widest = [len(centroid) // PHONEMES_PER_EDIT for centroid in centroids]
    found, distances = _scan(text, dict(enumerate(centroids)), widest, part_of(training.on_progress, 0, 2))
    useful = [
        usefulness(text.count(found.take(distances <= radius), len(centroids)), training.about).max(axis=0)
        for radius in range(distances.max(initial=0) + 1)
    ]
    radii = np.argmax(useful, axis=0)
    return radii, text.count(found.take(distances <= radii[found.sequences]), len(centroids))


def _scan(
    text: Text, centroids: Mapping[int, String], radii: Sequence[int], on_progress: Progress = no_progress
) -> tuple[Occurrences, Ints]:
    """The search's own scan, over a text: the matches of numbered centroids, and each one's edits."""
    codes, symbols = np.unique(text.path.codes, return_inverse=True)
    numbers = {code: number for number, code in enumerate(codes.tolist(), FIRST_SYMBOL)}
    count = FIRST_SYMBOL + len(codes)
    cells = (symbols + FIRST_SYMBOL).astype(np.min_scalar_type(count))
    planes = to_planes(own_codes(count), [cells.reshape(-1, 1)])
    offsets = np.array([0, len(cells)])
    arrays = cells, (text.path.breaks * BREAK).astype(np.uint8), offsets, offsets, np.array([1])
    track, parts = Track(*arrays, count), [np.empty((4, 0), np.int64)]
    for done, (number, centroid) in enumerate(centroids.items()):
        on_progress(done, len(centroids))
        query = np.array([numbers.get(code, UNKNOWN_SYMBOL) for code in centroid], np.int64)
        firsts, lasts, edits = find_matches(track, planes, query, radii[number])
        parts.append(np.array([firsts, lasts, np.full(len(firsts), number), edits]))
    firsts, lasts, sequences, edits = np.hstack(parts)
    return Occurrences(firsts, lasts, sequences), edits


class ApproximateSpotter:
    def __init__(self, learned: Learned) -> None:
        self._arrays, self._radii = learned.arrays, learned.arrays["radii"].tolist()
        # A centroid whose examples have all been deleted is gone, and matches nothing.
        self._centroids: dict[int, String] = {}
        for _, position, phonemes in learned.quotations:
            language, *names = phonemes.split(" ")
            self._centroids[position] = tuple(phoneme_code(language, name) for name in names)
        self.lexicon = len(self._centroids)

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        text = Text.of(speeches)
        found, _ = _scan(text, self._centroids, self._radii)
        return tally(text.count(found, len(self._radii)).frequencies(), self._arrays)

    def clues(self, speech: Speech, topic: int) -> Clues:
        text, weights = Text.of([speech]), self._arrays["weights"][topic]
        own = {position: centroid for position, centroid in self._centroids.items() if weights[position] > 0}
        found, _ = _scan(text, own, self._radii)
        return found.to_clues(text.path, weights)
