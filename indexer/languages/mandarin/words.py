"""Find the words of Chinese text, and write its numerals in characters."""

import re
from functools import cache
from pathlib import Path

from saidwhen.indexer.languages.frequency import common_words
from saidwhen.indexer.languages.numerals import digit_by_digit, spell_number

SIMPLIFIED_FORMS = Path(__file__).with_name("simplified.txt")
"""Pairs of characters, from `python -m benchmarks.chinese_characters`."""
LONGEST_WORD = 6
_ZIPF_OF_CERTAINTY = 9
_NUMBER = re.compile(r"([$€£¥]?)(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?(%?)")
_CURRENCIES = {"$": "美元", "€": "欧元", "£": "英镑", "¥": "元", "": ""}


def simplified(text: str) -> str:
    """Character for character, so that positions stay the same."""
    return text.translate(_simplified_characters())


@cache
def _simplified_characters() -> dict[int, str]:
    return {ord(pair[0]): pair[1] for pair in [*SIMPLIFIED_FORMS.read_text("utf-8").split(), "〇零"]}


def split_words(characters: str) -> list[str]:
    """The division into words whose frequencies have the greatest product."""
    frequencies, plain = common_words("zh"), simplified(characters)
    # The best for each beginning of the text, by its length.
    scores = [0.0]
    divisions: list[list[str]] = [[]]
    for end in range(1, len(plain) + 1):
        starts = [start for start in range(max(0, end - LONGEST_WORD), end - 1) if plain[start:end] in frequencies]
        score, start = max(
            (scores[start] + frequencies.get(plain[start:end], 0) - _ZIPF_OF_CERTAINTY, start)
            for start in [*starts, end - 1]
        )
        scores.append(score)
        divisions.append([*divisions[start], characters[start:end]])
    return divisions[-1]


def without_digits(text: str, *, as_codes: bool = False) -> str:
    """A year is read digit by digit, and so is every number if `as_codes` is set."""

    def in_characters(number: re.Match[str]) -> str:
        currency, whole, fraction, percent = number.groups()
        is_code = as_codes or (len(whole) == 4 and text.startswith("年", number.end()))
        digits = whole.replace(",", "")
        spoken = digit_by_digit(digits, "zh") if is_code else spell_number(digits, "zh")[0]
        if fraction:
            spoken += "点" + digit_by_digit(fraction, "zh")
        return ("百分之" if percent else "") + simplified(spoken.replace(" ", "")) + _CURRENCIES[currency]

    return _NUMBER.sub(in_characters, text)
