"""Whisper's other outputs: its .tsv, in milliseconds, and the `[00:00.000 --> 00:05.000] text` that it prints."""

import re
from collections.abc import Iterator

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.tables import parse_table
from saidwhen.indexer.formats.captions import clock
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import cue, span
from saidwhen.indexer.model.transcript import Token, Transcript

COLUMNS = ("start", "end", "text")
FASTEST_WORDS_A_SECOND = 30

_WHOLE = re.compile(r"\d+(?:\.0)?")
_PRINTED = re.compile(r"^\[([0-9:.,]+) --> ([0-9:.,]+)\](.*)", re.MULTILINE)


def read(source: TextFile) -> list[Transcript]:
    return [Transcript(tuple(_printed(source) if _PRINTED.search(source.text) else _table(source)))]


def _printed(source: TextFile) -> Iterator[Token]:
    for line_number, line in source.lines():
        if printed := _PRINTED.match(line):
            try:
                yield from cue(printed[3], *span(clock(printed[1]), clock(printed[2])))
            except ValueError as error:
                raise source.error(line_number, line, error) from None


def _table(source: TextFile) -> list[Token]:
    tokens = []
    for line_number, (start, end, text) in _rows(source):
        try:
            if not (_WHOLE.fullmatch(start) and _WHOLE.fullmatch(end)):
                raise ValueError("start and end must be whole milliseconds, in digits only")
            tokens += cue(text, *span(float(start) / 1000, float(end) / 1000))
        except ValueError as error:
            raise source.error(line_number, f"{start} {end} {text}", error) from None
    words = sum(len(token.text.split()) for token in tokens)
    if words > FASTEST_WORDS_A_SECOND * max((token.end or 0 for token in tokens), default=0):
        raise InputError(f"{source.name}: too many words for these times. Give start and end in milliseconds")
    return tokens


def _rows(source: TextFile) -> list[tuple[int, list[str]]]:
    if not source.text.startswith("\t".join(COLUMNS) + "\n"):
        return [
            (row.line, [row.values[key] for key in COLUMNS]) for row in parse_table(source.text, source.name, COLUMNS)
        ]
    # As Whisper writes it, a quote is only ever part of the speech.
    rows = ((number, (line + "\t\t").split("\t", 2)) for number, line in source.lines() if line.strip())
    return [(number, [cell.strip() for cell in cells]) for number, cells in rows if cells[0] != "start"]
