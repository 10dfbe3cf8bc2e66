"""Recognizer outputs for ../shared/commonvoice, transcribed once and kept in the user's cache folder."""

from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.common import EARNINGS, run, saidwhen

DATA = EARNINGS.with_name("commonvoice")
CACHE = user_cache_path("saidwhen") / "commonvoice"


def whisper_folder(split: str, size: str) -> Path:
    """As a user would have it, with the language detected."""
    return _transcribed(split, size, "whisper", "--whisper-model", f"openai/whisper-{size}")


def ctc_folder(split: str) -> Path:
    return _transcribed(split, "wav2vec2", "ctc")


def _transcribed(split: str, model: str, recognizer: str, *options: str) -> Path:
    out = CACHE / split / model
    run(saidwhen("transcribe", DATA / split / "audio", "--out", out, "--recognizers", recognizer, *options))
    return out / recognizer
