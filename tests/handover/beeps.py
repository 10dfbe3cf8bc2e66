"""Media with beeps and flashes at known times, and finding them again."""

from fractions import Fraction

import av
import numpy as np

from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from saidwhen.indexer.recognizers.passages import SAMPLE_RATE
from saidwhen.indexer.recognizers.sound import SoundReader

BEEP_SECONDS = 0.4
CODECS = {
    "wav": ("pcm_s16le", 8000),
    "flac": ("flac", 16000),
    "mp3": ("libmp3lame", 22050),
    "aac": ("aac", 16000),
    "m4a": ("aac", 16000),
    "ogg": ("libopus", 48000),
    "oga": ("vorbis", 44100),
    "mp4": ("aac", 16000),
    "webm": ("libopus", 48000),
}
# A variable bit rate, and an encoder that FFmpeg calls experimental.
OPTIONS = {"libmp3lame": {"flags": "+qscale", "global_quality": "590"}, "vorbis": {"strict": "-2"}}


def write(path, beeps, seconds=12, size=(64, 48), rate=25, rotation=0, starts=0, cover=False, layout="mono"):
    """In a video, the top left quarter is white during each beep. `starts` is where the file's clock does."""
    kind = path.suffix[1:]
    codec, hertz = CODECS[kind]
    layout = "stereo" if codec == "vorbis" else layout
    times = np.arange(seconds * hertz) / hertz
    # Noise in the first part, and silence after it, make a variable bit rate vary.
    sound = np.random.default_rng(0).normal(0, 600, len(times)) * (times < seconds / 3)
    for beep in beeps:
        sound += 20_000 * np.sin(2 * np.pi * 880 * times) * ((beep <= times) & (times < beep + BEEP_SECONDS))
    with av.open(path, "w") as container:
        audio = container.add_stream(codec, hertz, layout=layout, options=OPTIONS.get(codec, {}))
        if cover or kind in ("mp4", "webm"):
            video = container.add_stream("mjpeg" if cover else "libx264" if kind == "mp4" else "libvpx", rate)
            video.width, video.height, video.pix_fmt = *size, "yuvj420p" if cover else "yuv420p"
            if cover:
                video.disposition = av.stream.Disposition.attached_pic
            if rotation:
                video.set_display_rotation(rotation)
            for tick in range(1 if cover else round(seconds * rate)):
                pixels = np.full((size[1], size[0], 3), 60, np.uint8)
                if any(beep <= tick / rate < beep + BEEP_SECONDS for beep in beeps):
                    pixels[: size[1] // 2, : size[0] // 2] = 255
                picture = av.VideoFrame.from_ndarray(pixels, "rgb24")
                picture.pts, picture.time_base = tick + starts * rate, Fraction(1, rate)
                container.mux(video.encode(picture))
            container.mux(video.encode(None))
        frame = av.AudioFrame.from_ndarray(sound.astype(np.int16)[None], "s16", "mono")
        frame.sample_rate, frame.pts, frame.time_base = hertz, starts * hertz, Fraction(1, hertz)
        container.mux(audio.encode(frame) + audio.encode(None))
    return path


def heard(path):
    """When each beep starts, as a recognizer would have it, and the file's length."""
    sound = np.concatenate(list(SoundReader(path).blocks()))[:, 0]
    return _onsets(np.flatnonzero(np.abs(sound) > 6000) / SAMPLE_RATE), len(sound) / SAMPLE_RATE


def seen(path):
    """When each flash starts, and the bright pictures."""
    with av.open(path) as container:
        pictures = [(it.time, it.to_ndarray(format="gray")) for it in container.decode(video=0)]
    bright = [(time, pixels) for time, pixels in pictures if pixels.max() > 200]
    return _onsets(np.array([time for time, _ in bright])), [pixels for _, pixels in bright]


def add(archive, recording, beeps, media=None, term="harbor"):
    tokens = tuple(Token(term, beep, beep + BEEP_SECONDS) for beep in beeps)
    archive.index(Transcript(tokens, "a", Kind.WORD), recording=recording, language="en")
    if media:
        archive.media.attach(recording, media)


def _onsets(times):
    return times[np.diff(times, prepend=-1) > 0.3].tolist()
