"""The text subtitles that are embedded in a video."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.files import text
from saidwhen.indexer.languages.codes import language_code
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.recognizers.sound import opened

# The others are pictures, or teletext.
_TEXT_CODECS = frozenset({"ass", "mov_text", "srt", "ssa", "subrip", "text", "webvtt"})
# Muxers often leave the flag unset, and say it only in the title.
_NOT_THE_SPEECH = re.compile(r"(?<!non.)\bforced\b|^\W*(?:signs|songs)\b|\bcommentary\b", re.IGNORECASE)
_ASS_HEAD = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


class SubtitleTrack(NamedTuple):
    path: Path
    number: int
    """Counted from 1, among the file's subtitle tracks."""
    language: str
    """Empty if the track does not say."""

    def as_ass(self) -> bytes:
        """FFmpeg decodes every kind of text track into the events of ASS."""
        document = bytearray(_ASS_HEAD.encode())
        with opened(self.path) as container:
            for line in _events(container, container.streams.subtitles[self.number - 1]):
                document += line
                if len(document) > text.MAX_FILE_BYTES:
                    raise TooLargeError(f"{self.path}: it is over the limit of {text.MAX_FILE_BYTES:,} bytes")
        if len(document) == len(_ASS_HEAD):
            raise InputError(f"{self.path}: it holds no text")
        return bytes(document)


def spoken_tracks(path: Path, language: str | None = None, audio_track: int = 1) -> list[SubtitleTrack]:
    """Those that may hold what is said, likeliest first. The `language` spoken is by default the audio track's."""
    with suppress(InputError, ImportError), opened(path) as container:
        streams = [(number, it) for number, it in enumerate(container.streams.subtitles, 1) if _is_whole_text(it)]
        streams.sort(key=lambda pair: not pair[1].disposition & type(pair[1].disposition).default)
        tracks = [SubtitleTrack(path, number, _language(it)) for number, it in streams]
        spoken = language or next(map(_language, container.streams.audio[audio_track - 1 : audio_track]), "")
        if not spoken:  # nothing tells the speech from its translations
            return tracks if len({it.language for it in tracks}) == 1 else []
        return [it for wanted in (spoken, "") for it in tracks if it.language == wanted]
    return []


def _is_whole_text(stream: Any) -> bool:
    flags = type(stream.disposition)
    is_part = stream.disposition & (flags.forced | flags.comment)
    is_text = stream.codec_context and stream.codec_context.name in _TEXT_CODECS
    return is_text and not is_part and not _NOT_THE_SPEECH.search(stream.metadata.get("title", ""))


def _language(stream: Any) -> str:
    tag: str = stream.language or "und"
    try:
        return language_code(tag)
    except InputError:
        return "" if tag == "und" else tag


def _events(container: Any, stream: Any) -> Iterator[bytes]:
    import av

    origin = (container.start_time or 0) / 1e6  # as for the sound
    for packet in (it for it in container.demux(stream) if it.pts is not None):
        start = float(packet.pts * packet.time_base) - origin
        times = f"{_clock(start)},{_clock(start + float((packet.duration or 0) * packet.time_base))}".encode()
        with suppress(av.FFmpegError):  # one damaged cue
            for subtitle in packet.decode():
                # Its first two fields are its place in the order, and its layer.
                yield b"Dialogue: 0,%b,%b\n" % (times, b"\\N".join(subtitle.ass.split(b",", 2)[-1].splitlines()))


def _clock(time: Seconds) -> str:
    minutes, hundredths = divmod(round(100 * max(time, 0)), 6000)
    return f"{minutes // 60}:{minutes % 60:02}:{hundredths / 100:05.2f}"
