"""One audio track of a file at 16 kHz, a few seconds at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.recognizers.passages import SAMPLE_RATE, Samples

BLOCK = 2 * SAMPLE_RATE
MIN_GAP: Seconds = 0.1
MAX_GAP: Seconds = 600
"""A longer jump in a track's clock is taken for a reset, as in joined broadcasts."""
DURATION_SLACK: Seconds = 1

# For other formats FFmpeg estimates a duration, or takes it from the file's size.
_STATE_THEIR_DURATION = frozenset({"flac", "mov", "asf", "ape"})
_MP3_SIZE = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
_OGG_PAGE = re.compile(rb"OggS\0([\0-\7])")
_LONGEST_OGG_PAGE = 65_307
_UNKNOWN_SIZE = 0x7FFF0000
"""A WAV file that was written to a pipe claims this size or more."""


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """The file as PyAV's container."""
    import av

    try:
        # A playlist may carry any extension, and must not make us read what it lists.
        options = {"protocol_whitelist": "none"}
        with path.open("rb") as file, av.open(file, options=options, metadata_errors="ignore") as container:
            yield container
    except (av.FFmpegError, OSError) as error:
        raise InputError(f"{path}: not audio or video, or cut short ({error.strerror})") from None


class SoundReader:
    def __init__(self, path: Path, track: int = 1) -> None:
        self._path, self._track = path, track - 1
        self.tracks = 0
        self._format = ""
        self._stated: Seconds = 0.0
        self._first_byte = 0
        self._lost_packets = False

    def blocks(self) -> Iterator[Samples]:
        """Sample by channel. Gaps in the track are filled with silence, so that times match a player's."""
        with opened(self._path) as container:
            self.tracks = len(container.streams.audio)
            if not self.tracks:
                raise InputError(f"{self._path}: has no audio track")
            if self._track >= self.tracks:
                raise InputError(f"{self._path}: has no audio track {self._track + 1}. It has {self.tracks}")
            self._note_header(container)
            held: list[Samples] = []
            count = 0
            for samples in self._on_the_clock(container):
                held.append(samples)
                if (count := count + len(samples)) >= BLOCK:
                    yield np.concatenate(held)
                    held, count = [], 0
            if count:
                yield np.concatenate(held)

    def damage(self, seconds: Seconds) -> str:
        """Once every block is read: a message if that was not the whole recording."""
        if seconds + DURATION_SLACK < self._stated or self._ends_early():
            return f"cut short. Only the first {seconds:,.1f} s could be transcribed"
        if self._lost_packets:
            return "damaged or cut short. What could be read was transcribed"
        return ""

    def _note_header(self, container: Any) -> None:
        stream = container.streams.audio[self._track]
        self._format = container.format.name.partition(",")[0]
        if self._format in _STATE_THEIR_DURATION and stream.duration:
            self._stated = float(stream.duration * stream.time_base)
        elif self._format == "matroska" and (
            clock := re.fullmatch(r"(\d+):(\d+):(\d+)\.\d+", stream.metadata.get("DURATION", ""))
        ):
            self._stated = int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3]) - (container.start_time or 0) / 1e6

    def _ends_early(self) -> bool:
        size = self._path.stat().st_size
        with self._path.open("rb") as file:
            if self._format == "wav":
                header = file.read(8)
                # Some writers count the header's own bytes too.
                return header[:4] == b"RIFF" and size + 64 < int.from_bytes(header[4:], "little") < _UNKNOWN_SIZE
            if self._format == "mp3":
                file.seek(max(0, self._first_byte - 1441))  # the frame before the first one with sound
                stated = _MP3_SIZE.search(file.read(1441))
                return stated is not None and size < 0.99 * int.from_bytes(stated[1])
            if self._format == "ogg":
                file.seek(max(0, size - _LONGEST_OGG_PAGE))
                return not any(flags[0] & 4 for flags in _OGG_PAGE.findall(file.read())[-1:])
        return False

    def _on_the_clock(self, container: Any) -> Iterator[Samples]:
        origin = (container.start_time or 0) / 1e6
        position = 0
        for time, samples in self._resampled(container):
            gap = 0.0 if time is None else time - origin - position / SAMPLE_RATE
            if gap > MAX_GAP:
                origin += gap
            elif gap > MIN_GAP:
                missing = round(gap * SAMPLE_RATE)
                for done in range(0, missing, BLOCK):
                    yield np.zeros((min(BLOCK, missing - done), samples.shape[1]), np.int16)
                position += missing
            yield samples
            position += len(samples)

    def _resampled(self, container: Any) -> Iterator[tuple[Seconds | None, Samples]]:
        """Joined files may change their rate or channels midway, and are all given the first part's channels."""
        import av

        layout = None
        for _, frames in groupby(self._frames(container), lambda f: (f.sample_rate, f.layout.name, f.format.name)):
            resampler = av.AudioResampler("s16", layout, SAMPLE_RATE)
            for frame in chain(frames, [None]):
                for resampled in resampler.resample(frame):
                    layout = layout or resampled.layout
                    yield resampled.time, np.asarray(resampled.to_ndarray(), np.int16).reshape(resampled.samples, -1)

    def _frames(self, container: Any) -> Iterator[Any]:
        import av

        try:
            for packet in container.demux(audio=self._track):
                self._first_byte = self._first_byte or packet.pos or 0
                try:
                    yield from packet.decode()
                except av.InvalidDataError:
                    # In MP3 these are mostly tags between the frames.
                    self._lost_packets |= self._format != "mp3"
        except av.FFmpegError:
            self._lost_packets = True
