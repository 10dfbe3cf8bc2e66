"""A topic model: any method, trained on labelled recordings."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.topics.labels import Labels
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Learned, Quotation, Spotter, TrainingSet

# Stored models must open in every later release: a change to a method's arrays, or to what they mean, needs a new
# number and a reader for the old one.
FORMAT = 1
BATCH_BINS = 1_000_000

# Each method's function that learns, and its spotter. They are imported on use, since some are slow to.
_METHODS = {
    Method.AUTO: ("auto.learning:learn", "auto.spotting:AutoSpotter"),
    Method.ENWN: ("enwn:learn_extended", "enwn:EuclideanSpotter"),
    Method.ENWN_ORIGINAL: ("enwn:learn_original", "enwn:EuclideanSpotter"),
    Method.CI_NGRAM: ("ci_ngrams:learn", "ci_ngrams:ExactSpotter"),
    Method.DP_NGRAM_V1: ("dp_ngrams:learn_by_usefulness", "dp_ngrams:ApproximateSpotter"),
    Method.DP_NGRAM_V2: ("dp_ngrams:learn_by_error_rate", "dp_ngrams:ApproximateSpotter"),
    Method.TREE: ("trees:learn", "trees:TreeSpotter"),
}


@dataclass(frozen=True, eq=False)
class TopicModel:
    method: Method
    topics: Sequence[str]
    languages: Sequence[str]
    learned: Learned

    @cached_property
    def spotter(self) -> Spotter:
        kind: type[Spotter] = resolve_name(f"{__package__}.{_METHODS[self.method][1]}")
        return kind(self.learned)

    def scores(self, speeches: Sequence[Speech], on_progress: Progress = no_progress) -> Floats:
        """A row for each speech and a column for each topic. Speech in a language without examples scores 0."""
        scores = np.zeros((len(speeches), len(self.topics)))
        rows = np.flatnonzero([speech.language in self.languages for speech in speeches])
        batches = np.cumsum([speeches[row].bins for row in rows.tolist()]) // BATCH_BINS
        for batch in np.unique(batches):
            chosen = rows[batches == batch]
            scores[chosen] = self.spotter.scores([speeches[row] for row in chosen])
            on_progress(int(chosen[-1]) + 1, len(speeches))
        return scores


def accepted(scores: Floats) -> Bools:
    return scores > 0.5


def learner(method: Method) -> Callable[[TrainingSet], Learned]:
    learn: Callable[[TrainingSet], Learned] = resolve_name(f"{__package__}.{_METHODS[method][0]}")
    return learn


def train(
    speeches: Mapping[str, Speech],
    labels: Labels,
    method: Method = Method.AUTO,
    options: Options | None = None,
    on_progress: Progress = no_progress,
) -> TopicModel:
    """`speeches` has every labelled recording. From the others, `auto` learns what the archive sounds like."""
    examples = [speeches[recording] for recording in labels.recordings]
    languages, labelled = sorted({speech.language for speech in examples}), set(labels.recordings)
    others = [it for it in speeches.values() if it.recording not in labelled and it.language in languages]
    training = TrainingSet(examples, labels.about, options or Options.of(method), others, on_progress)
    return TopicModel(method, labels.topics, languages, learner(method)(training))


def pack_arrays(learned: Learned) -> bytes:
    packed = io.BytesIO()
    np.savez_compressed(packed, **learned.arrays)  # type: ignore[arg-type]
    return packed.getvalue()


def unpack_arrays(packed: bytes, quotations: Sequence[Quotation]) -> Learned:
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        return Learned(dict(arrays), quotations)
