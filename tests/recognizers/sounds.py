"""Audio made for the tests."""

import subprocess
import sys

import numpy as np
import pytest

av = pytest.importorskip("av", reason="needs the `audio` extra")
pytest.importorskip("pocketsphinx", reason="needs the `audio` extra")

RATE = 16_000
VOICE_RATE = 22_050

# In a process of its own, because the product sets up the same library without sound.
SYNTHESISER = """
import ctypes, sys, espeakng_loader
library = ctypes.CDLL(espeakng_loader.get_library_path())
library.espeak_Initialize(2, 0, espeakng_loader.get_data_path().encode(), 0)
@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
def write(samples, count, events):
    sys.stdout.buffer.write(ctypes.string_at(samples, 2 * count) if count else b"")
    return 0
library.espeak_SetSynthCallback(write)
library.espeak_SetVoiceByName(sys.argv[2].encode())
library.espeak_SetParameter(1, 150, 0)
text = sys.argv[1].encode()
library.espeak_Synth(text, ctypes.c_size_t(len(text) + 1), 0, 1, 0, 1, None, None)
"""


def speak(text, voice="en-us"):
    """Samples at VOICE_RATE."""
    spoken = subprocess.run([sys.executable, "-c", SYNTHESISER, text, voice], capture_output=True, check=True).stdout
    return np.frombuffer(spoken, np.int16)


def babble(seconds, rate=RATE, seed=0):
    """Bursts of a buzz, with the rhythm of speech."""
    time = np.arange(int(seconds * rate)) / rate
    loudness = np.random.default_rng(seed).random(int(seconds * 5) + 1)[(time * 5).astype(int)] ** 2
    buzz = sum(np.sin(2 * np.pi * 150 * harmonic * time) / harmonic for harmonic in range(1, 8))
    return (8000 * loudness * buzz).astype(np.int16)


def music(seconds, rate=RATE):
    """A tune over chords, on plucked strings."""
    time, chance = np.arange(rate // 2) / rate, np.random.default_rng(0)
    pitches = 220 * 2 ** (chance.choice([0, 2, 4, 7, 9, 12], (2 * seconds, 3)) / 12)
    strings = sum(np.sin(2 * np.pi * harmonic * pitches[..., None] * time) / harmonic**2 for harmonic in range(1, 6))
    return (5000 * strings.sum(axis=1) * np.exp(-5 * time)).astype(np.int16).ravel()


CODECS = {".wav": "pcm_s16le", ".flac": "flac", ".mp3": "mp3", ".ogg": "libopus", ".webm": "libopus"}


def save(path, *channels, rate=RATE, video=False, delay=0, options=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    layout = {1: "mono", 2: "stereo", 6: "5.1"}.get(len(channels))
    with av.open(str(path), "w", options=options) as container:
        pictures = container.add_stream("mpeg4", rate=5, width=32, height=32) if video else None
        if channels:
            sound = container.add_stream(CODECS.get(path.suffix, "aac"), rate=rate, layout=layout)
            frame = av.AudioFrame.from_ndarray(np.stack(channels, axis=1).reshape(1, -1), "s16", layout)
            frame.sample_rate, frame.pts = rate, delay * rate
            container.mux([*sound.encode(frame), *sound.encode(None)])
        if pictures:
            for _ in range(5):
                container.mux(pictures.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))))
            container.mux(pictures.encode(None))
    return path


def save_tracks(path, *tracks):
    with av.open(str(path), "w") as container:
        streams = [container.add_stream("flac", rate=RATE, layout="mono") for _ in tracks]
        for stream, samples in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return path
