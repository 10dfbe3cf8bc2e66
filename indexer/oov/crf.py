"""A linear-chain CRF with two labels, as tables of weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints, Numbering

# A word's label depends on its own features and on its neighbours'.
NEIGHBOURS = (-1, 0, 1)
# Speech in which fewer words than this have a weight is in another language.
LEAST_SHARE_KNOWN = 0.2
MAX_LOG_ODDS = 30


class Observations(NamedTuple):
    features: Mapping[str, Floats]
    words: Sequence[str]


@dataclass(frozen=True, eq=False)
class Crf:
    """Every weight is in log odds for the label OOV."""

    edges: Mapping[str, Floats]
    """Where each feature's range is cut into steps, by name. A feature that is not observed counts as NaN."""
    weights: Mapping[str, Floats]
    """For each feature, by neighbour and step. The last step is for NaN."""
    word_weights: Sequence[Mapping[str, float]]
    """By neighbour."""
    bias: float
    wordless_bias: float
    transitions: Floats
    """From label to label."""

    def chances(self, observed: Observations) -> Floats:
        """Each word's marginal probability, by the forward-backward algorithm."""
        count = len(observed.words)
        numbers = Numbering[str]()
        words = [numbers[word] for word in observed.words]
        log_odds = np.array([[weights.get(word, 0.0) for word in numbers] for weights in self.word_weights])[:, words]
        bias = self.bias
        if log_odds.any(axis=0).mean() < LEAST_SHARE_KNOWN:
            log_odds, bias = np.zeros_like(log_odds), self.wordless_bias
        untold = np.full(count, np.nan)
        for name, edges in self.edges.items():
            log_odds += self.weights[name][:, steps_of(observed.features.get(name, untold), edges)]
        padded = np.pad(log_odds, [(0, 0), (1, 1)])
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
        names = [*edges, *fields["weights"]]
        weights = {name: _numbers(fields["weights"][name], (len(NEIGHBOURS), len(edges[name]) + 2)) for name in names}
        words = [
            dict(zip(own, _numbers(list(own.values()), (len(own),)).tolist(), strict=True))
            for own in map(dict, fields["words"])
        ]
        transitions = _numbers(fields["transitions"], (2, 2))
        if len(words) != len(NEIGHBOURS) or np.abs(transitions).max() > MAX_LOG_ODDS:
            raise ValueError("its weights are not those of a CRF")
        bias, wordless_bias = _numbers([fields["bias"], fields["wordless_bias"]], (2,)).tolist()
        return cls(edges, weights, words, bias, wordless_bias, transitions)


def steps_of(values: Floats, edges: Floats) -> Ints:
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
