"""DP-ngrams: clusters of similar phoneme strings, each matched within some edits of its centroid."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.model.network import FIRST_SYMBOL
from saidwhen.search.blocks.block import UNKNOWN_SYMBOL
from saidwhen.search.scan import Matches, Track, find_matches
from saidwhen.search.scan.matches import BREAK
from saidwhen.search.scan.planes import empty_planes, mark_cells
from saidwhen.search.topics.sequences import (
    Counts,
    Occurrences,
    SequenceSet,
    Text,
    gather,
    in_several_contexts,
    repeats,
)
from saidwhen.search.topics.speech import Speech, phoneme_code
from saidwhen.search.topics.spotter import Clues, Learned, Quotation, TrainingSet, part_of
from saidwhen.search.topics.usefulness import (
    Selector,
    Tally,
    fit_tally,
    most_useful,
    select_by_error_rate,
    select_by_usefulness,
    usefulness,
)

SHORTEST = 5
PHONEMES_PER_EDIT = 5
STRINGS_PER_TOPIC = 1500
CLUSTERS_PER_TOPIC = 500
QUOTED_EXAMPLES = 5

String = tuple[int, ...]
"""Phoneme codes."""


def learn_by_usefulness(training: TrainingSet) -> Learned:
    return _learn(training, select_by_usefulness)


def learn_by_error_rate(training: TrainingSet) -> Learned:
    return _learn(training, select_by_error_rate)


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


class Scanner:
    """The search's own scan, over a text."""

    def __init__(self, text: Text) -> None:
        codes, symbols = np.unique(text.path.codes, return_inverse=True)
        self._numbers = {code: number for number, code in enumerate(codes.tolist(), FIRST_SYMBOL)}
        count = FIRST_SYMBOL + len(codes)
        cells = (symbols + FIRST_SYMBOL).astype(np.min_scalar_type(count))
        self._planes = empty_planes(count, len(cells))
        mark_cells(self._planes, cells.reshape(-1, 1), 0)
        offsets = np.array([0, len(cells)])
        arrays = cells, (text.path.breaks * BREAK).astype(np.uint8), offsets, offsets, np.array([1])
        # Like a block's, so that the scan is not compiled a second time.
        for array in (*arrays, self._planes):
            array.setflags(write=False)
        self._track = Track(*arrays, count)

    def find(self, centroid: String, edits: int) -> Matches:
        query = np.array([self._numbers.get(code, UNKNOWN_SYMBOL) for code in centroid], np.int64)
        return find_matches(self._track, self._planes, query, edits, np.ones(1, np.bool_))


class _Centroid(NamedTuple):
    string: String
    examples: Ints
    """Some that have it exactly."""


def _learn(training: TrainingSet, select: Selector) -> Learned:
    text = Text.of(training.speeches)
    centroids = _centroids(text, training)
    radii, counts = _at_best_radii(text, [string for string, _ in centroids], training)
    kept, tally = fit_tally(
        counts, training.about, select, training.options.sequences, part_of(training.on_progress, 1, 2)
    )
    # A centroid is long enough to be a word that was said, so it is kept only with examples that have it.
    quotations = [
        Quotation(speech.recording, position, " ".join([speech.language, *speech.spell(centroids[column].string)]))
        for position, column in enumerate(kept)
        for speech in (training.speeches[example] for example in centroids[column].examples)
    ]
    return Learned(tally._asdict() | {"radii": radii[kept]}, quotations)


def _centroids(text: Text, training: TrainingSet) -> list[_Centroid]:
    options = training.options
    levels = islice(repeats(text, options.longest, options.least_count), min(SHORTEST, options.longest) - 1, None)
    lexicon, counts = gather(text, (in_several_contexts(text, level, options.longest) for level in levels))
    shortlists = [most_useful(row, STRINGS_PER_TOPIC) for row in usefulness(counts, training.about)]
    strings = _strings_of(text, lexicon, np.unique(np.concatenate(shortlists)))
    totals, table = counts.table.sum(axis=0), counts.table.tocsc()
    chosen = {
        int(own[position])
        for own in shortlists
        for position in list(cluster([strings[column] for column in own], totals[own]))[:CLUSTERS_PER_TOPIC]
    }
    return [
        _Centroid(strings[column], table.indices[table.indptr[column] : table.indptr[column + 1]][:QUOTED_EXAMPLES])
        for column in sorted(chosen)
    ]


def _strings_of(text: Text, lexicon: SequenceSet, columns: Ints) -> dict[int, String]:
    found = lexicon.take(columns).find(text)
    once = found.take(np.unique(found.sequences, return_index=True)[1])
    return {
        int(columns[sequence]): tuple(text.path.codes[first : last + 1].tolist())
        for first, last, sequence in zip(*once, strict=True)
    }


def _at_best_radii(text: Text, centroids: Sequence[String], training: TrainingSet) -> tuple[Ints, Counts]:
    """The distance at which each cluster is most useful to some topic, and its counts at that distance."""
    scanner, parts = Scanner(text), []
    edits: list[Ints] = [np.empty(0, np.int64)]
    for number, centroid in enumerate(centroids):
        part_of(training.on_progress, 0, 2)(number, len(centroids))
        matches = scanner.find(centroid, len(centroid) // PHONEMES_PER_EDIT)
        parts.append(Occurrences(matches.firsts, matches.lasts, np.full(len(matches.edits), number)))
        edits.append(matches.edits)
    found, distances = Occurrences.joined(parts), np.concatenate(edits)
    useful = [
        usefulness(text.count(found.take(distances <= radius), len(centroids)), training.about).max(axis=0)
        for radius in range(distances.max(initial=0) + 1)
    ]
    radii = np.argmax(useful, axis=0)
    return radii, text.count(found.take(distances <= radii[found.sequences]), len(centroids))


class ApproximateSpotter:
    def __init__(self, learned: Learned) -> None:
        self._tally = Tally(learned.arrays["weights"], learned.arrays["thresholds"])
        self._radii = learned.arrays["radii"].tolist()
        # A centroid whose examples have all been deleted is gone, and matches nothing.
        self._centroids: dict[int, String] = {}
        for _, position, phonemes in learned.quotations:
            language, *names = phonemes.split(" ")
            self._centroids[position] = tuple(phoneme_code(language, name) for name in names)
        self.lexicon = len(self._centroids)

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        text = Text.of(speeches)
        return self._tally.scores(text.count(self._find(text, self._tally.weights.sum(axis=0) > 0), len(self._radii)))

    def clues(self, speech: Speech, topic: int) -> Clues:
        text, weights = Text.of([speech]), self._tally.weights[topic]
        return self._find(text, weights > 0).to_clues(text.path, weights)

    def _find(self, text: Text, wanted: Bools) -> Occurrences:
        scanner, parts = Scanner(text), []
        for position, centroid in self._centroids.items():
            if wanted[position]:
                firsts, lasts, _ = scanner.find(centroid, self._radii[position])
                parts.append(Occurrences(firsts, lasts, np.full(len(firsts), position)))
        return Occurrences.joined(parts)
