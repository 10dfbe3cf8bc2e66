"""Cut a channel at its pauses: into passages, which are units of work, and those into utterances."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from saidwhen.indexer.model.transcript import Seconds

Samples = NDArray[np.int16]

SAMPLE_RATE = 16_000
FRAME_RATE = 100
FRAME = SAMPLE_RATE // FRAME_RATE

# In frames. A passage is long enough to adapt to its speaker, and fits Whisper's window.
MIN_PASSAGE, MAX_PASSAGE = 1500, 3000
MIN_UTTERANCE, MAX_UTTERANCE = 200, 1000
PAUSE = 30
SKIPPED_SILENCE = 100

AUDIBLE_PEAK = 16
"""About -66 dB of full scale. Anything fainter is silence."""
STEADY_RATIO = 1.25
"""Hiss or hum whose loudness varies by no more than this (2 dB) hides no speech that could be recognized."""
SILERO = {"threshold": 0.4, "neg_threshold": 0.1, "min_silence_duration_ms": 400, "speech_pad_ms": 200}


@dataclass(frozen=True, eq=False)
class Passage:
    first_frame: int
    samples: Samples

    @property
    def seconds(self) -> Seconds:
        return len(self.samples) / SAMPLE_RATE

    def time_of(self, frame: float) -> Seconds:
        return round((self.first_frame + frame) / FRAME_RATE, 2)


class PassageCutter:
    """Takes one channel in blocks of any size, and holds less than a minute of it."""

    def __init__(self) -> None:
        self._held: Samples = np.zeros(0, np.int16)
        self._first_frame = 0

    def add(self, samples: Samples) -> Iterator[Passage]:
        self._held = np.concatenate([self._held, samples])
        while len(self._held) >= (MAX_PASSAGE + MIN_PASSAGE) * FRAME:
            yield self._take(_quietest(self._held, (MIN_PASSAGE + MAX_PASSAGE) // 2, MAX_PASSAGE))

    def finish(self) -> Iterator[Passage]:
        frames = len(self._held) // FRAME
        if frames > MAX_PASSAGE:
            yield self._take(_quietest(self._held, frames // 3, 2 * frames // 3))
        if len(self._held) >= FRAME:
            yield self._take(len(self._held) // FRAME)

    def _take(self, frames: int) -> Passage:
        passage = Passage(self._first_frame, self._held[: frames * FRAME])
        self._held = self._held[frames * FRAME :]
        self._first_frame += frames
        return passage


def to_floats(samples: Samples) -> NDArray[np.float32]:
    return samples.astype(np.float32) / np.float32(32768)


def speech(samples: Samples) -> list[range]:
    """The frames that Silero's detector takes for speech. Neural recognizers invent words for music and noise."""
    from faster_whisper.vad import get_speech_timestamps

    if not (gain := _gain(samples)):
        return []
    found = get_speech_timestamps(to_floats(samples) * np.float32(gain), **SILERO)
    return [part for it in found for part in _split(samples, it["start"] // FRAME, it["end"] // FRAME)]


def utterances(samples: Samples) -> list[range]:
    """The frames of each utterance. Silences of over a second are left out, but for a margin."""
    from pocketsphinx import Vad

    if not (gain := _gain(samples)):
        return []
    frames = (samples * gain).astype(np.int16).reshape(-1, FRAME)
    detector = Vad(Vad.LOOSE, SAMPLE_RATE, 1 / FRAME_RATE)
    voiced = np.flatnonzero([detector.is_speech(frame.tobytes()) for frame in frames])
    runs = np.split(voiced, np.flatnonzero(np.diff(voiced) > SKIPPED_SILENCE) + 1)
    return [
        utterance
        for run in runs
        if len(run)
        for utterance in _split(samples, max(0, int(run[0]) - PAUSE), min(len(frames), int(run[-1]) + PAUSE))
    ]


def _gain(samples: Samples) -> float:
    """The detectors go by loudness too, and would miss all of a faint recording. 0 if there is nothing to hear."""
    peak = int(np.abs(samples.astype(np.int32)).max(initial=0))
    return 0 if peak < AUDIBLE_PEAK or _is_steady(samples) else min(30_000 / peak, 100)


def _is_steady(samples: Samples) -> bool:
    window = PAUSE * FRAME
    loudness = samples[: len(samples) // window * window].reshape(-1, window).std(axis=1)
    return len(loudness) > 4 and loudness.max() <= STEADY_RATIO * loudness.min()


def _split(samples: Samples, start: int, stop: int) -> list[range]:
    if stop - start <= MAX_UTTERANCE:
        return [range(start, stop)]
    cut = _quietest(samples, start + MIN_UTTERANCE, stop - MIN_UTTERANCE)
    return _split(samples, start, cut) + _split(samples, cut, stop)


def _quietest(samples: Samples, start: int, stop: int) -> int:
    """The middle of the quietest pause-long stretch between two frames."""
    loudness = samples[start * FRAME : stop * FRAME].reshape(-1, FRAME).std(axis=1)
    return start + int(np.convolve(loudness, np.ones(PAUSE), "valid").argmin()) + PAUSE // 2
