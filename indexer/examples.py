"""What the models learn from."""

from dataclasses import dataclass

from saidwhen.indexer.model.transcript import Transcript


@dataclass(frozen=True)
class Example:
    """One channel of a recording: what recognizers heard, and what was really said."""

    recording: str
    language: str
    outputs: tuple[Transcript, ...]
    """Each with its recognizer and kind."""
    reference: Transcript
    """It may have no times."""
