"""Small neural networks that give a probability, stored as plain numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Floats


@dataclass(frozen=True, eq=False)
class Perceptrons:
    """Several of one shape, whose log odds are averaged."""

    lows: Floats
    """Inputs are held to the range seen in training, outside which a network's answer means nothing."""
    highs: Floats
    weights: Sequence[Floats]
    """For each layer, a matrix for each network."""
    biases: Sequence[Floats]

    def log_odds(self, inputs: Floats) -> Floats:
        values = np.minimum(np.maximum(inputs, self.lows), self.highs)
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (np.maximum(values, 0, out=values) if layer else values) @ weights
            values += biases
        return values[:, :, 0].sum(axis=0) / len(values)

    def probabilities(self, inputs: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh(self.log_odds(inputs) / 2)

    def to_json(self) -> dict[str, Any]:
        return {
            "lows": self.lows.astype(np.float32),
            "highs": self.highs.astype(np.float32),
            "weights": [np.ascontiguousarray(layer.round(5)) for layer in self.weights],
            "biases": [np.ascontiguousarray(layer.round(5)) for layer in self.biases],
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any], inputs: int) -> "Perceptrons":
        lows, highs = (np.array(fields[name], float).reshape(inputs) for name in ("lows", "highs"))
        weights, biases = ([np.array(layer, float) for layer in fields[name]] for name in ("weights", "biases"))
        if not weights or any(layer.ndim != 3 or not layer.size for layer in weights + biases):
            raise ValueError("its layers have the wrong shape")
        networks = cls(lows, highs, weights, biases)
        if not np.isfinite(networks.log_odds(np.stack([lows, highs]))).all():
            raise ValueError("its weights are not all numbers")
        return networks
