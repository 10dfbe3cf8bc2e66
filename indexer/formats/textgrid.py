"""Praat's TextGrid. The long and short layouts hold the same values in the same order, with or without labels."""

import re
from collections.abc import Iterator

from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tiers import MAX_TIERS, WORD_TIER, Tier, to_transcript
from saidwhen.indexer.formats.tokens import FormatError, in_time_order, is_marker, number, span
from saidwhen.indexer.model.transcript import Token, Transcript

_VALUE = re.compile(r'"((?:[^"]++|"")*+)"|(?<![^\s=])([-+]?\.?[0-9]\S*)|![^\n]*|\[[^\[\]\n]*\]')
_SILENCE = ("sil", "sp", "spn", "#", "_")


def read(source: TextFile) -> list[Transcript]:
    return [to_transcript(list(_tiers(source)))]


def _tiers(source: TextFile) -> Iterator[Tier]:
    values = _Values(source)
    if not values.text().startswith("ooTextFile") or values.text() != "TextGrid":
        raise FormatError("this is not a TextGrid saved as text")
    values.number(), values.number()
    count = 0 if "<absent>" in source.text[:300] else int(values.number())
    if count > MAX_TIERS:
        raise FormatError(f"more than the limit of {MAX_TIERS} tiers")
    for _ in range(count):
        kind, name = values.text(), values.text()
        if kind not in ("IntervalTier", "TextTier"):
            raise FormatError("expected an IntervalTier or a TextTier")
        values.number(), values.number()
        tokens = []
        for _ in range(int(values.number())):
            start = values.number()
            end = values.number() if kind == "IntervalTier" else start
            text = values.text().strip()
            if text and text not in _SILENCE and not is_marker(text):
                tokens.append(Token(text, *span(start, end)))
        # Points mark tones and events, unless the tier says that they are words.
        if kind == "IntervalTier" or WORD_TIER.search(name):
            yield Tier(name, in_time_order(tokens))
    if values.advance():
        raise FormatError("more intervals or tiers than the sizes above say")


class _Values:
    def __init__(self, source: TextFile) -> None:
        self._source = source
        self._matches = (match for match in _VALUE.finditer(source.text) if match.lastindex)
        self._position, source.line_number = 0, 1

    def text(self) -> str:
        return self._next(1, "a text in quotes").replace('""', '"')

    def number(self) -> float:
        return number(self._next(2, "a number"))

    def advance(self) -> re.Match[str] | None:
        if match := next(self._matches, None):
            self._source.line_number += self._source.text.count("\n", self._position, match.start())
            self._position = match.start()
        return match

    def _next(self, group: int, expected: str) -> str:
        match = self.advance()
        if match is None or match[group] is None:
            raise FormatError(f"expected {expected}" if match else "the file is cut short after this line")
        return match[group]
