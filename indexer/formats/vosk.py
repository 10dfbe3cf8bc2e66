"""Vosk: its stream of results, vosk-transcriber's JSON, and videogrep's list of sentences."""

import re

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import Hypotheses, cue, ranked, word
from saidwhen.indexer.model.transcript import Token, Transcript

LOG_LINE = r"(?:LOG|WARNING) \(.*"

_DECIMAL_COMMA = re.compile(r'("(?:conf|confidence|start|end)" ?: ?-?[0-9]+),(?=[0-9])')


def as_json(text: str) -> str:
    """Vosk writes its numbers in the user's locale, and its log to the same terminal."""
    return _DECIMAL_COMMA.sub(r"\1.", re.sub(f"(?m)^{LOG_LINE}", "", text))


def read(root: Node) -> list[Transcript]:
    utterances = root if isinstance(root.value, list) else root["monologues"] or [root]
    return ranked([_hypotheses(utterance) for utterance in utterances])


def _hypotheses(utterance: Node) -> Hypotheses:
    # An alternative's `confidence` is a log score, and its words have none. A partial result has no `text`.
    hypotheses = [_tokens(alternative) for alternative in utterance["alternatives"] or [utterance]]
    return hypotheses if any(hypotheses) else []


def _tokens(hypothesis: Node) -> list[Token]:
    words = hypothesis.either("result", "words", "terms")
    if not words:
        return cue(hypothesis.either("text", "content").text(), *hypothesis.times())
    tokens = []
    for item in words:
        confidence = item.either("conf", "confidence").number()
        tokens += word(item.either("word", "text").text(), *item.times(), confidence=confidence)
    return tokens
