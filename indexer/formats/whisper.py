"""OpenAI's Whisper and its API, faster-whisper, whisper-timestamped, WhisperX, and Transformers' pipeline."""

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.timed_json import seconds, units_a_second
from saidwhen.indexer.formats.tokens import cue
from saidwhen.indexer.formats.word_pieces import joined
from saidwhen.indexer.model.transcript import Token, Transcript


def read(root: Node) -> list[Transcript]:
    if isinstance(root.value, list):
        return [Transcript(tuple(_segments(list(root))))]
    segments = list(root.either("segments", "chunks"))
    words = root.either("words", "word_segments")
    if words and not any(segment["words"] for segment in segments):
        tokens = _words(words, None, units_a_second(list(words)))
    else:
        tokens = _segments(segments or [root])
    language = "en" if root["task"].value == "translate" else root["language"].text()
    return [Transcript(tuple(tokens), language=language)]


def _segments(segments: list[Node]) -> list[Token]:
    tokens, per_second = [], units_a_second(segments)
    for segment in segments:
        speaker = segment["speaker"].label()
        words = _words(segment["words"], speaker, per_second)
        start, end = _times(segment, per_second)
        if any(word.start is not None for word in words) or (words and start is None):
            tokens += words
        else:
            text = segment.either("text", "word").text() or " ".join(word.text for word in words)
            tokens += cue(text, start, end, confidence=_confidence(segment), speaker=speaker)
    return tokens


def _times(segment: Node, per_second: float) -> tuple[float | None, float | None]:
    return segment.span(*(seconds(segment.at(it), per_second) for it in ("timestamp.0|start", "timestamp.1|end")))


def _confidence(node: Node) -> float | None:
    # WhisperX's `score` is left out: it rates the alignment, and is often near 0 for a right word.
    return node.either("probability", "confidence").number()


def _words(words: Node, speaker: str | None, per_second: float) -> list[Token]:
    pieces = [
        Token(
            word.either("word", "text").text(),
            *word.times(per_second=per_second),
            confidence=_confidence(word),
            speaker=word["speaker"].label() or speaker,
        )
        for word in words
    ]
    return joined(pieces, spaces_mark_words=any(piece.text.startswith(" ") for piece in pieces))
