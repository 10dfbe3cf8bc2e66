"""Fit the letter model on the CMU Pronouncing Dictionary, less one word in twenty that is kept for measuring it.

python -m benchmarks.letter_model
"""

import math
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.neural_network import MLPClassifier

from saidwhen.indexer.languages.english import letter_model
from saidwhen.indexer.languages.english.dictionary import sorted_lines
from saidwhen.indexer.languages.english.letter_model import MEMORY, LetterModel

Entry = tuple[str, list[str]]
Cost = Callable[[str, str], float]
HIDDEN_UNITS = (448, 256)
LEARNING_RATES = (2e-3, 2e-3, 2e-3, 1.5e-3, 1e-3, 6e-4, 3e-4, 1e-4)
RAREST_SOUND = 40
ALIGNMENT_ROUNDS = 4


def is_held_out(word: str) -> bool:
    """Whether the letter model is fitted without it. By the first letters, so that a word's plural goes with it."""
    return zlib.crc32(word[:5].encode()) % 20 == 0


def training_entries() -> list[Entry]:
    lines = (line.partition(b"#")[0].decode().split() for line in sorted_lines())
    return [
        (word, phonemes) for word, *phonemes in lines if word.isascii() and word.isalpha() and not is_held_out(word)
    ]


def align(word: str, phonemes: list[str], cost: Cost) -> list[str] | None:
    """The cheapest way to give each letter up to two phonemes."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for letter in word:
        reached: dict[int, tuple[float, list[str]]] = {}
        for start, (spent, sounds) in best.items():
            for end in range(start, min(start + 2, len(phonemes)) + 1):
                sound = " ".join(phonemes[start:end])
                total = spent + cost(letter, sound)
                # The margin settles ties, as in a doubled letter, the same way every time.
                if end not in reached or total < reached[end][0] - 1e-6:
                    reached[end] = total, [*sounds, sound]
        best = reached
    return best[len(phonemes)][1] if len(phonemes) in best else None


def fit_alignment(entries: list[Entry]) -> Cost:
    """Start from the words with a phoneme for each letter, then count what the alignments say, and repeat."""
    pairs = [zip(word, phonemes, strict=True) for word, phonemes in entries if len(word) == len(phonemes)]
    counts = Counter(pair for word in pairs for pair in word)
    counts.update(dict.fromkeys(((letter, "") for letter in letter_model.LETTERS), 300))
    for _ in range(ALIGNMENT_ROUNDS):
        cost = _cost_from(counts)
        aligned = ((word, align(word, phonemes, cost)) for word, phonemes in entries[::12])
        counts = Counter(pair for word, sounds in aligned if sounds for pair in zip(word, sounds, strict=True))
    return _cost_from(counts)


def _cost_from(counts: Counter[tuple[str, str]]) -> Cost:
    costs = {pair: -math.log(count) for pair, count in counts.items()}
    return lambda letter, sound: costs.get((letter, sound), 2.0)


def fit() -> LetterModel:
    entries = training_entries()
    cost = fit_alignment(entries)
    aligned = [(word, sounds) for word, phonemes in entries if (sounds := align(word, phonemes, cost))]
    counts = Counter(sound for _, sounds in aligned for sound in sounds)
    numbers = {sound: n for n, sound in enumerate(sorted(s for s, count in counts.items() if count >= RAREST_SOUND))}
    inputs, targets = [], []
    for word, sounds in aligned:
        if all(sound in numbers for sound in sounds):
            path = np.array([0] * MEMORY + [numbers[sound] for sound in reversed(sounds)])
            latest = path[np.arange(len(word))[:, None] + np.arange(MEMORY)]
            features = [letter_model.letter_features(word), letter_model.sound_features(latest, len(numbers))]
            inputs.append(np.hstack(features))
            targets.append(path[MEMORY:])
    on, labels = np.vstack(inputs), np.concatenate(targets)
    shape = len(on), letter_model.LETTER_FEATURES + MEMORY * len(numbers)
    matrix = csr_matrix((np.ones(on.size, np.float32), on.ravel(), np.arange(0, on.size + 1, on.shape[1])), shape)
    network = MLPClassifier(HIDDEN_UNITS, batch_size=1024, alpha=1e-3, random_state=np.random.RandomState(0))
    for rate in LEARNING_RATES:
        # Each call to `fit` makes a new optimizer, which is the public way to change the rate.
        network.set_params(learning_rate_init=rate, max_iter=1, warm_start=True).fit(matrix, labels)
        print(f"loss {network.loss_:.4f}", flush=True)
    return LetterModel(list(numbers), network.coefs_, network.intercepts_)


def write(model: LetterModel, path: Path) -> None:
    """Weights take a byte each."""
    arrays = {"sounds": np.array(model.sounds)}
    for n, (weights, biases) in enumerate(zip(model.weights, model.biases, strict=True)):
        scales = np.abs(weights).max(axis=0).clip(1e-6) / 127
        arrays[f"weights{n}"] = np.round(weights / scales).astype(np.int8)
        arrays |= {f"scales{n}": scales, f"biases{n}": biases}
    np.savez(path, **arrays)


if __name__ == "__main__":
    write(fit(), letter_model.MODEL_FILE)
