"""Fitting the ranker's opinions to marked candidates."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.errors import InputError
from saidwhen.search.ranking.features.names import FEATURES
from saidwhen.search.ranking.perceptron import Perceptrons
from saidwhen.search.ranking.ranker import Ranker, second_inputs, third_inputs
from saidwhen.search.training.labelling import LabelledCandidates

LEAST_OF_EACH = 50
# A term that is said more often than this counts no more than one that is not, since users' terms count alike.
USUAL_OCCURRENCES = 8
LISTED_WEIGHT = 1.5
LAYERS, THIRD_LAYERS = (48, 16), (12,)
BATCH, STEPS = 256, 9000


def fit_first(searches: Sequence[LabelledCandidates]) -> Perceptrons:
    inputs = np.concatenate([search.found.features for search in searches])
    right = np.concatenate([search.right for search in searches])
    # Most candidates are plainly wrong. A few of them, with the weight of all, teach as much.
    badness = inputs[:, FEATURES.index("cost")] / inputs[:, FEATURES.index("worth")]
    shares = np.where(right | (badness < 0.25), 1, np.where(badness < 0.45, 0.2, 0.05))
    return _fit(inputs, right, _weights(searches, [len(it.right) for it in searches]), shares, LAYERS, networks=1)


def fit_second(searches: Sequence[LabelledCandidates], first: Perceptrons) -> Perceptrons:
    parts = [second_inputs(first, search.found, search.where)[1:] for search in searches]
    return _fit_opinion(searches, parts, LAYERS)


def fit_third(searches: Sequence[LabelledCandidates], ranker: Ranker) -> Perceptrons | None:
    """None if too few have posteriors. It is small, since there is far less speech with them than without."""
    searches = [search for search in searches if search.found.has_posteriors.any()]
    if sum(search.right.sum() for search in searches) < 10 * LEAST_OF_EACH:
        return None
    parts = [third_inputs(ranker.second_opinions(it.found, it.where), it.found) for it in searches]
    return _fit_opinion(searches, parts, THIRD_LAYERS)


def _fit_opinion(
    searches: Sequence[LabelledCandidates], parts: Sequence[tuple[Ints, Floats]], layers: tuple[int, ...]
) -> Perceptrons:
    """Each search has its chosen candidates, and their inputs."""
    inputs = np.concatenate([part.astype(np.float32) for _, part in parts])
    right = np.concatenate([search.right[chosen] for search, (chosen, _) in zip(searches, parts, strict=True)])
    counts = [len(chosen) for chosen, _ in parts]
    opinion = _fit(inputs, right, _weights(searches, counts), np.ones(len(right)), layers, networks=4)
    listed = np.repeat([search.is_listed for search in searches], counts)
    is_enough = min(np.count_nonzero(right[listed]), np.count_nonzero(~right[listed])) >= 10 * LEAST_OF_EACH
    return _calibrated(opinion, inputs[listed], right[listed]) if is_enough else opinion


def _weights(searches: Sequence[LabelledCandidates], counts: Sequence[int]) -> Floats:
    weights = [
        (LISTED_WEIGHT if search.is_listed else 1) * min(1, USUAL_OCCURRENCES / max(1, search.right.sum()))
        for search in searches
    ]
    return np.repeat(weights, counts)


def _fit(
    inputs: Floats, right: Bools, weights: Floats, shares: Floats, layers: tuple[int, ...], networks: int
) -> Perceptrons:
    """Each row is kept with the chance of its share and its weight, whichever are below 1."""
    if min(np.count_nonzero(right), np.count_nonzero(~right)) < LEAST_OF_EACH:
        raise InputError("There is too little to train on. Give at least some minutes of speech with references.")
    chances = shares * np.minimum(1, weights)
    kept = np.random.default_rng(0).random(len(right)) < chances
    inputs, right, weights = inputs[kept], right[kept], (weights / chances)[kept].astype(np.float32)
    lows, highs = np.quantile(inputs[:: 1 + len(inputs) // 100_000], [0.0005, 0.9995], axis=0)
    inputs = np.clip(inputs, lows, highs)
    means, spreads = inputs.mean(axis=0), inputs.std(axis=0) + 0.01
    scaled = ((inputs - means) / spreads).astype(np.float32)
    fitted = [_descend(scaled, right, weights, layers, seed) for seed in range(networks)]
    matrices = [np.array(layer, float) for layer in zip(*(network.coefs_ for network in fitted), strict=True)]
    biases = [np.array(layer, float)[:, None] for layer in zip(*(it.intercepts_ for it in fitted), strict=True)]
    matrices[0] /= spreads[:, None]
    biases[0] -= (means @ matrices[0])[:, None]
    return Perceptrons(lows.astype(float), highs.astype(float), means.astype(float), matrices, biases)


def _descend(inputs: Floats, right: Bools, weights: Floats, layers: tuple[int, ...], seed: int) -> MLPClassifier:
    """With large steps and then with small ones, which settles the probabilities."""
    epochs = int(np.clip(STEPS * BATCH / len(right), 4, 20))
    network = MLPClassifier(layers, alpha=0.05, batch_size=min(BATCH, len(right)), random_state=seed, warm_start=True)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, passes in [(0.002, epochs), (0.0002, epochs // 4)]:
            network.set_params(learning_rate_init=rate, max_iter=passes).fit(inputs, right, sample_weight=weights)
    return network


def _calibrated(networks: Perceptrons, inputs: Floats, right: Bools) -> Perceptrons:
    """Drawn terms are spoken more often than real queries are, so the user's own list sets the level of the odds."""
    odds = np.concatenate([networks.log_odds(part) for part in np.array_split(inputs, 1 + len(inputs) // 10_000)])
    line = LogisticRegression(C=100).fit(odds[:, None], right)
    slope, shift = line.coef_[0, 0], line.intercept_[0]
    return replace(
        networks,
        weights=[*networks.weights[:-1], networks.weights[-1] * slope],
        biases=[*networks.biases[:-1], networks.biases[-1] * slope + shift],
    )
