"""One corpus, aligned and scored once, on which many selections are tried."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.selection_data import Corpus
from saidwhen.indexer.alignment.combine import Alignment, align, to_network
from saidwhen.indexer.alignment.rivals import without_needless_rivals
from saidwhen.indexer.alignment.units import split
from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import EPSILON, Network
from saidwhen.indexer.model.packing import pack_network
from saidwhen.indexer.model.recipe import Recipe, Selection, Unit
from saidwhen.indexer.model.transcript import Example
from saidwhen.indexer.oov import Classifier, Evidence, Lineup, shipped_classifier
from saidwhen.indexer.oov.classifier import mean_over
from saidwhen.indexer.oov.labels import ReferenceAlignment
from saidwhen.indexer.selection import arcs, units
from saidwhen.indexer.selection.pruning import prune
from saidwhen.indexer.selection.strategies import select, select_arcs
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.engine import Engine
from saidwhen.search.evaluation import Detection, detections, evaluate, read_split
from saidwhen.search.options import Ranking, SearchOptions
from saidwhen.search.query import Query

# The oracle spares a recognized word if this share of it lies in an unknown word.
ORACLE_OVERLAP = 1 / 3


@dataclass(frozen=True)
class Scored:
    recording: str
    alignment: Alignment
    with_rivals: Alignment
    lineup: Lineup
    scores: Floats
    reference: ReferenceAlignment
    labels: Bools
    """The oracle's scores."""

    @classmethod
    def from_example(cls, example: Example, vocabulary: set[str], classifier: Classifier) -> "Scored":
        alignment = align(example.outputs, get_language(example.language))
        evidence = Evidence(alignment, example.outputs)
        reference = ReferenceAlignment.from_reference(example.reference, alignment, 0)
        scores = classifier.scores(evidence)
        kept, labels = without_needless_rivals(alignment), reference.labels(vocabulary, ORACLE_OVERLAP)
        return cls(example.recording, kept, alignment, evidence.lineup, scores, reference, labels)


def roc(recordings: Sequence[Scored], vocabulary: set[str]) -> tuple[Floats, Floats]:
    """The false-alarm and miss rates over the spoken words, as the threshold falls."""
    scores = np.concatenate(
        [mean_over(it.scores, it.reference.hypothesis_bins[0], *it.reference.bins) for it in recordings]
    )
    unknown = np.concatenate([it.reference.unknown(vocabulary) for it in recordings])
    ranked = unknown[np.argsort(-scores, kind="stable")]
    return np.cumsum(~ranked) / np.sum(~ranked), 1 - np.cumsum(ranked) / np.sum(ranked)


def found_at_20(false_alarms: Floats, misses: Floats) -> float:
    return float(1 - np.interp(0.2, false_alarms, misses))


Method = Callable[[Scored], Network]


class Result(NamedTuple):
    arcs_per_word: float
    f: float
    f_iv: float
    f_oov: float
    mtwv: float


class Trials:
    def __init__(self, corpus: Corpus, words: int | None = None) -> None:
        """Sizes are divided by `words`, which by default are the reference recognizers'."""
        self.corpus = corpus
        self.recordings = [Scored.from_example(it, corpus.vocabulary, shipped_classifier()) for it in corpus.examples]
        self.words = words or sum(len(recording.scores) for recording in self.recordings)
        self.truth = read_split(corpus.folder)
        self.queries = [Query.from_text(term, ["en"]) for term in self.truth.spoken_terms]

    def accuracies(self) -> tuple[float, float]:
        """The reference recognizers' phoneme and syllable accuracy."""
        counts = np.zeros((2, 2))
        for example, it in zip(self.corpus.examples, self.recordings, strict=True):
            language, entries = it.alignment.vocabulary.language, list(it.alignment.vocabulary.entries)
            readings = language.speak([token.text for token in example.reference.tokens])
            said = [word.phonemes for reading in readings for word in reading]
            heard = [entries[entry].phonemes for entry in it.alignment.paths[0].entries.tolist()]
            for row, unit in enumerate((Unit.PHONEME, Unit.SYLLABLE)):
                right, found = (
                    [name for word in words for name in split(word, unit, language)] for words in (said, heard)
                )
                counts[row] += Levenshtein.distance(right, found), len(right)
        return tuple(1 - counts[:, 0] / counts[:, 1])

    def index(self, method: Method) -> "Index":
        return Index(self, [(recording.recording, method(recording)) for recording in self.recordings])


