"""What transcription knows of a recognizer."""

from typing import Protocol

from saidwhen.indexer.model.transcript import Kind, Token
from saidwhen.indexer.recognizers.passages import Passage


class Recognizer(Protocol):
    """A small, picklable description. Its models are loaded once in each process that runs it."""

    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> Kind: ...

    def fingerprint(self) -> str:
        """Changes whenever the output may. Raises InputError if the recognizer can't run."""

    def recognize(self, passage: Passage, paths: int) -> list[list[Token]]:
        """The best path first, timed from the recording's start. Every passage gets the same number of paths."""
