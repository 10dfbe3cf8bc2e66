"""Fitting a CRF with CRFsuite, and reading its weights back as tables."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints, to_offsets
from saidwhen.indexer.oov.crf import NEIGHBOURS, Crf, Observations, steps_of

LEAST_WORD_COUNT = 20
# So that the other features can do without the words in another language, every third chain is fitted without them.
WORDLESS_EVERY = 3
ITERATIONS = 60
CHAIN_WORDS = 1000


class Regularization(NamedTuple):
    """How far the data is trusted. An attribute with a smaller value pays more for the same effect."""

    steps: int
    is_linear: bool
    """One weight for a feature, rather than one for each of its steps."""
    values: tuple[float, float, float]
    """By neighbour."""
    l2: float


AMPLE = Regularization(10, False, (1, 1, 1), 30)
# A few hours of speech hold few distinct unknown words, which are then easily learnt by heart.
SCARCE = Regularization(24, True, (1, 3, 1), 2400)
FEW_WORDS = 100_000
L1 = 0.5
BIAS_VALUE = 30.0


def fit_crf(chains: Sequence[tuple[Observations, Bools]]) -> Crf:
    labels = np.concatenate([labels for _, labels in chains])
    regularization = SCARCE if len(labels) < FEW_WORDS else AMPLE
    columns = {name: np.concatenate([it.features[name] for it, _ in chains]) for name in chains[0][0].features}
    edges = {name: _edges(column, labels, regularization.steps) for name, column in columns.items()}
    counts = Counter(word for observed, _ in chains for word in observed.words)
    words = sorted(word for word, count in counts.items() if word and count >= LEAST_WORD_COUNT)
    numbers = {word: number for number, word in enumerate(words)}

    # The table has a row for each neighbour. Its columns are each feature's steps, the words, `other` and `hidden`.
    origins = to_offsets([len(own) + 2 for own in edges.values()])
    attributes = np.arange(origins[-1] + len(words) + 2)
    values: Floats = np.ones(len(attributes))
    for name, first, stop in zip(edges, origins, origins[1:], strict=False) if regularization.is_linear else ():
        attributes[first : stop - 1], values[first : stop - 1] = first, _slope(columns[name], edges[name])
    attributes = 1 + attributes + len(attributes) * np.arange(len(NEIGHBOURS))[:, None]
    values = np.outer(regularization.values, values)

    def describe(observed: Observations, is_wordless: bool) -> tuple[Ints, Floats]:
        steps = [steps_of(observed.features[name], own) for name, own in edges.items()]
        word_columns = [len(words) + 1 if is_wordless else numbers.get(word, len(words)) for word in observed.words]
        own = np.column_stack([*steps, word_columns]) + origins
        places = np.hstack([row * values.shape[1] + np.roll(own, -shift, 0) for row, shift in enumerate(NEIGHBOURS)])
        return np.insert(attributes.take(places), 0, 0, axis=1), np.insert(values.take(places), 0, BIAS_VALUE, axis=1)

    described = ((*describe(it, place % WORDLESS_EVERY == 1), own) for place, (it, own) in enumerate(chains))
    found, transitions = _train(described, 1 + values.size, regularization.l2)
    bias, table = found[0] * BIAS_VALUE, found[attributes] * values
    *by_feature, by_word = np.split(table[:, :-2], origins[1:], axis=1)
    by_word = (by_word - table[:, -2:-1]).round(3)
    return Crf(
        edges,
        {name: weights.round(3) for name, weights in zip(edges, by_feature, strict=True)},
        [{word: weight for word, weight in zip(words, row, strict=True) if weight} for row in by_word.tolist()],
        round(float(bias + table[:, -2].sum()), 3),
        round(float(bias + table[:, -1].sum()), 3),
        transitions.round(3),
    )


def _edges(values: Floats, labels: Bools, steps: int) -> Floats:
    """Quantiles with both labels weighing the same, or the few OOV words would all share one step."""
    known = np.isfinite(values)
    values, labels = values[known], labels[known]
    if not len(values):
        return np.empty(0)
    order = np.argsort(values, kind="stable")
    mass = np.cumsum(np.where(labels, 1 / max(1, labels.sum()), 1 / max(1, (~labels).sum()))[order])
    return np.unique(values[order][np.searchsorted(mass, mass[-1] * np.arange(1, steps) / steps)].round(3))


def _slope(values: Floats, edges: Floats) -> Floats:
    """Each step's mean value, in standard deviations from the mean of all."""
    values = values[np.isfinite(values)]
    if not len(values):
        return np.zeros(1)
    steps, scaled = steps_of(values, edges), (values - values.mean()) / (values.std() or 1)
    used = np.unique(steps)
    return np.interp(np.arange(len(edges) + 1), used, np.bincount(steps, scaled)[used] / np.bincount(steps)[used])


def _train(chains: Iterator[tuple[Ints, Floats, Bools]], attributes: int, l2: float) -> tuple[Floats, Floats]:
    import pycrfsuite

    names = np.array([str(number) for number in range(attributes)], object)
    settings = {"c1": L1, "c2": l2, "max_iterations": ITERATIONS, "feature.minfreq": -1e30}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for rows, values, labels in chains:
        for part in np.array_split(np.arange(len(rows)), math.ceil(len(rows) / CHAIN_WORDS)):
            items = map(dict, map(zip, names[rows[part]].tolist(), values[part].tolist()))
            trainer.append(list(items), np.where(labels[part], "1", "0").tolist())
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "crf")
        trainer.train(path)
        with pycrfsuite.Tagger().open(path) as tagger:
            fitted = tagger.info()
    weights, transitions = np.zeros(attributes), np.zeros((2, 2))
    for (attribute, label), weight in fitted.state_features.items():
        weights[int(attribute)] += weight if label == "1" else -weight
    for (before, after), weight in fitted.transitions.items():
        transitions[int(before), int(after)] = weight
    return weights, transitions
