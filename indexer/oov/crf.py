"""A linear-chain CRF with two labels, as tables of weights. CRFsuite fits it, and NumPy applies it."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from indexer.arrays import Bools, Floats, Ints, Numbering

# A word's label depends on its own features and on its neighbours'.
NEIGHBOURS = (-1, 0, 1)
STEPS = 10
LEAST_WORD_COUNT = 20
# Speech in which fewer words than this have a weight is in another language. So that the other features can do
# without the words, every third chain is fitted without them.
LEAST_SHARE_KNOWN = 0.2
WORDLESS_EVERY = 3
L1, L2 = 0.5, 30.0
# A few hours of speech hold few distinct unknown words, which are then easily learnt by heart.
FEW_WORDS, L2_FOR_FEW = 100_000, 100.0
ITERATIONS = 60
CHAIN_WORDS = 1000
MAX_LOG_ODDS = 30


class Observed(NamedTuple):
    features: Mapping[str, Floats]
    words: Sequence[str]


@dataclass(frozen=True, eq=False)
class Crf:
    """Every weight is in log odds for the label OOV."""

    edges: Mapping[str, Floats]
    """Where each feature's range is cut into steps."""
    weights: Mapping[str, Floats]
    """For each feature, by neighbour and step. The last step is for NaN."""
    word_weights: Sequence[Mapping[str, float]]
    """By neighbour."""
    bias: float
    wordless_bias: float
    transitions: Floats
    """From label to label."""

    def chances(self, observed: Observed) -> Floats:
        """Each word's marginal probability, by the forward-backward algorithm."""
        count = len(observed.words)
        numbers = Numbering[str]()
        words = [numbers[word] for word in observed.words]
        said = np.array([[weights.get(word, 0.0) for word in numbers] for weights in self.word_weights])[:, words]
        bias = self.bias
        if said.any(axis=0).mean() < LEAST_SHARE_KNOWN:
            said, bias = np.zeros_like(said), self.wordless_bias
        for name, edges in self.edges.items():
            said += self.weights[name][:, _steps(observed.features[name], edges)]
        padded = np.pad(said, [(0, 0), (1, 1)])
        own = bias + sum(padded[row, 1 + shift : 1 + shift + count] for row, shift in enumerate(NEIGHBOURS))
        odds = np.exp(np.clip(own, -MAX_LOG_ODDS, MAX_LOG_ODDS))
        moves = np.exp(self.transitions)
        odds = _forward(odds, moves) * _forward(odds[::-1], moves.T)[::-1] / odds
        return odds / (1 + odds)

    def to_json(self) -> dict[str, Any]:
        return {
            "bias": self.bias,
            "wordless_bias": self.wordless_bias,
            "transitions": self.transitions.tolist(),
            "edges": {name: edges.tolist() for name, edges in self.edges.items()},
            "weights": {name: weights.tolist() for name, weights in self.weights.items()},
            "words": self.word_weights,
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Crf":
        edges = {name: _numbers(values, (len(values),)) for name, values in dict(fields["edges"]).items()}
        weights = {name: _numbers(fields["weights"][name], (len(NEIGHBOURS), len(edges[name]) + 2)) for name in edges}
        words = [
            dict(zip(own, _numbers(list(own.values()), (len(own),)).tolist(), strict=True))
            for own in map(dict, fields["words"])
        ]
        transitions = _numbers(fields["transitions"], (2, 2))
        if len(words) != len(NEIGHBOURS) or np.abs(transitions).max() > MAX_LOG_ODDS:
            raise ValueError("its weights are not those of a CRF")
        bias, wordless_bias = _numbers([fields["bias"], fields["wordless_bias"]], (2,)).tolist()
        return cls(edges, weights, words, bias, wordless_bias, transitions)

    @classmethod
    def fit(cls, chains: Sequence[tuple[Observed, Bools]]) -> "Crf":
        labels = np.concatenate([labels for _, labels in chains])
        edges = {
            name: _edges(np.concatenate([observed.features[name] for observed, _ in chains]), labels)
            for name in chains[0][0].features
        }
        counts = Counter(word for observed, _ in chains for word in observed.words)
        words = sorted(word for word, count in counts.items() if word and count >= LEAST_WORD_COUNT)
        # Attributes are numbered: the bias, then for each neighbour each feature's steps, the words, `other`, `hidden`.
        origins = np.cumsum([0, *(len(own) + 2 for own in edges.values())])
        width = origins[-1] + len(words) + 2
        numbers = {word: number for number, word in enumerate(words)}

        def attributes(observed: Observed, is_wordless: bool) -> Ints:
            columns = [_steps(observed.features[name], own) for name, own in edges.items()]
            said = [len(words) + 1 if is_wordless else numbers.get(word, len(words)) for word in observed.words]
            own = np.column_stack([*columns, said]) + origins
            shifted = [1 + row * width + np.roll(own, -shift, axis=0) for row, shift in enumerate(NEIGHBOURS)]
            return np.hstack([np.zeros((len(own), 1), np.int64), *shifted])

        chained = ((attributes(it, place % WORDLESS_EVERY == 1), own) for place, (it, own) in enumerate(chains))
        found, transitions = _train(chained, 1 + len(NEIGHBOURS) * width, L2_FOR_FEW if len(labels) < FEW_WORDS else L2)
        table = found[1:].reshape(len(NEIGHBOURS), width)
        *by_feature, by_word = np.split(table[:, :-2], origins[1:], axis=1)
        by_word = (by_word - table[:, -2:-1]).round(3)
        return cls(
            edges,
            {name: weights.round(3) for name, weights in zip(edges, by_feature, strict=True)},
            [{word: weight for word, weight in zip(words, row, strict=True) if weight} for row in by_word.tolist()],
            round(float(found[0] + table[:, -2].sum()), 3),
            round(float(found[0] + table[:, -1].sum()), 3),
            transitions.round(3),
        )


def _steps(values: Floats, edges: Floats) -> Ints:
    return np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values.round(3)))


