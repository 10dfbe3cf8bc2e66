"""Recognizers that read a file's words off its length, so that no model is needed."""

from dataclasses import dataclass, field
from threading import Event

import pytest

from saidwhen.indexer.model.transcript import Kind, Token
from saidwhen.indexer.recognizers.registry import RecognizerChoices
from tests.transcripts import garbled, speech


def said(seconds):
    """What a passage of this length holds."""
    return speech(3 * round(seconds), round(seconds))


@dataclass
class Studio:
    heard: list = field(default_factory=list)
    """Each passage's recognizer."""
    language: str = "en"
    may_go_on: Event = field(default_factory=Event)
    stops_after: int | None = None


@dataclass(frozen=True, eq=False)
class Scripted:
    name: str
    model: str | None
    studio: Studio
    kind: Kind = Kind.WORD

    @property
    def names_languages(self):
        return self.name == "whisper"

    def fingerprint(self):
        return f"{self.name} {self.model}"

    def knows(self, language):
        return self.names_languages or language == "en"

    def identify(self, passage):
        return {self.studio.language if self.knows(self.studio.language) else "": 1.0}

    def recognize(self, passage, paths, language):
        self.studio.heard.append(self.name)
        if self.studio.stops_after is not None and len(self.studio.heard) > self.studio.stops_after:
            assert self.studio.may_go_on.wait(30)
        words = (said(passage.seconds) if self.name == "whisper" else garbled(said(passage.seconds), 0.2)).split()
        step = 100 * passage.seconds / len(words)
        return [
            [Token(it, passage.time_of(at * step), passage.time_of((at + 1) * step)) for at, it in enumerate(words)]
        ]


@pytest.fixture
def studio(monkeypatch):
    pytest.importorskip("faster_whisper", reason="needs the `whisper` extra")
    own = Studio()
    monkeypatch.setattr(RecognizerChoices, "_load", lambda it, name: Scripted(name, getattr(it, f"{name}_model"), own))
    yield own
    own.may_go_on.set()
