"""An audio or video file as passages of the channels that are worth decoding."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.formats.tokens import MAX_SECONDS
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
    track: int
    tracks: int
    """How many the file has."""

    def passages(self) -> Iterator[tuple[int, Passage]]:
        cutters = {channel: PassageCutter() for channel in self.channels}
        for block in SoundReader(self.path, self.track).blocks():
            for channel, cutter in cutters.items():
                yield from ((channel, passage) for passage in cutter.add(block[:, channel - 1]))
        for channel, cutter in cutters.items():
            yield from ((channel, passage) for passage in cutter.finish())


def inspect(path: Path, track: int = 1, longest: Seconds = MAX_SECONDS) -> Soundtrack:
    reader = SoundReader(path, track)
    samples = 0
    most: list[Floats] = []
    for block in reader.blocks():
        levels = _levels(block)
        most = list(map(np.maximum, most or levels, levels))
        if (samples := samples + len(block)) > longest * SAMPLE_RATE:
            raise TooLargeError(f"{path}: it is longer than the limit of {longest:,.0f} s")
    if not samples:
        raise InputError(f"{path}: holds no sound that can be read. It may be empty or cut short")
    if not (channels := _different_channels(*most)):
        raise InputError(f"{path}: the audio is silent")
    return Soundtrack(path, samples / SAMPLE_RATE, channels, reader.damage(samples / SAMPLE_RATE), track, reader.tracks)


def _levels(block: Samples) -> tuple[Floats, Floats, Floats]:
    """Each channel's peak, its energy, and how much of that each other channel leaves unexplained.

    It compares loudness over time, which a codec, a gain or the gap between two microphones hardly changes.
    """
    padded = np.pad(block, ((0, -len(block) % ENVELOPE_WINDOW), (0, 0))).T.astype(np.float32, order="C")
    envelopes = padded.reshape(len(padded), -1, ENVELOPE_WINDOW).std(axis=2)
    products = envelopes @ envelopes.T
    energy = products.diagonal()
    left = energy[:, None] - products**2 / np.maximum(energy, 1e-9)
    return np.ptp(padded[:, : len(block)], axis=1) / 2, energy, left * (left > OWN_SHARE * energy[:, None])


def _different_channels(peak: Floats, loudest: Floats, unexplained: Floats) -> tuple[int, ...]:
    kept: list[int] = []
    # Of two that repeat each other, the first is kept unless the other is far louder.
    for channel in sorted(range(len(peak)), key=lambda c: loudest[c] < loudest.max() / 4):
        if peak[channel] >= AUDIBLE_PEAK and (unexplained[channel, kept] > OWN_LEVEL * loudest[channel]).all():
            kept.append(channel)
    return tuple(sorted(channel + 1 for channel in kept))