def _forward(odds: Floats, moves: Floats) -> Floats:
    """The odds of each label, given the words up to it."""
    (stay, enter), (leave, go_on) = moves.tolist()
    chain = accumulate(odds.tolist(), lambda last, own: own * (enter + last * go_on) / (stay + last * leave))
    return np.fromiter(chain, np.float64, len(odds))


def _numbers(values: Any, shape: tuple[int, ...]) -> Floats:
    array = np.array(values, np.float64)
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError("a table of weights has the wrong shape, or a gap")
    return array


def _edges(values: Floats, labels: Bools) -> Floats:
    """Quantiles with both labels weighing the same, or the few OOV words would all share one step."""
    known = np.isfinite(values)
    values, labels = values[known], labels[known]
    if not len(values):
        return np.empty(0)
    order = np.argsort(values, kind="stable")
    mass = np.cumsum(np.where(labels, 1 / max(1, labels.sum()), 1 / max(1, (~labels).sum()))[order])
    return np.unique(values[order][np.searchsorted(mass, mass[-1] * np.arange(1, STEPS) / STEPS)].round(3))


def _train(chains: Iterator[tuple[Ints, Bools]], attributes: int, l2: float) -> tuple[Floats, Floats]:
    import pycrfsuite

    names = np.array([str(number) for number in range(attributes)], object)
    trainer = pycrfsuite.Trainer("lbfgs", {"c1": L1, "c2": l2, "max_iterations": ITERATIONS}, verbose=False)
    for rows, labels in chains:
        for part in np.array_split(np.arange(len(rows)), math.ceil(len(rows) / CHAIN_WORDS)):
            trainer.append(names[rows[part]].tolist(), np.where(labels[part], "1", "0").tolist())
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
