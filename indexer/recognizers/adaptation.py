"""Fit cepstra to the acoustic model by an affine map: feature-space MLLR (Gales, 1998), with no transcript.

A loop of context-free phones says which Gaussians each frame belongs to. The map that makes the frames likeliest
under them undoes much of what the voice, the microphone and a lossy codec did.
"""

from functools import cache
from pathlib import Path

import numpy as np

from saidwhen.indexer.arrays import Floats

# The shape of PocketSphinx's en-us model. Its streams are the cepstra, their slopes and their curvatures.
STREAMS, PHONES, GAUSSIANS, CEPSTRA, STATES, SENONES = 3, 42, 128, 13, 3, 5126
NOT_SPEECH = [0, 1, 32]
WEIGHT_BASE = 1.0001**-1024
MIN_VARIANCE = 1e-3

FRAME_STEP = 4
ROUNDS = 5
ACOUSTIC_SCALE = 0.5
STAY = 0.6
PRIOR_FRAMES = 20.0


class _AcousticModel:
    def __init__(self, folder: Path) -> None:
        means, variances = _read_gaussians(folder / "means"), _read_gaussians(folder / "variances")
        untrained = (variances < MIN_VARIANCE).any(axis=2)
        precisions = 1 / np.maximum(variances, MIN_VARIANCE)
        constants = (np.log(precisions) - means**2 * precisions).sum(axis=2, keepdims=True) / 2
        log_density = np.concatenate([-precisions / 2, means * precisions, constants], axis=2)
        log_density[untrained] = [0] * 2 * CEPSTRA + [-1e4]
        # Stream, term, Gaussian: the coefficients of a frame's squares, its values and 1.
        self.log_density = np.ascontiguousarray(log_density.transpose(0, 2, 1))
        self.moments = np.concatenate([precisions, means * precisions], axis=2)

        # The file ends with a byte per weight, and the context-free senones come first.
        packed = np.frombuffer((folder / "sendump").read_bytes()[-STREAMS * GAUSSIANS * SENONES :], np.uint8)
        packed = packed.reshape(STREAMS, GAUSSIANS, SENONES)[:, :, : PHONES * STATES]
        weights = (WEIGHT_BASE**packed).reshape(STREAMS, GAUSSIANS, PHONES, STATES).transpose(0, 2, 1, 3)
        # Stream, phone, Gaussian, state.
        self.weights = np.ascontiguousarray(weights, np.float32)
        self.transitions = _phone_loop()

        shares = weights.sum(axis=3).reshape(STREAMS, -1) * ~untrained
        shares *= PRIOR_FRAMES / shares.sum(axis=1, keepdims=True)
        self.prior_quadratic, self.prior_linear = _prior(means, variances, shares[:, :, None] * precisions)


def adapt(cepstra: Floats) -> Floats:
    """Cepstra with their mean removed, frame by coefficient, mapped towards the model's own."""
    model = _model()
    observed = _streams(cepstra)[:, ::FRAME_STEP]
    rows = observed.reshape(-1, CEPSTRA + 1).astype(np.float64)
    transform: Floats = np.eye(CEPSTRA, CEPSTRA + 1)
    for _ in range(ROUNDS):
        moments, frames = _expected_moments(model, (observed @ transform.T).astype(np.float32))
        quadratic = (rows.T * moments.T[:CEPSTRA, None]) @ rows + model.prior_quadratic
        linear = moments[:, CEPSTRA:].T @ rows + model.prior_linear
        transform = _maximise(transform, quadratic, linear, STREAMS * (frames + PRIOR_FRAMES))
    return (cepstra @ transform[:, :CEPSTRA].T + transform[:, CEPSTRA]).astype(np.float32)


def _streams(cepstra: Floats) -> Floats:
    """The decoder's three streams, with a last column that lets the map's offset act on the first alone."""
    padded = np.pad(cepstra, ((3, 3), (0, 0)), "edge")
    at = {shift: padded[3 + shift : 3 + shift + len(cepstra)] for shift in range(-3, 4)}
    streams = np.zeros((STREAMS, len(cepstra), CEPSTRA + 1), np.float32)
    streams[:, :, :CEPSTRA] = cepstra, at[2] - at[-2], at[3] - at[-1] - at[1] + at[-3]
    streams[0, :, CEPSTRA] = 1
    return streams


