"""Praat's TextGrid. The long and short layouts hold the same values in the same order, with or without labels."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, cue, in_time_order, is_marker, number, span
from saidwhen.indexer.model.transcript import Kind, Token, Transcript

MAX_TIERS = 1000

_VALUE = re.compile(r'"((?:[^"]++|"")*+)"|(?<![^\s=])([-+]?\.?[0-9]\S*)|![^\n]*|\[[^\[\]\n]*\]')
_WORD_TIER = re.compile(r"(?<![a-z])(?:words?|wort|wörter|mots?|palabras?|parol[ae]|ort|tokens?)(?![a-z])")
_PHONE_TIER = re.compile(r"phon|fon[eo]|^mau$|^kan|^ipa$|^seg(?:ments?)?$|syll")
_OTHER_TIER = re.compile(r"(?<![a-z])(?:notes?|comments?|pos|gloss|translation|tones?|pitch|events?|noises?)(?![a-z])")
_SILENCE = ("sil", "sp", "spn", "#", "_")


class _Tier(NamedTuple):
    name: str
    tokens: list[Token]


def read(source: TextFile) -> list[Transcript]:
    tiers = [tier for tier in _tiers(source) if tier.tokens]
    phone_tiers = [tier for tier in tiers if _PHONE_TIER.search(tier.name.lower())]
    others = [tier for tier in tiers if not (_PHONE_TIER.search(n := tier.name.lower()) or _OTHER_TIER.search(n))]
    if chosen := [tier for tier in tiers if _WORD_TIER.search(tier.name.lower())] or others:
        return [Transcript(tuple(_speech(chosen)))]
    phones = [phone._replace(phonemes=(phone.text.rstrip("012") or phone.text,)) for phone in _speech(phone_tiers)]
    return [Transcript(tuple(phones), kind=Kind.PHONEME)]


def _speech(tiers: list[_Tier]) -> list[Token]:
    """The finest tier, and those of other speakers. A tier that mostly covers the same time says the same again."""
    kept: list[_Tier] = []
    taken: list[Token] = []
    for tier in sorted(tiers, key=lambda tier: -len(tier.tokens)):
        middles = [((token.start or 0) + (token.end or 0)) / 2 for token in tier.tokens]
        before = [bisect_right(taken, middle, key=lambda token: token.start or 0) for middle in middles]
        covered = sum(at > 0 and middle <= (taken[at - 1].end or 0) for at, middle in zip(before, middles, strict=True))
        is_named_speaker = " - " in tier.name and all(tier.name != other.name for other in kept)
        if is_named_speaker or 2 * covered < len(middles):
            kept.append(tier)
            taken = in_time_order(taken + tier.tokens)
    if len(kept) == 1:
        return taken
    return in_time_order([t._replace(speaker=tier.name.split(" - ")[0]) for tier in kept for t in tier.tokens])


def _tiers(source: TextFile) -> Iterator[_Tier]:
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
                times = span(start, end)
                tokens += [Token(text, *times)] if _PHONE_TIER.search(name.lower()) else cue(text, *times)
        # Points mark tones and events, unless the tier says that they are words.
        if kind == "IntervalTier" or _WORD_TIER.search(name.lower()):
            yield _Tier(name, tokens)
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
