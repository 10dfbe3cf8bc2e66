"""whisper.cpp's JSON, with or without tokens. Times are in milliseconds."""

import codecs
import re
from itertools import groupby

from saidwhen.indexer.formats.json_text import Node, storable
from saidwhen.indexer.formats.tokens import cue
from saidwhen.indexer.formats.word_pieces import joined
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript

PLAY_SECONDS = 0.3

# A token can end inside a character. Such stray bytes pass through the JSON parser as private-use characters.
_STAND_INS = 0x10FE00
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_STAND_IN = re.compile("[\U0010fe80-\U0010feff]")
_UTF_8_TAIL = re.compile(rb'["\xc2-\xf4][\x80-\xbf]')


def decode(data: bytes) -> str | None:
    """The text, if this is one of its files in UTF-8, which no detector would take for that."""
    if b'"systeminfo"' not in data[:4096] or b'"transcription"' not in data[:4096] or not _UTF_8_TAIL.search(data):
        return None
    text = data.decode("utf-8-sig", errors="surrogateescape")
    return _STRAY_BYTE.sub(lambda byte: chr(ord(byte[0]) - 0xDC00 + _STAND_INS), text)


def read(root: Node) -> list[Transcript]:
    segment_texts, token_texts = _Rejoiner(), _Rejoiner()
    cues, pieces = [], []
    for segment in root["transcription"]:
        start, end = segment["offsets"].times("from", "to", 1000)
        cues.append(Token(segment_texts.add(segment["text"].text()), start, end, speaker=segment["speaker"].label()))
        pieces.append(
            [
                Token(text, *token["offsets"].times("from", "to", 1000), token["p"].number(), speaker=cues[-1].speaker)
                for token in segment["tokens"]
                if not token["text"].text().startswith("[_") and (text := token_texts.add(token["text"].text()))
            ]
        )
    if all(len(whole.text.split()) <= 1 for whole in cues) and not any(pieces):
        # With `-ml 1`, each segment is one piece of a word.
        tokens = joined(cues, spaces_mark_words=True)
    else:
        tokens = []
        for is_timed, run in groupby(zip(cues, pieces, strict=True), key=lambda pair: any(it.end for it in pair[1])):
            if is_timed:
                tokens += joined([piece for whole, own in run for piece in _inside(whole, own)], spaces_mark_words=True)
            else:
                tokens += [token for it, _ in run for token in cue(it.text, it.start, it.end, speaker=it.speaker)]
    language = "en" if root["params"]["translate"].value is True else root["result"]["language"].text()
    return [Transcript(tuple(tokens), language=language)]


def _inside(segment: Token, pieces: list[Token]) -> list[Token]:
    """Under `--vad`, tokens are timed in the audio with its silences cut out, and only segments as it really is."""
    times = [time for piece in pieces for time in piece[1:3] if time is not None]
    start, end, low, high = segment.start or 0.0, segment.end or 0.0, min(times), max(times)
    if not end or (low >= start - PLAY_SECONDS and high <= end + PLAY_SECONDS):
        return pieces
    pace = (end - start) / (high - low) if high > low else 0.0

    def moved(time: Seconds | None) -> Seconds | None:
        return None if time is None else round(start + (time - low) * pace, 3)

    return [piece._replace(start=moved(piece.start), end=moved(piece.end)) for piece in pieces]


class _Rejoiner:
    """Hands on a character that was split between pieces with the piece that completes it."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")

    def add(self, text: str) -> str:
        escaped = _STAND_IN.sub(lambda byte: chr(ord(byte[0]) - _STAND_INS + 0xDC00), text)
        return storable(self._decoder.decode(escaped.encode(errors="surrogateescape")))