class Index:
    def __init__(self, trials: Trials, networks: Sequence[tuple[str, Network]]) -> None:
        self.trials, self.networks = trials, networks
        self.block = to_block(networks)
        self.engine = Engine([Scope.whole(self.block)])

    def result(self, ranking: Ranking = Ranking.DISTANCE) -> Result:
        report = evaluate(self.trials.truth, self._detections(SearchOptions(ranking, all=True, forms=False)))
        size = sum(int(network.arcs_per_bin().sum()) for _, network in self.networks) / self.trials.words
        return Result(size, report.overall.f, report.by_class["iv"].f, report.by_class["oov"].f, report.overall.mtwv)

    def bytes_per_word(self) -> float:
        return sum(len(part) for _, network in self.networks for part in pack_network(network)) / self.trials.words

    def search_seconds(self, options: SearchOptions) -> float:
        began = time.process_time()
        for query in self.trials.queries:
            self.engine.search(query, options)
        return time.process_time() - began

    def _detections(self, options: SearchOptions) -> Iterator[Detection]:
        for query in self.trials.queries:
            for hit in detections(self.engine.search(query, options)):
                yield hit._replace(score=round(hit.score, 4))


def product(selection: Selection, **thresholds: float) -> Method:
    return lambda it: select(it.alignment, it.scores, it.lineup, Recipe(selection=selection, thresholds=thresholds))


def with_rivals(least: float) -> Method:
    """Every best path, and the rivals' arcs that have this share of the votes."""

    def method(it: Scored) -> Network:
        network = to_network(it.with_rivals)
        return prune(network, arcs.by_support(network, np.zeros(len(it.scores), np.bool_), least))

    return method


def oracle_arcs(share: float) -> Method:
    """The paper's rules, with the OOV words as the top and a random `share` of the others as the bottom."""

    def method(it: Scored) -> Network:
        bottom = ~it.labels & (_random(it, len(it.labels)) < share)
        return select_arcs(to_network(it.alignment), it.labels, bottom)

    return method


def confidence_pruning(least: float) -> Method:
    """An arc has its sources' highest confidence or, if they give none, what the bin's surest arc leaves over."""

    def method(it: Scored) -> Network:
        network = to_network(it.alignment)
        cells, own = network.cells, arcs.confidences(network)
        highest = np.full_like(own, np.nan)
        for source in range(cells.shape[1]):
            highest = np.fmax(highest, np.where(cells == cells[:, source, None], own[:, source, None], np.nan))
        left_over = 1 - np.fmax.reduce(own, axis=1, keepdims=True)
        rated = np.where(cells >= EPSILON, np.where(np.isnan(highest), left_over, highest), np.nan)
        return prune(network, (rated < least) & (rated < np.fmax.reduce(rated, axis=1, keepdims=True)))

    return method


def random_units(share: float) -> Method:
    return lambda it: to_network(it.alignment, _some_utterances(it, share))


def oracle_units(share: float) -> Method:
    """A random `share` of the utterances that hold no OOV word are in syllables."""
    return lambda it: to_network(
        it.alignment, _some_utterances(it, share) & units.by_utterance(it.alignment, it.labels.astype(float), 0.5)
    )


def _some_utterances(it: Scored, share: float) -> np.ndarray:
    return (_random(it, len(it.alignment.utterances) - 1) < share).astype(np.uint8)


def _random(it: Scored, count: int) -> Floats:
    return np.random.default_rng(list(it.recording.encode())).random(count)
