"""Small neural networks that give a probability, stored as plain numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Floats

# With more, OpenBLAS rounds a row by its place among them, so a score would depend on the other candidates.
# With many more it starts threads, which then spin on the cores that the search needs.
ROWS_AT_ONCE = 8


@dataclass(frozen=True, eq=False)
class Perceptrons:
    """Several of one shape, whose log odds are averaged."""

    lows: Floats
    """Inputs are held to the range seen in training, outside which a network's answer means nothing."""
    highs: Floats
    means: Floats
    weights: Sequence[Floats]
    """For each layer, a matrix for each network."""
    biases: Sequence[Floats]

    @cached_property
    def _single(self) -> list[tuple[Floats, Floats]]:
        """The range and the layers in single precision, which is twice as quick."""
        pairs = (self.lows, self.highs), *zip(self.weights, self.biases, strict=True)
        return [(one.astype(np.float32), other.astype(np.float32)) for one, other in pairs]

    def log_odds(self, inputs: Floats) -> Floats:
        padded = np.zeros((len(inputs) + -len(inputs) % ROWS_AT_ONCE, len(self.lows)), np.float32)
        (lows, highs), *layers = self._single
        np.minimum(np.maximum(inputs, lows), highs, out=padded[: len(inputs)])
        values: Floats = padded.reshape(-1, 1, ROWS_AT_ONCE, len(self.lows))
        for layer, (weights, biases) in enumerate(layers):
            values = (np.maximum(values, 0, out=values) if layer else values) @ weights
            values += biases
        return values[..., 0].sum(axis=1, dtype=float).ravel()[: len(inputs)] / values.shape[1]

    def probabilities(self, inputs: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh(self.log_odds(inputs) / 2)

    def reading(self, inputs: Sequence[str], trained_on: Sequence[str]) -> "Perceptrons":
        """For other inputs, by name. One that is new is unused, and one that is gone has its mean in training."""
        if not set(inputs) & set(trained_on):
            raise ValueError("it has none of this version's features")
        picks = np.array([[new == old for old in trained_on] for new in inputs], float)
        gone = self.means * (1 - picks.sum(axis=0))
        weights = [picks @ self.weights[0], *self.weights[1:]]
        biases = [self.biases[0] + (gone @ self.weights[0])[:, None], *self.biases[1:]]
        return Perceptrons(picks @ self.lows, picks @ self.highs, picks @ self.means, weights, biases)

    def to_json(self) -> dict[str, Any]:
        return {
            "lows": self.lows.astype(np.float32),
            "highs": self.highs.astype(np.float32),
            "means": self.means.astype(np.float32),
            "weights": [np.ascontiguousarray(layer.round(5)) for layer in self.weights],
            "biases": [np.ascontiguousarray(layer.round(5)) for layer in self.biases],
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Perceptrons":
        lows, highs = (np.array(fields[name], float).reshape(len(fields["lows"])) for name in ("lows", "highs"))
        # The first release's files have no means.
        means = np.array(fields.get("means", (lows + highs) / 2), float).reshape(len(lows))
        weights, biases = ([np.array(layer, float) for layer in fields[name]] for name in ("weights", "biases"))
        if not weights or any(layer.ndim != 3 or not layer.size for layer in weights + biases):
            raise ValueError("its layers have the wrong shape")
        networks = cls(lows, highs, means, weights, biases)
        if not np.isfinite(networks.log_odds(np.stack([lows, highs, means]))).all():
            raise ValueError("its weights are not all numbers")
        return networks
