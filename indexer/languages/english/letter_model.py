"""A small neural network that says unknown words as the dictionary says the words it has.

It reads a word from its last letter to its first, and gives each letter a sound: up to two phonemes, with stress.
Its input is the letters on both sides and the sounds it has just given. `benchmarks.letter_model` fits it.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from saidwhen.indexer.languages.readings import Phonemes

MODEL_FILE = Path(__file__).with_name("letter_model.npz")
LETTERS = " abcdefghijklmnopqrstuvwxyz"
REACH = 5
"""Letters seen on each side."""
MEMORY = 4
"""Sounds remembered."""
BEAM = 3
LETTER_FEATURES = (2 * REACH + 1) * len(LETTERS)
_WINDOW = np.arange(2 * REACH + 1)


def letter_features(word: str) -> NDArray[np.intp]:
    """For each letter from the last to the first, which inputs its neighbours turn on."""
    codes = np.array([LETTERS.index(letter) for letter in " " * REACH + word[::-1] + " " * REACH])
    return codes[np.arange(len(word))[:, None] + _WINDOW] + _WINDOW * len(LETTERS)


def sound_features(latest: NDArray[np.intp], sound_count: int) -> NDArray[np.intp]:
    """Which inputs each row of remembered sounds turns on."""
    return LETTER_FEATURES + latest + np.arange(MEMORY) * sound_count


@dataclass(frozen=True)
class LetterModel:
    sounds: list[str]
    """Each is phonemes between spaces. The first is silence."""
    weights: list[NDArray[np.float32]]
    biases: list[NDArray[np.float32]]

    def pronounce(self, word: str) -> list[Phonemes]:
        """The likeliest pronunciations of a word of the letters a to z."""
        paths = np.zeros((1, MEMORY), dtype=np.intp)
        scores = np.zeros(1, dtype=np.float32)
        for letters in self.weights[0][letter_features(word)].sum(axis=1) + self.biases[0]:
            hidden = letters + self.weights[0][sound_features(paths[:, -MEMORY:], len(self.sounds))].sum(axis=1)
            for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
                hidden = np.maximum(hidden, 0) @ weights + biases
            hidden -= hidden.max(axis=1, keepdims=True)
            totals = (hidden + (scores - np.log(np.exp(hidden).sum(axis=1)))[:, None]).ravel()
            best = np.argpartition(-totals, BEAM)[:BEAM]
            rows, sounds = np.divmod(best, len(self.sounds))
            paths, scores = np.column_stack([paths[rows], sounds]), totals[best]
        ranked = (" ".join(self.sounds[sound] for sound in path[::-1]) for path in paths[np.argsort(-scores)].tolist())
        unstressed = (tuple(phoneme.rstrip("012") for phoneme in way.split()) for way in ranked)
        return [phonemes for phonemes in dict.fromkeys(unstressed) if phonemes]


@cache
def shipped_model() -> LetterModel:
    with np.load(MODEL_FILE) as arrays:
        weights = [arrays[f"weights{n}"] * arrays[f"scales{n}"] for n in range(3)]
        return LetterModel(arrays["sounds"].tolist(), weights, [arrays[f"biases{n}"] for n in range(3)])
