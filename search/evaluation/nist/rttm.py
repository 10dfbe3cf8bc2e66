"""The RTTM: the reference transcript, a timed word to a line."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from saidwhen.indexer.errors import InputError, bad_line
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.evaluation.truth import to_number

FILLERS = ("fp", "frag")


class Lexeme(NamedTuple):
    start: Seconds
    end: Seconds
    text: str
    is_filler: bool


class Voice(NamedTuple):
    recording: str
    channel: str
    speaker: str


def read_rttm(path: Path) -> dict[Voice, list[Lexeme]]:
    """Each speaker's words in spoken order."""
    words = defaultdict(list)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = line.partition(";;")[0].split()
        if not fields or fields[0].upper() != "LEXEME":
            continue
        if len(fields) not in (9, 10):
            raise bad_line(str(path), number, line, f"a LEXEME has 9 or 10 fields, not {len(fields)}")
        _, recording, channel, start_text, duration_text, text, subtype, speaker = fields[:8]
        start, duration = to_number(start_text), to_number(duration_text)
        if start is None or duration is None or duration < 0:
            raise bad_line(str(path), number, line, "the start and duration must be numbers of seconds")
        lexeme = Lexeme(start, start + duration, text, subtype.lower() in FILLERS)
        words[Voice(recording, channel, speaker)].append(lexeme)
    if not words:
        raise InputError(f"{path}: the RTTM has no LEXEME line, so it holds no words")
    return {voice: sorted(lexemes, key=lambda lexeme: lexeme.start) for voice, lexemes in words.items()}
