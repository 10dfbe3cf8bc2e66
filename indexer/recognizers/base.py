"""What transcription knows of a recognizer."""

import math
from collections.abc import Mapping
from typing import Protocol

from saidwhen.indexer.model.transcript import Kind, Token
from saidwhen.indexer.recognizers.passages import Passage

OTHER_LANGUAGE = ""
"""What a recognizer of one language takes any other for."""


def english_or_other(evidence: float) -> dict[str, float]:
    """From nats of evidence for English, which has the benefit of the doubt."""
    chance = 0.5 + 0.5 * math.tanh((1 + evidence) / 2)
    return {"en": chance, OTHER_LANGUAGE: 1 - chance}


class Recognizer(Protocol):
    """A small, picklable description. Its models are loaded once in each process that runs it."""

    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> Kind: ...

    @property
    def names_languages(self) -> bool:
        """Whether it can tell more of a language than that it is not its own."""

    def fingerprint(self) -> str:
        """Changes whenever the output may. Raises InputError if the recognizer can't run."""

    def knows(self, language: str) -> bool: ...

    def identify(self, passage: Passage) -> Mapping[str, float]:
        """How likely each language is. Empty if it hears no speech."""

    def recognize(self, passage: Passage, paths: int, language: str) -> list[list[Token]]:
        """The best path first, timed from the recording's start. Every passage gets the same number of paths."""
