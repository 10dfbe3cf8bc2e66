"""Learning from the examples and from the rest of the archive.

The examples' topics first spread to the unlabelled recordings that are like them. A linear model is then fitted to the
examples and those guesses together, for the recordings that are indexed later.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from saidwhen.indexer.arrays import Bools, Floats, Ints, to_offsets
from saidwhen.indexer.parallel import Progress
from saidwhen.search.topics.auto.calibration import calibrate
from saidwhen.search.topics.auto.features import bag_of
from saidwhen.search.topics.auto.regression import regress
from saidwhen.search.topics.auto.similarity import diffused, similarities
from saidwhen.search.topics.auto.spotting import digest, rarity
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Learned, Quotation, TrainingSet, part_of

# Unlabelled recordings join the examples up to these totals, since time grows with the cube of their number.
MOST_RECORDINGS, MOST_BINS = 2500, 6_000_000
EXAMPLE_RIDGE, GUESS_RIDGE = 0.1, 2.0
DIFFUSED_SHARE, HALF_TRUSTED = 0.4, 20
MOST_WEIGHTS_PER_TOPIC, MOST_WEIGHTS = 60_000, 4_000_000


def learn(training: TrainingSet) -> Learned:
    speeches = [*training.speeches, *_companions(training)]
    labelled, report = len(training.about), part_of(training.on_progress, 1, 2)
    keys, vectors = _vectors(speeches, part_of(training.on_progress, 0, 2))
    holders = np.bincount(vectors.indices, minlength=len(keys))
    vectors.data *= rarity(holders, len(speeches))[vectors.indices]
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    kernel = similarities(vectors)
    report(1, 4)
    guesses = _guess(kernel, training.about)
    report(2, 4)
    targets = np.concatenate([training.about.astype(np.float64), guesses])
    fit = regress(kernel, targets, np.repeat([EXAMPLE_RIDGE, GUESS_RIDGE], [labelled, len(guesses)]))
    calibration = calibrate(fit.held_out, targets, fit.strangers, fit.held_out[labelled:])
    verdicts = np.concatenate([training.about, (guesses + calibration.probabilities(fit.held_out[labelled:])) / 2])
    report(3, 4)

    # A held-out example counted among its sequences' holders. A new recording must too, or the calibration is off.
    rescaled = rarity(holders + 1, len(speeches) + 1) / rarity(holders, len(speeches))
    weights = _largest_weights(vectors, fit.coefficients, rescaled)
    offsets = weights.T @ (vectors.mean(axis=0) / rescaled) + fit.origin
    kept = (holders > 1) | (np.diff(weights.indptr) > 0)
    weights = weights[kept]
    arrays = {
        "keys": keys[kept],
        "holders": holders[kept].astype(np.uint16),
        "recordings": np.array(len(speeches)),
        "weights": weights.data,
        "weight_topics": weights.indices.astype(np.int32),
        "weight_offsets": weights.indptr.astype(np.int32),
        "offsets": offsets,
        "verdicts": verdicts.astype(np.float32),
        "calibration": np.array(calibration),
    }
    return Learned(arrays, [Quotation(speech.recording, row, digest(speech)) for row, speech in enumerate(speeches)])


def _companions(training: TrainingSet) -> list[Speech]:
    """A fair sample of the unlabelled recordings."""
    order = np.random.default_rng(0).permutation(len(training.unlabelled))
    chosen = [training.unlabelled[it] for it in order[: max(0, MOST_RECORDINGS - len(training.speeches))]]
    spare = MOST_BINS - sum(speech.bins for speech in training.speeches)
    return chosen[: np.searchsorted(np.cumsum([speech.bins for speech in chosen]), spare)]


def _vectors(speeches: Sequence[Speech], on_progress: Progress) -> tuple[Ints, sparse.csr_array]:
    """The keys of all sequences, and a row of their values for each speech."""
    bags = []
    for done, speech in enumerate(speeches):
        on_progress(done, len(speeches))
        bags.append(bag_of(speech))
    keys = np.sort(np.concatenate([bag.keys for bag in bags]))
    keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
    columns = np.concatenate([np.searchsorted(keys, bag.keys).astype(np.int32) for bag in bags])
    offsets = to_offsets([len(bag.keys) for bag in bags]).astype(np.int32)
    values = np.concatenate([bag.values for bag in bags])
    return keys, sparse.csr_array((values, columns, offsets), (len(bags), len(keys)))


def _guess(kernel: Floats, about: Bools) -> Floats:
    """Probabilities for the rows after the examples."""
    labelled, truth = len(about), about.astype(np.float64)
    if labelled == len(kernel):
        return truth[:0]
    # Among a handful of recordings, even a stranger has nearest neighbours.
    share = DIFFUSED_SHARE / (1 + (HALF_TRUSTED / (len(kernel) - labelled)) ** 2)
    kernel = (1 - share) * kernel[:, :labelled] + share * diffused(kernel)[:, :labelled]
    fit = regress(kernel[:labelled], truth, np.full(labelled, EXAMPLE_RIDGE))
    outputs = kernel[labelled:] @ fit.coefficients - fit.origin
    return calibrate(fit.held_out, truth, fit.strangers, outputs).probabilities(outputs)


def _largest_weights(vectors: sparse.csr_array, coefficients: Floats, scales: Floats) -> sparse.csr_array:
    """A row for each sequence and a column for each topic."""
    most = min(MOST_WEIGHTS_PER_TOPIC, MOST_WEIGHTS // coefficients.shape[1])
    columns = []
    for own in coefficients.T:
        weights = (own @ vectors) * scales
        if len(weights) > most:
            weights[np.argpartition(np.abs(weights), -most)[:-most]] = 0
        columns.append(sparse.csc_array(weights[:, None]))
    return sparse.hstack(columns, "csr")
