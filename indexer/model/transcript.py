"""The one form that every recognizer's output is read into."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

Seconds = float

DEFAULT_CHANNEL = "1"


class Kind(StrEnum):
    """What a recognizer's tokens are."""

    WORD = "word"
    WORD_SYLLABLE = "word-syllable"
    FRAGMENT = "fragment"
    SYLLABLE = "syllable"
    PHONEME = "phoneme"

    @classmethod
    def from_name(cls, recognizer: str) -> "Kind":
        """A recognizer that is named after a kind has that kind, and any other writes words."""
        return cls(recognizer.lower()) if recognizer.lower() in list(cls) else cls.WORD


class Alternative(NamedTuple):
    """A rival to a token, over the same stretch of speech. Empty text means that nothing was said."""

    text: str
    confidence: float | None = None
    phonemes: tuple[str, ...] | None = None


class Token(NamedTuple):
    """A word or subword as the recognizer wrote it, or a whole cue where its words have no times of their own.

    A tuple, because an hour of speech has tens of thousands.
    """

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: float | None = None
    phonemes: tuple[str, ...] | None = None
    acoustic_score: float | None = None
    lm_score: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    speaker: str | None = None
    posteriors: str | None = None
    """A CTC recognizer's frames, as `posteriors.py` writes them."""
    looped: bool | None = None
    """Whether it only repeats what came before, as Whisper does when it is stuck. It is stored, but not indexed."""


@dataclass(frozen=True)
class Transcript:
    """One hypothesis of one recognizer for one channel, with its tokens in spoken order.

    A reader leaves empty whatever the file does not say, and the caller fills that in from the path or the request.
    """

    tokens: tuple[Token, ...]
    recognizer: str = ""
    kind: Kind | None = None
    rank: int = 1
    channel: str = DEFAULT_CHANNEL
    recording: str = ""
    language: str = ""


@dataclass(frozen=True)
class Example:
    """What the models learn from: one channel of a recording, as recognizers heard it and as it was really said."""

    recording: str
    language: str
    outputs: tuple[Transcript, ...]
    """Each with its recognizer and kind."""
    reference: Transcript
    """It may have no times."""
