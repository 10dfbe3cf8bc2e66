"""Recognizers by name."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from saidwhen.indexer.errors import InputError, missing_extra, quoted
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.parallel import memory
from saidwhen.indexer.recognizers import (
    DEFAULT_CTC_MODEL,
    DEFAULT_DEVICE,
    DEFAULT_WHISPER_MODEL,
    NEURAL_RECOGNIZERS,
    PAPER_RECOGNIZERS,
)

if TYPE_CHECKING:
    from saidwhen.indexer.recognizers.base import Recognizer

log = logging.getLogger(__name__)

NAMES = (*NEURAL_RECOGNIZERS, *PAPER_RECOGNIZERS)
DEVICE = re.compile(r"cpu|cuda(?::\d{1,3})?")
WORKER_BYTES = 3 * 10**9
_WHISPER_EXTRA = ("av", "faster_whisper", "ml_dtypes", "onnx", "pocketsphinx", "safetensors")


@dataclass(frozen=True)
class RecognizerChoices:
    """Checked at once. No model is fetched until they are loaded."""

    recognizers: Sequence[str] | str | None = None
    """Names, which may be joined by commas. By default the best that are installed."""
    whisper_model: str | None = None
    ctc_model: str | None = None
    models: Path | None = None
    """PocketSphinx's language models."""
    device: str = DEFAULT_DEVICE

    def __post_init__(self) -> None:
        for name in self.names or [""]:
            if name not in NAMES:
                raise InputError(f"There is no recognizer {quoted(name)}. Choose from {', '.join(NAMES)}")
        for name, model in ("whisper", self.whisper_model), ("ctc", self.ctc_model):
            if model and self.recognizers is not None and name not in self.names:
                raise InputError(f"A model is given for `{name}`, but that is not among the recognizers")
        if self.models and set(self.names).isdisjoint(PAPER_RECOGNIZERS):
            raise InputError(f"Language models are given, but none of {', '.join(PAPER_RECOGNIZERS)} is to use them")
        if not DEVICE.fullmatch(self.device):
            raise InputError(f"The device is cpu, cuda or one such as cuda:1, not {quoted(self.device)}")

    @property
    def names(self) -> list[str]:
        if self.recognizers is None:
            is_neural = self.whisper_model or self.ctc_model or (_has_whisper_extra() and not self.models)
            return list(NEURAL_RECOGNIZERS if is_neural else PAPER_RECOGNIZERS)
        joined = self.recognizers if isinstance(self.recognizers, str) else ",".join(self.recognizers)
        return list(dict.fromkeys(filter(None, (it.strip().lower().replace("_", "-") for it in joined.split(",")))))

    @property
    def most_workers(self) -> int | None:
        """Each loads the neural models for itself."""
        if set(self.names).isdisjoint(NEURAL_RECOGNIZERS) or not (size := memory()):
            return None
        return max(1, size // WORKER_BYTES) if self.device == "cpu" else 1

    def check_installed(self) -> None:
        if (neural := [name for name in self.names if name in NEURAL_RECOGNIZERS]) and not _has_whisper_extra():
            raise missing_extra(f"The {neural[0]} recognizer", "whisper")
        if not all(map(find_spec, ("av", "pocketsphinx"))):
            raise missing_extra("Transcribing audio", "whisper" if self.recognizers is None else "audio")

    def load(self) -> list["Recognizer"]:
        self.check_installed()
        if self.recognizers is None and not self.models and "whisper" not in self.names:
            log.warning("%s", missing_extra("These recognizers are weak. Finding far more", "whisper"))
        return list(map(self._load, self.names))

    def _load(self, name: str) -> "Recognizer":
        if name == "whisper":
            from saidwhen.indexer.recognizers.whisper import WhisperRecognizer
            from saidwhen.indexer.recognizers.whisper_models import prepare_model

            return WhisperRecognizer(prepare_model(self.whisper_model or DEFAULT_WHISPER_MODEL), self.device)
        if name == "ctc":
            from saidwhen.indexer.recognizers.ctc import CtcRecognizer

            return CtcRecognizer.from_name(self.ctc_model or DEFAULT_CTC_MODEL, self.device)
        from saidwhen.indexer.recognizers.sphinx import SphinxRecognizer

        return SphinxRecognizer(name, Kind(name), self.models and self.models.absolute())


def _has_whisper_extra() -> bool:
    return all(map(find_spec, _WHISPER_EXTRA))
