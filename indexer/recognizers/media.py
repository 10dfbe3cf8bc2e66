"""An audio or video file as passages of the channels that are worth decoding."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.recognizers.passages import AUDIBLE_PEAK, FRAME, SAMPLE_RATE, Passage, PassageCutter, Samples
from saidwhen.indexer.recognizers.sound import SoundReader

ENVELOPE_WINDOW = 4 * FRAME
# A channel repeats another unless, in some block, the other's loudness fails to explain this share of its energy
# and what is left over is within 25 dB of its loudest block.
OWN_SHARE = 0.2
OWN_LEVEL = 0.003


class Soundtrack(NamedTuple):
    """What one quick pass over a file shows."""

    path: Path
    seconds: Seconds
    channels: tuple[int, ...]
    """Counted from 1. Silent channels, and those that repeat another, are left out."""
    damage: str
    """A message if only a part can be read."""

    def passages(self) -> Iterator[tuple[int, Passage]]:
        cutters = {channel: PassageCutter() for channel in self.channels}
        for block in SoundReader(self.path).blocks():
            for channel, cutter in cutters.items():
                yield from ((channel, passage) for passage in cutter.add(block[:, channel - 1]))
        for channel, cutter in cutters.items():
            yield from ((channel, passage) for passage in cutter.finish())


def inspect(path: Path) -> Soundtrack:
    reader = SoundReader(path)
    samples = 0
    comparison = None
    for block in reader.blocks():
        comparison = comparison or _Channels(block.shape[1])
        comparison.add(block)
        samples += len(block)
    if comparison is None:
        raise InputError(f"{path}: holds no sound that can be read. It may be empty or cut short")
    if not (channels := comparison.different()):
        raise InputError(f"{path}: the audio is silent")
    return Soundtrack(path, samples / SAMPLE_RATE, channels, reader.damage(samples / SAMPLE_RATE))


class _Channels:
    """Compares loudness over time, which a codec, a gain or the gap between two microphones hardly changes."""

    def __init__(self, count: int) -> None:
        self._peak = np.zeros(count)
        self._loudest = np.zeros(count)
        self._unexplained = np.zeros((count, count))

    def add(self, block: Samples) -> None:
        padded = np.pad(block, ((0, -len(block) % ENVELOPE_WINDOW), (0, 0))).T.astype(np.float32, order="C")
        self._peak = np.maximum(self._peak, np.ptp(block.T.astype(np.float32, order="C"), axis=1) / 2)
        envelopes = padded.reshape(len(padded), -1, ENVELOPE_WINDOW).std(axis=2)
        products = envelopes @ envelopes.T
        energy = products.diagonal()
        left = energy[:, None] - products**2 / np.maximum(energy, 1e-9)
        self._loudest = np.maximum(self._loudest, energy)
        self._unexplained = np.maximum(self._unexplained, left * (left > OWN_SHARE * energy[:, None]))

    def different(self) -> tuple[int, ...]:
        kept: list[int] = []
        # Of two that repeat each other, the first is kept unless the other is far louder.
        for channel in sorted(range(len(self._peak)), key=lambda c: self._loudest[c] < self._loudest.max() / 4):
            is_own = self._unexplained[channel, kept] > OWN_LEVEL * self._loudest[channel]
            if self._peak[channel] >= AUDIBLE_PEAK and is_own.all():
                kept.append(channel)
        return tuple(sorted(channel + 1 for channel in kept))
