"""Whisper's pieces of words, put back together."""

from saidwhen.indexer.formats.tokens import is_marker
from saidwhen.indexer.model.transcript import Token
from saidwhen.indexer.patterns import pattern

# Without spaces, a piece is a character or two, which can't be pronounced alone. Pieces are joined into short
# phrases, which end at punctuation, at a pause, or where a Japanese word is likely to start.
PAUSE_SECONDS = 0.3
SHORT_PHRASE_CHARACTERS = 6
LONG_PHRASE_CHARACTERS = 20

_UNSPACED = pattern("[\u0e00-\u0eff\u3005\u3040-\u9fff]")
_AFTER_PARTICLE = pattern("[\u3041-\u309f][\u30a1-\u30fa\u4e00-\u9fff]")


def joined(pieces: list[Token], spaces_mark_words: bool) -> list[Token]:
    """Whole words. Where `spaces_mark_words`, a piece with no leading space continues the word before it."""
    groups: list[list[Token]] = []
    length = 0
    for piece in pieces:
        if not piece.text:
            continue
        if groups and _continues(groups[-1][-1], piece, length, spaces_mark_words):
            groups[-1].append(piece)
            length += len(piece.text)
        else:
            groups.append([piece])
            length = len(piece.text)
    return [word for group in groups if (word := _merged(group)).text and not is_marker(word.text)]


def _continues(last: Token, piece: Token, length: int, spaces_mark_words: bool) -> bool:
    first = piece.text[0]
    if first.isspace():
        return False
    if not _UNSPACED.match(first):
        return spaces_mark_words or first in "、。！？，"
    paused = last.end is not None and piece.start is not None and piece.start - last.end >= PAUSE_SECONDS
    at_word_start = length >= SHORT_PHRASE_CHARACTERS and _AFTER_PARTICLE.match(last.text[-1] + first)
    return last.text[-1].isalnum() and not paused and not at_word_start and length < LONG_PHRASE_CHARACTERS


def _merged(group: list[Token]) -> Token:
    text = "".join(piece.text for piece in group).strip()
    if len(group) == 1:
        return group[0]._replace(text=text)
    # Punctuation is timed over the pause that follows, and its confidence says nothing of the word.
    spoken = [piece for piece in group if any(map(str.isalnum, piece.text))] or group
    times = [time for piece in spoken for time in (piece.start, piece.end) if time is not None]
    confidences = [piece.confidence for piece in spoken if piece.confidence is not None]
    start, end = min(times, default=None), max(times, default=None)
    return Token(text, start, end, min(confidences, default=None), speaker=group[0].speaker)
