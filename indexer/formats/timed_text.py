"""Whisper's other outputs: its .tsv, in milliseconds, and the `[00:00.000 --> 00:05.000] text` that it prints."""

import re
from collections.abc import Iterator

from saidwhen.indexer.files.tables import parse_table, unquoted
from saidwhen.indexer.formats.cues import Cue, to_tokens
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FASTEST_WORDS_A_SECOND, FormatError, clock, cue, span
from saidwhen.indexer.model.transcript import Token, Transcript

COLUMNS = ("start", "end", "text")

_WHOLE = re.compile(r"\d+(?:\.0)?")
_PRINTED = re.compile(r"^\[([0-9:.,]+) --> ([0-9:.,]+)\](.*)", re.MULTILINE)


def read(source: TextFile) -> list[Transcript]:
    return [Transcript(tuple(to_tokens(list(_printed(source))) if _PRINTED.search(source.text) else _table(source)))]


def _printed(source: TextFile) -> Iterator[Cue]:
    for line in source.lines():
        if printed := _PRINTED.match(line):
            start, end = span(clock(printed[1]), clock(printed[2]))
            yield Cue(start or 0.0, end or 0.0, [printed[3]])


def _table(source: TextFile) -> list[Token]:
    tokens = []
    for start, end, text, *speaker in _rows(source):
        if not (_WHOLE.fullmatch(start) and _WHOLE.fullmatch(end)):
            raise FormatError("start and end must be whole milliseconds, in digits only")
        tokens += cue(text, *span(float(start) / 1000, float(end) / 1000), speaker="".join(speaker) or None)
    words = sum(len(token.text.split()) for token in tokens)
    if words > FASTEST_WORDS_A_SECOND * max((token.end or 0 for token in tokens), default=0):
        raise FormatError("too many words for these times. Give start and end in milliseconds")
    return tokens


def _rows(source: TextFile) -> Iterator[list[str]]:
    if not source.text.startswith("\t".join(COLUMNS) + "\n"):
        table = parse_table(source.text, source.name, COLUMNS)
        return source.visit((row.line, [row.values.get(key, "") for key in (*COLUMNS, "speaker")]) for row in table)
    # Whisper quotes nothing, so a quote never carries a cell on to the next line.
    rows = ((line + "\t\t").split("\t", 2) for line in source.lines() if line.strip())
    return (list(map(unquoted, cells)) for cells in rows if cells[0] != "start")
