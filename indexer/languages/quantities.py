"""The whole numbers in a text, whether they are in digits or in words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from saidwhen.indexer.languages.spelling import fold
from saidwhen.indexer.patterns import pattern

Phrase = tuple[str, ...]

HUNDRED = 100
LONGEST_NUMERAL = 4
"""In words, as `quatre vingt dix neuf`."""
_PIECE = pattern(r"(?:\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|[.,;:?!]")
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "t": 10**12, "tn": 10**12}
_SHORT_PRICE = pattern(rf"(?<=[$€£¥₹])([\d.,]+)({'|'.join(SCALE_LETTERS)})\b", re.IGNORECASE)


class Quantity(NamedTuple):
    digits: str
    start: int
    """Its characters in the text."""
    end: int


class _Piece(NamedTuple):
    word: str
    start: int
    end: int
    value: Decimal | None = None
    stands_alone: bool = False
    """Nothing before it is a part of its number: it is in digits, or an ordinal."""


@dataclass(frozen=True)
class Numerals:
    """One language's words for numbers."""

    values: Mapping[Phrase, int]
    scales: frozenset[str]
    """The words that multiply what stands before them."""
    grouped: str = r"[1-9]\d{0,2}(?:([.,])\d{3})+(?:[.,]\d{1,2})?"
    """Digits in groups of three. Its first group is their separator."""
    ordinals: frozenset[str] = frozenset()
    """Each is a number by itself, since `first` in `twenty twenty first quarter` is no part of the year."""
    point: str = ""
    conjunction: str = ""
    fractions: Mapping[Phrase, Decimal] = field(default_factory=dict)
    currencies: frozenset[str] = frozenset()
    """The words that are said after an amount for a sign before it."""

    @cached_property
    def words(self) -> frozenset[str]:
        """All that may be a part of a number."""
        return frozenset({word for phrase in self.values for word in phrase} | {self.point, self.conjunction}) - {""}

    def find(self, text: str) -> list[Quantity]:
        pieces, found, position = list(self._pieces(text)), [], 0
        pieces += [_Piece("", len(text), len(text))] * 3
        while pieces[position].word:
            digits, stop = self._number_at(pieces, position)
            if digits:
                found.append(Quantity(digits, pieces[position].start, pieces[stop - 1].end))
            position = max(stop, position + 1)
        return found

    def _pieces(self, text: str) -> Iterator[_Piece]:
        matches = list(_PIECE.finditer(text))
        words = tuple(fold(match[0]) or match[0] for match in matches)
        scaled = {price.start(): SCALE_LETTERS[price[2].lower()] for price in _SHORT_PRICE.finditer(text)}
        position = 0
        while position < len(words):
            match, value, size = matches[position], None, 1
            if is_digits := match[0][-1].isdecimal():
                value = self._from_digits(match[0]) * scaled.get(match.start(), 1)
            elif words[position] in self.words:
                for length in range(min(LONGEST_NUMERAL, len(words) - position), 0, -1):
                    phrase = words[position : position + length]
                    if (known := self.values.get(phrase, self.fractions.get(phrase))) is not None:
                        value, size = Decimal(known), length
                        break
            is_alone = is_digits or words[position] in self.ordinals
            yield _Piece(words[position], match.start(), matches[position + size - 1].end(), value, is_alone)
            position += size

    def _from_digits(self, written: str) -> Decimal:
        if grouped := re.fullmatch(self.grouped, written):
            written = written.replace(grouped[1], "")
        whole, *fraction = re.split("[.,]", written)
        return Decimal(f"{whole}.{''.join(fraction)}")

    def _number_at(self, pieces: list[_Piece], position: int) -> tuple[str, int]:
        """Its digits, if one begins there, and the piece after it."""
        if year := self._year_at(pieces, position):
            return year
        parts: list[Decimal] = []
        room = Decimal("Infinity")  # what is added must be less
        while True:
            piece, after = pieces[position : position + 2]
            if (
                piece.word == self.point
                and after.value is not None
                and not after.stands_alone
                and after.value < HUNDRED
            ):
                decimals, position = "", position + 1
                while (digit := pieces[position]).value is not None and digit.value < (10 if decimals else HUNDRED):
                    decimals, position = decimals + str(int(digit.value)), position + 1
                parts, room = [*parts, Decimal(f".{decimals}")], Decimal(0)
                continue
            if piece.value is None:
                is_joined = piece.word == self.conjunction and parts and after.word not in self.scales
                if not (is_joined and after.value is not None and not after.stands_alone and 1 <= after.value < room):
                    break
            elif piece.word in self.scales:
                count = sum(part for part in parts if part < piece.value)
                if parts and not count:
                    break
                parts = [*(part for part in parts if part >= piece.value), (count or 1) * piece.value]
                room = piece.value
            elif not parts or (piece.value < room and not piece.stands_alone):
                is_hundreds = piece.value >= HUNDRED and not piece.stands_alone
                parts, room = [*parts, piece.value], Decimal(HUNDRED if is_hundreds else "0.9")
                room *= bool(is_hundreds or pieces[position + 1].word == self.conjunction)
            else:
                break
            position += 1
        return f"{sum(parts, Decimal()).normalize():f}" if parts else "", position

    def _year_at(self, pieces: list[_Piece], position: int) -> tuple[str, int] | None:
        """`nineteen oh five`, `twenty twenty one`, or four characters in a row."""
        century, second, third, fourth = pieces[position : position + 4]
        spoken = [None if it.stands_alone else it.value for it in (century, second, third, fourth)]
        if fourth.end - century.start == 4 and all(value is not None and value < 10 for value in spoken):
            return "".join(map(str, spoken)), position + 4
        if spoken[0] not in (19, 20) or third.word in self.scales:
            return None
        if spoken[1] is not None and 10 <= spoken[1] < HUNDRED:
            return f"{spoken[0]}{spoken[1]}", position + 2
        if second.word == "oh" and spoken[2] is not None and spoken[2] < 10:
            return f"{spoken[0]}0{spoken[2]}", position + 3
        return None


@cache
def numerals_by_rule(code: str) -> Numerals:
    """From the way that the language spells out numbers."""
    from saidwhen.indexer.languages.numerals import spell_number

    def phrases(number: int) -> Iterator[Phrase]:
        for way in spell_number(str(number), code):
            if not way.isdigit():
                yield tuple(map(fold, _PIECE.findall(way.replace("\u00ad", ""))))

    values = {phrase: number for number in range(HUNDRED, -1, -1) for phrase in phrases(number)}
    scales: dict[str, int] = {}
    for scale in (HUNDRED, 10**3, 10**4, 10**6, 10**8, 10**9):
        for count, phrase in [(times, it) for times in (1, 2, 5) for it in phrases(times * scale)]:
            if len(phrase) == 2 and values.get(phrase[:1]) == count:
                scales.setdefault(phrase[1], scale)
            elif len(phrase) == count == 1:
                scales.setdefault(phrase[0], scale)
    hundreds = {phrase: it for it in range(200, 1000, HUNDRED) for phrase in phrases(it) if len(phrase) == 1}
    values = {phrase: value for phrase, value in (values | hundreds).items() if phrase[-1] not in scales}
    return Numerals(values | {(word,): scale for word, scale in scales.items()}, frozenset(scales))
