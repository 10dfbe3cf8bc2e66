"""Whisper as a word recognizer, run by faster-whisper."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.formats.word_pieces import joined
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.model.transcript import Kind, Token
from saidwhen.indexer.recognizers import DEFAULT_DEVICE
from saidwhen.indexer.recognizers.hub import model_digest
from saidwhen.indexer.recognizers.passages import FRAME, FRAME_RATE, Passage, speech, to_floats, utterances

REVISION = 2
# Few recordings are in these, and Whisper often takes an accent for one of them.
_PRIORS = dict.fromkeys(["br", "cy", "haw", "jw", "la", "mi", "sa", "sn", "yi"], 0.1)


@dataclass(frozen=True)
class WhisperRecognizer:
    model: Path
    """A folder in CTranslate2's format."""
    device: str = DEFAULT_DEVICE
    name: str = "whisper"
    kind: Kind = Kind.WORD

    def fingerprint(self) -> str:
        return f"whisper, revision {REVISION}, {model_digest(self.model)}"

    @property
    def names_languages(self) -> bool:
        return len(_languages(self.model)) > 1

    def knows(self, language: str) -> bool:
        return language in _languages(self.model)

    def identify(self, passage: Passage) -> Mapping[str, float]:
        if not (spans := speech(passage.samples)):
            return {}
        if not self.names_languages:
            return {"en": 1.0}
        *_, chances = self._loaded().detect_language(to_floats(passage.samples[spans[0].start * FRAME :]))
        weights = {_code(tag): chance * _PRIORS.get(tag, 1) for tag, chance in reversed(chances)}
        return {code: weight / sum(weights.values()) for code, weight in weights.items()}

    def recognize(self, passage: Passage, paths: int, language: str) -> list[list[Token]]:
        if not (speech(passage.samples) and (spans := utterances(passage.samples))):
            return [[]]
        start, stop = spans[0].start, spans[-1].stop
        segments, _ = self._loaded().transcribe(
            to_floats(passage.samples[start * FRAME : stop * FRAME]),
            language=_languages(self.model)[language],
            word_timestamps=True,
            condition_on_previous_text=False,
        )

        def time_of(seconds: float) -> float:
            return passage.time_of(min(start + float(seconds) * FRAME_RATE, stop))

        words = (word for segment in segments for word in segment.words)
        pieces = [Token(it.word, time_of(it.start), time_of(it.end), round(float(it.probability), 3)) for it in words]
        return [joined(pieces, spaces_mark_words=any(piece.text.startswith(" ") for piece in pieces))]

    def _loaded(self) -> Any:
        return _load(self, self.fingerprint(), os.getpid())


@cache
def _languages(folder: Path) -> dict[str, str]:
    """Whisper's tag for each language that the model has."""
    numbers = set(json.loads((folder / "config.json").read_bytes()).get("lang_ids") or ())
    added = json.loads((folder / "tokenizer.json").read_bytes())["added_tokens"]
    tags = [token["content"].strip("<|>") for token in added if token["id"] in numbers]
    # An English model has the others' tags too, but no token for the end of text in the place that they have it.
    is_multilingual = any(token["content"] == "<|endoftext|>" and token["id"] > 50256 for token in added)
    return {_code(tag): tag for tag in reversed(tags)} if is_multilingual and tags else {"en": "en"}


def _code(tag: str) -> str:
    """Ours, unless the language can't be pronounced."""
    with suppress(InputError):
        return language_code(tag)
    return tag


@cache
def _load(recognizer: WhisperRecognizer, fingerprint: str, process: int) -> Any:
    """A forked process can neither use nor free its parent's model, whose thread it lacks."""
    from faster_whisper import WhisperModel

    kind, _, number = recognizer.device.partition(":")
    options = {"device_index": int(number or 0), "compute_type": "int8" if kind == "cpu" else "auto", "cpu_threads": 1}
    try:
        return WhisperModel(str(recognizer.model), kind, **options)
    except (RuntimeError, ValueError, MemoryError) as error:
        raise InputError(
            f"The Whisper model can't be loaded on {kind}: {str(error).replace(str(recognizer.model), '')}"
        ) from None