def _expected_moments(model: _AcousticModel, streams: Floats) -> tuple[Floats, float]:
    """The moments of the Gaussians that each stream of each frame belongs to, and how many frames are speech."""
    frames = streams.shape[1]
    terms = np.concatenate([streams**2, streams, np.ones((STREAMS, frames, 1), np.float32)], axis=2)
    densities = terms @ model.log_density
    densities -= densities.max(axis=2, keepdims=True)
    # The floors keep clear of subnormal numbers, which are very slow.
    np.exp(np.maximum(densities, -40, out=densities), out=densities)
    by_phone = densities.reshape(STREAMS, frames, PHONES, GAUSSIANS).transpose(0, 2, 1, 3)
    mixtures = by_phone @ model.weights
    likelihoods = mixtures.prod(axis=0, dtype=np.float64).transpose(1, 0, 2).reshape(frames, -1)
    states = _forward_backward(likelihoods**ACOUSTIC_SCALE, model.transitions).reshape(frames, PHONES, STATES)
    states[:, NOT_SPEECH] = 0
    states[states < 1e-4] = 0
    by_phone *= (states.transpose(1, 0, 2).astype(np.float32) / mixtures) @ model.weights.transpose(0, 1, 3, 2)
    return (densities @ model.moments).reshape(-1, 2 * CEPSTRA), float(states.sum())


def _forward_backward(likelihoods: Floats, transitions: Floats) -> Floats:
    posteriors = np.empty_like(likelihoods)
    belief = np.ones(len(transitions))
    for frame, likelihood in enumerate(likelihoods):
        belief = belief @ transitions * likelihood
        posteriors[frame] = belief = belief / belief.sum()
    belief = np.ones(len(transitions))
    for frame in reversed(range(len(likelihoods))):
        posteriors[frame] *= belief
        belief = transitions @ (belief * likelihoods[frame])
        belief /= belief.sum()
    return posteriors / posteriors.sum(axis=1, keepdims=True)


def _maximise(transform: Floats, quadratic: Floats, linear: Floats, count: float) -> Floats:
    """Each row has a closed form given the others, so go over the rows a few times."""
    transform = transform.copy()
    inverses = np.linalg.inv(quadratic)
    for row in list(range(CEPSTRA)) * 10:
        cofactors = np.append(np.linalg.inv(transform[:, :CEPSTRA])[:, row], 0)
        a, b = cofactors @ inverses[row] @ cofactors, cofactors @ inverses[row] @ linear[row]
        scale = (np.sqrt(b * b + 4 * a * count) - b) / (2 * a)
        transform[row] = (scale * cofactors + linear[row]) @ inverses[row]
    return transform


@cache
def _model() -> _AcousticModel:
    from pocketsphinx import get_model_path

    return _AcousticModel(Path(get_model_path("en-us/en-us")))


def _read_gaussians(path: Path) -> Floats:
    """Stream, Gaussian, coefficient. Eight integers of sizes stand between the text header and the values."""
    data = path.read_bytes().partition(b"endhdr\n")[2]
    values = np.frombuffer(data, "<f4", PHONES * STREAMS * GAUSSIANS * CEPSTRA, offset=8 * 4)
    return values.reshape(PHONES, STREAMS, GAUSSIANS, CEPSTRA).transpose(1, 0, 2, 3).reshape(STREAMS, -1, CEPSTRA)


def _phone_loop() -> Floats:
    step = np.eye(PHONES * STATES) * STAY
    for state in range(PHONES * STATES):
        if (state + 1) % STATES:
            step[state, state + 1] = 1 - STAY
        else:
            step[state, ::STATES] += (1 - STAY) / PHONES
    return np.linalg.matrix_power(step, FRAME_STEP)


def _prior(means: Floats, variances: Floats, precisions: Floats) -> tuple[Floats, Floats]:
    """The statistics of frames drawn from the model itself, which keep a short passage's map near the identity."""
    points = np.pad(means, ((0, 0), (0, 0), (0, 1)))
    points[0, :, CEPSTRA] = 1
    points, precisions = points.reshape(-1, CEPSTRA + 1).astype(np.float64), precisions.reshape(-1, CEPSTRA)
    quadratic = np.stack([(points.T * column) @ points for column in precisions.T])
    diagonal = np.arange(CEPSTRA)
    quadratic[:, diagonal, diagonal] += precisions.T @ variances.reshape(-1, CEPSTRA)
    return quadratic, (precisions * points[:, :CEPSTRA]).T @ points
