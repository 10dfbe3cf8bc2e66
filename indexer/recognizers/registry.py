"""Recognizers by name."""

from collections.abc import Sequence
from pathlib import Path

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.recognizers import DEFAULT_RECOGNIZERS, DEFAULT_WHISPER_MODEL
from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.sphinx import SphinxRecognizer
from saidwhen.indexer.recognizers.whisper import WhisperRecognizer
from saidwhen.indexer.recognizers.whisper_models import prepare_model

NAMES = (*DEFAULT_RECOGNIZERS, "whisper")


def choose_recognizers(
    names: Sequence[str] = DEFAULT_RECOGNIZERS, models: Path | None = None, whisper_model: str | None = None
) -> list[Recognizer]:
    chosen = list(dict.fromkeys(name.strip().lower().replace("_", "-") for name in names if name.strip()))
    for name in chosen or [""]:
        if name not in NAMES:
            raise InputError(f"There is no recognizer {quoted(name)}. Choose from {', '.join(NAMES)}")
    if whisper_model and "whisper" not in chosen:
        raise InputError("A Whisper model is given, but `whisper` is not among the recognizers")
    return [
        WhisperRecognizer(prepare_model(whisper_model or DEFAULT_WHISPER_MODEL))
        if name == "whisper"
        else SphinxRecognizer(name, Kind(name), models and models.absolute())
        for name in chosen
    ]
