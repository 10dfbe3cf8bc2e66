"""Stretches, one after another, as an MP4 file. They are encoded anew, since a copy could begin only at a key frame."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, BinaryIO

import av
import numpy as np

from saidwhen.indexer.clips.excerpts import SAMPLE_RATE, Footage, Screen, quarter_turns
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.recognizers.passages import Samples

LONGEST_SIDE = 1920
BITS_PER_CHANNEL = 64_000
# One thread, so that a service keeps its other cores for searching. The matrix is the one that RGB is converted by.
H264 = {"preset": "veryfast", "crf": "21", "threads": "1", "colorspace": "smpte170m"}


def suffix_for(sources: Sequence[Footage]) -> str:
    return ".mp4" if any(it.screen for it in sources) else ".m4a"


@contextmanager
def encoding(file: BinaryIO, sources: Sequence[Footage], checkpoint: Callable[[], object]) -> Iterator["ClipEncoder"]:
    """For stretches of any of `sources`. `checkpoint` is called several times a second, and may raise to stop."""
    with av.open(file, "w", format="mp4" if suffix_for(sources) == ".mp4" else "ipod") as container:
        encoder = ClipEncoder(container, sources, checkpoint)
        yield encoder
        encoder.flush()


class ClipEncoder:
    def __init__(self, container: Any, sources: Sequence[Footage], checkpoint: Callable[[], object]) -> None:
        self._container, self._checkpoint = container, checkpoint
        self._samples = self._pictures = 0
        self._screen = _screen_for([it.screen for it in sources if it.screen])
        if self._screen:
            self._video = container.add_stream("libx264", self._screen.rate, options=H264)
            self._video.width, self._video.height, self._video.pix_fmt = *self._screen[:2], "yuv420p"
        self._layout, channels = ("mono", 1) if all(it.is_mono for it in sources) else ("stereo", 2)
        self._audio = container.add_stream("aac", SAMPLE_RATE, layout=self._layout)
        self._audio.bit_rate = BITS_PER_CHANNEL * channels

    @property
    def seconds(self) -> Seconds:
        return self._samples / SAMPLE_RATE

    def add(self, source: Footage, start: Seconds, end: Seconds, needed: Seconds) -> None:
        """It stops early where the sound does. If that is before the time `needed`, nothing is added."""
        sound = source.sound(start, end, self._layout)
        if start + len(sound) / SAMPLE_RATE <= needed:
            raise InputError(f"{source.path}: its sound ends before the hit")
        pictures = self._pictures_of(source, start, self._screen) if self._screen else iter(())
        for offset in range(0, len(sound), step := SAMPLE_RATE // 4):
            self._checkpoint()
            self._add_sound(sound[offset : offset + step])
            # Counted from the start of the file, so that no rounding adds up over a reel.
            while self._screen and self._pictures < round(self.seconds * self._screen.rate):
                self._add_picture(next(pictures), self._screen.rate)

    def flush(self) -> None:
        for stream in self._container.streams:
            self._container.mux(stream.encode(None))

    def _add_sound(self, sound: Samples) -> None:
        frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), "s16", self._layout)
        frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), self._samples
        self._container.mux(self._audio.encode(frame))
        self._samples += len(sound)

    def _add_picture(self, picture: Any, rate: Fraction) -> None:
        picture.time_base, picture.pts = 1 / rate, self._pictures
        self._container.mux(self._video.encode(picture))
        self._pictures += 1

    @staticmethod
    def _pictures_of(source: Footage, start: Seconds, screen: Screen) -> Iterator[Any]:
        """Upright, as large as fits, and on black."""
        own = source.screen or screen
        scale = min(screen.width / own.width, screen.height / own.height)
        width, height = max(1, round(own.width * scale)), max(1, round(own.height * scale))
        left, top = (screen.width - width) // 2, (screen.height - height) // 2
        canvas = np.zeros((screen.height, screen.width, 3), np.uint8)
        to_rgb, to_yuv = av.video.reformatter.VideoReformatter(), av.video.reformatter.VideoReformatter()
        for frame in source.frames(start, screen.rate):
            if frame is not None:
                turns = quarter_turns(frame)
                lying = (height, width) if turns % 2 else (width, height)
                pixels = to_rgb.reformat(frame, *lying, "rgb24").to_ndarray()
                canvas[top : top + height, left : left + width] = np.rot90(pixels, turns)
            yield to_yuv.reformat(av.VideoFrame.from_ndarray(canvas, "rgb24"), format="yuv420p")


def _screen_for(screens: Sequence[Screen]) -> Screen | None:
    """The largest, with the even sides that H.264 needs."""
    if not screens:
        return None
    width, height, _ = max(screens, key=lambda it: it.width * it.height)
    scale = min(1, LONGEST_SIDE / max(width, height))
    width, height = (max(2, 2 * round(side * scale / 2)) for side in (width, height))
    return Screen(width, height, max(it.rate for it in screens))
