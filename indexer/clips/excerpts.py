"""The sound and the pictures of one stretch of a file, on SoundReader's clock."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.recognizers.passages import Samples
from saidwhen.indexer.recognizers.sound import opened

SAMPLE_RATE = 48_000
# A decoder needs some packets before its sound is right, and a seek may land a little late.
RUN_UP: Seconds = 1
# Within this, a frame's time is taken for rounded, and the frame follows on the last without a click.
JITTER: Seconds = 0.04
USUAL_FRAME_RATE, HIGHEST_FRAME_RATE = Fraction(30), 61
_OGG_PAGE = re.compile(rb"OggS\0([\0-\7]).{8}(.{4})", re.DOTALL)
_OGG_BEGINS, _OGG_PAGES_BYTES = 2, 1 << 17
_COVER_ART = 0x400  # AV_DISPOSITION_ATTACHED_PIC


class Screen(NamedTuple):
    """A video as a player shows it: upright, in square pixels."""

    width: int
    height: int
    rate: Fraction


class Footage(NamedTuple):
    path: Path
    track: int
    """The audio track, counted from 1."""
    is_mono: bool
    screen: Screen | None
    can_seek: bool

    @classmethod
    def from_path(cls, path: Path, track: int = 1) -> "Footage":
        with opened(path) as container:
            if track > len(tracks := container.streams.audio) or not tracks[track - 1].codec_context:
                raise InputError(f"{path}: has no audio track {track} that can be read")
            is_mono = len(tracks[track - 1].layout.channels) == 1
            can_seek = container.format.name != "ogg" or not _is_chained(path)
            return cls(path, track, is_mono, _screen(container), can_seek)

    def sound(self, start: Seconds, end: Seconds, layout: str) -> Samples:
        """Sample by channel, with silence in the track's gaps. It is shorter if the track ends first."""
        sound = np.zeros((round((end - start) * SAMPLE_RATE), len(av.AudioLayout(layout).channels)), np.int16)
        reached = None
        with opened(self.path) as container:
            stream = container.streams.audio[self.track - 1]
            for frame in _resampled(_frames_from(container, stream, start if self.can_seek else 0), layout):
                at = reached or 0
                if frame.time is not None:
                    stated = round((frame.time - _origin(container) - start) * SAMPLE_RATE)
                    at = stated if reached is None or stated - reached > JITTER * SAMPLE_RATE else reached
                reached = at + frame.samples
                first, last = max(at, 0), min(reached, len(sound))
                if first < last:
                    sound[first:last] = frame.to_ndarray().reshape(frame.samples, -1)[first - at : last - at]
                if reached >= len(sound):
                    break
        return sound[: max(reached or 0, 0)]

    def frames(self, start: Seconds, rate: Fraction) -> Iterator[Any]:
        """What is on the screen at each tick from `start` on, without end. None where nothing is."""
        shown, ticks = None, 0
        if self.screen:
            with opened(self.path) as container:
                for frame in _frames_from(container, _video(container), start):
                    while (frame.time or 0) - _origin(container) > start + (ticks + 0.5) / rate:
                        yield shown
                        ticks += 1
                    shown = frame
        while True:
            yield shown


def quarter_turns(frame: Any) -> int:
    """Anticlockwise, to stand it upright. A phone stores its pictures as its sensor lies."""
    return round(frame.rotation / 90) % 4


def _origin(container: Any) -> Seconds:
    return (container.start_time or 0) / av.time_base


def _is_chained(ogg: Path) -> bool:
    """A recorded radio stream is Ogg files end to end, each with its own serial numbers and its own clock."""
    with ogg.open("rb") as file:
        pages = _OGG_PAGE.findall(file.read(_OGG_PAGES_BYTES))
        file.seek(max(0, ogg.stat().st_size - _OGG_PAGES_BYTES))
        last = _OGG_PAGE.findall(file.read())
    opening = {serial for _, serial in takewhile(lambda page: page[0][0] & _OGG_BEGINS, pages)}
    return any(serial not in opening for _, serial in last)


def _video(container: Any) -> Any:
    return next((it for it in container.streams.video if it.codec_context and not it.disposition & _COVER_ART), None)


def _screen(container: Any) -> Screen | None:
    if not (stream := _video(container)) or not (frame := next(_frames_from(container, stream, 0), None)):
        return None
    size = round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height
    width, height = reversed(size) if quarter_turns(frame) % 2 else size
    # A browser's recording states the rate of its clock, and a slide show one too slow to cut at.
    rate = stream.guessed_rate if 10 <= (stream.guessed_rate or 0) < HIGHEST_FRAME_RATE else USUAL_FRAME_RATE
    return Screen(width, height, rate.limit_denominator(1001))


def _frames_from(container: Any, stream: Any, start: Seconds) -> Iterator[Any]:
    """From some way before `start`. As in SoundReader, a bad packet is passed over and other damage ends the track."""
    with suppress(av.FFmpegError):
        if start > RUN_UP:
            container.seek(round((_origin(container) + start - RUN_UP) * av.time_base))
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):
                yield from packet.decode()


def _resampled(frames: Iterator[Any], layout: str) -> Iterator[Any]:
    """Joined files may change their rate or channels midway."""
    for _, alike in groupby(frames, lambda it: (it.sample_rate, it.layout.name, it.format.name)):
        resampler = av.AudioResampler("s16", layout, SAMPLE_RATE)
        for frame in chain(alike, [None]):
            yield from resampler.resample(frame)
