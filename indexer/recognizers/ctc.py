"""A CTC model as a recognizer. It has no dictionary, so it spells what it hears, and it keeps its posteriors."""

import json
import math
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import fold, language_code
from saidwhen.indexer.languages.frequency import zipf_frequency
from saidwhen.indexer.model.posteriors import BLANK, SPACE, to_text
from saidwhen.indexer.model.transcript import Kind, Token
from saidwhen.indexer.recognizers import DEFAULT_CTC_MODEL, DEFAULT_DEVICE
from saidwhen.indexer.recognizers.base import english_or_other
from saidwhen.indexer.recognizers.hub import SAFETENSORS, converted, fetch, model_digest, weight_files
from saidwhen.indexer.recognizers.passages import FRAME, SAMPLE_RATE, Passage, Samples, speech, to_floats

REVISION = 1
GRAPH = "model.onnx"
# Of the letters. Forty words of Common Voice's English give 0.42 or more, and four other languages up to 0.35.
LEAST_ENGLISH_SHARE = 0.39
LEAST_SAMPLES = SAMPLE_RATE // 10


@dataclass(frozen=True)
class CtcRecognizer:
    model: Path
    """A folder with the graph."""
    languages: frozenset[str]
    """Those on its card, or else English if it writes only that one's letters. Empty if it may be any."""
    device: str = DEFAULT_DEVICE
    name: str = "ctc"
    kind: Kind = Kind.WORD
    names_languages = False

    @classmethod
    def from_name(cls, name: str, device: str = DEFAULT_DEVICE) -> "CtcRecognizer":
        """A Hugging Face name or a folder."""
        source = fetch(name, "CTC", DEFAULT_CTC_MODEL, ["*.json", "README.md", *SAFETENSORS])
        if not (source / "vocab.json").is_file() or not weight_files(source, SAFETENSORS):
            raise InputError(f"{name}: a CTC model needs vocab.json and model.safetensors")
        folder, languages = converted(source, "CTC", name, _convert), set(_languages_on_card(source / "README.md"))
        is_ascii = "".join(json.loads((folder / "vocab.json").read_bytes())).isascii()
        return cls(folder, frozenset(languages or ["en"] * is_ascii), device)

    def fingerprint(self) -> str:
        return f"ctc, revision {REVISION}, {model_digest(self.model)}"

    def knows(self, language: str) -> bool:
        return language in self.languages or not self.languages

    def identify(self, passage: Passage) -> Mapping[str, float]:
        """An English model tells by how much it is sure to be common words. Any other is taken on trust."""
        if self.languages - {"en"}:
            return {"en" if "en" in self.languages else min(self.languages): 1.0}
        words = [(fold(it.text), math.sqrt(it.confidence or 0)) for it in self.recognize(passage, 1, "en")[0]]
        margin = sum(len(it) * (sure * bool(zipf_frequency("en", it)) - LEAST_ENGLISH_SHARE) for it, sure in words)
        return english_or_other(margin / 5) if words else {}

    def recognize(self, passage: Passage, paths: int, language: str) -> list[list[Token]]:
        return [[token for span in speech(passage.samples) for token in self._tokens(passage, span)]]

    def log_posteriors(self, samples: Samples) -> Floats:
        """Frame by token."""
        return self._loaded().log_posteriors(samples)

    def _tokens(self, passage: Passage, span: range) -> Iterator[Token]:
        samples, model = passage.samples[span.start * FRAME : span.stop * FRAME], self._loaded()
        if len(samples) < LEAST_SAMPLES:
            return
        scores = model.log_posteriors(samples)
        best = scores.argmax(axis=1)
        symbols = model.symbols[best]
        letters = np.flatnonzero((symbols != BLANK) & (symbols != SPACE))
        spaces = np.cumsum(symbols == SPACE)
        words = np.split(letters, np.flatnonzero(np.diff(spaces[letters])) + 1) if len(letters) else []
        # A word's frames reach to the last space before the next, so that each frame belongs to one word.
        cuts = [int(spaces.searchsorted(spaces[word[0]])) + 1 for word in words[1:]]
        is_new = np.diff(best, prepend=-1) != 0
        for word, (first, stop) in zip(words, pairwise([0, *cuts, len(best)]), strict=False):
            start, end = (
                passage.time_of(span.start + int(at) * model.stride / FRAME) for at in (word[0], word[-1] + 1)
            )
            confidence = math.exp(scores[first:stop].max(axis=1).sum() / math.sqrt(len(word)))
            posteriors = to_text(scores[first:stop], model.symbols)
            yield Token("".join(symbols[word[is_new[word]]]), start, end, round(confidence, 2), posteriors=posteriors)

    def _loaded(self) -> "_Session":
        return _load(self.model, self.device, os.getpid())


class _Session:
    def __init__(self, folder: Path, device: str) -> None:
        import onnxruntime

        config, features, vocabulary = (json.loads((folder / name).read_bytes()) for name in _DESCRIPTIONS)
        self.stride, self._normalizes = math.prod(config["conv_stride"]), features.get("do_normalize", True)
        names = {number: SPACE if name == " " else name.lower() for name, number in vocabulary.items()}
        del names[config["pad_token_id"]]
        self.symbols = np.array(
            [it if len(it := names.get(n, "")) == 1 else BLANK for n in range(config["vocab_size"])]
        )
        kind, _, number = device.partition(":")
        provider = f"{kind.upper()}ExecutionProvider"
        if provider not in onnxruntime.get_available_providers():
            raise InputError(f"This ONNX Runtime can't use {kind}. Install onnxruntime-gpu in its place.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern, options.log_severity_level = 1, False, 3
        providers = [(provider, {"device_id": int(number)} if number else {})]
        self._session = onnxruntime.InferenceSession(str(folder / GRAPH), options, providers)

    def log_posteriors(self, samples: Samples) -> Floats:
        values = to_floats(samples)
        if self._normalizes:
            values = (values - values.mean()) / np.sqrt(values.var() + np.float32(1e-7))
        (logits,) = self._session.run(None, {"samples": values})
        return np.asarray(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))


_DESCRIPTIONS = "config.json", "preprocessor_config.json", "vocab.json"


@cache
def _load(folder: Path, device: str, process: int) -> _Session:
    return _Session(folder, device)


def _convert(source: Path, target: Path) -> None:
    from saidwhen.indexer.recognizers.wav2vec2 import write_graph

    _, features, vocabulary = (json.loads((source / name).read_bytes()) for name in _DESCRIPTIONS)
    if features["sampling_rate"] != SAMPLE_RATE or not {SPACE, " "} & set(vocabulary):
        raise ValueError(f"it must take {SAMPLE_RATE} samples a second, and write letters and spaces")
    write_graph(source, target / GRAPH)
    for name in _DESCRIPTIONS:
        shutil.copyfile(source / name, target / name)


def _languages_on_card(card: Path) -> Iterator[str]:
    from huggingface_hub import metadata_load
    from yaml import YAMLError

    named: Any = None
    with suppress(OSError, ValueError, YAMLError):
        named = (metadata_load(card) or {}).get("language")
    for tag in named if isinstance(named, list) else [named]:
        with suppress(InputError):
            yield language_code(tag if isinstance(tag, str) else "")
