"""Whisper as a word recognizer, run by faster-whisper."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Kind, Token
from saidwhen.indexer.recognizers.passages import FRAME, FRAME_RATE, Passage, utterances
from saidwhen.indexer.recognizers.whisper_models import model_digest

REVISION = 1


@dataclass(frozen=True)
class WhisperRecognizer:
    model: Path
    """A folder in CTranslate2's format."""
    name: str = "whisper"
    kind: Kind = Kind.WORD

    def fingerprint(self) -> str:
        return f"whisper, revision {REVISION}, {model_digest(self.model)}"

    def recognize(self, passage: Passage, paths: int) -> list[list[Token]]:
        # Whisper invents words for silence.
        spans = utterances(passage.samples)
        if not spans:
            return [[]]
        start, stop = spans[0].start, spans[-1].stop
        segments, _ = _load(self.model, self.fingerprint()).transcribe(
            passage.samples[start * FRAME : stop * FRAME].astype(np.float32) / 32768,
            language="en",
            word_timestamps=True,
            condition_on_previous_text=False,
        )

        def time_of(seconds: float) -> float:
            return passage.time_of(min(start + float(seconds) * FRAME_RATE, stop))

        return [
            [
                Token(word.word.strip(), time_of(word.start), time_of(word.end), round(float(word.probability), 3))
                for segment in segments
                for word in segment.words
                if word.word.strip()
            ]
        ]


@lru_cache(maxsize=1)
def _load(folder: Path, fingerprint: str) -> Any:
    from faster_whisper import WhisperModel

    try:
        return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)
    except (RuntimeError, ValueError, MemoryError) as error:
        raise InputError(f"{folder}: can't be loaded as a Whisper model: {error}") from None
