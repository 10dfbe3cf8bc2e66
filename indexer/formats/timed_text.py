"""Whisper's other outputs: its .tsv, in milliseconds, and the `[00:00.000 --> 00:05.000] text` that it prints."""

import re

from indexer.formats.captions import clock
from indexer.formats.source import Source
from indexer.formats.tokens import cue, number, span
from indexer.transcript import Transcript

_PRINTED = re.compile(r"\[(\S+) --> ([^\s\]]+)\](.*)")


def read(source: Source) -> list[Transcript]:
    is_table = source.text.lstrip().startswith("start\t")
    tokens = []
    for line_number, line in source.lines():
        try:
            if is_table and line.strip() and not line.lstrip().startswith("start\t"):
                start, end, *text = line.split("\t") if "\t" in line else (line, "")
                tokens += cue(" ".join(text), *span(number(start) / 1000, number(end) / 1000))
            elif printed := _PRINTED.match(line):
                tokens += cue(printed[3], *span(clock(printed[1]), clock(printed[2])))
        except ValueError as error:
            raise source.error(line_number, line, error) from None
    return [Transcript(tuple(tokens))]
