"""Rewrite texts whose reading depends on their neighbours, so that each can then be read alone."""

import re
from itertools import takewhile

from saidwhen.indexer.languages.english import numbers
from saidwhen.indexer.languages.english.written import NUMBER

_PRICE = re.compile(rf"(\W*?)([$€£¥₹])({NUMBER}(?:-[$€£¥₹]?{NUMBER})?)")
_SCALE = re.compile(rf"({'|'.join(numbers.SCALES)})\W*")
_CURRENCY_NAMES = {names[1] for names in numbers.CURRENCIES.values()}
_LETTER = re.compile(r"[b-hj-z]\W*|&")
_INITIALS = re.compile(r"[a-z]{1,2}\W*")
_NUMBER_WORDS = {*numbers.VALUES, *numbers.SCALES, "hundred", "and", "oh"}
_LONGEST_NUMBER_PHRASE = 16


def in_context(texts: list[str]) -> list[str]:
    """`$5`, `million` becomes `5`, `million dollars`, and the `a` of `q and a` becomes the letter."""
    padded = ["", "", *texts, ""]
    for i in [i for i, text in enumerate(padded) if text == "a" or not text.isalpha()]:
        text = padded[i]
        if text == "a":
            if _is_letter(padded[i - 2], padded[i - 1], padded[i + 1]):
                padded[i] = "a."
        elif text == "&" and all(_INITIALS.fullmatch(neighbour) for neighbour in padded[i - 1 : i + 2 : 2]):
            padded[i - 1] = "".join(f"{letter}." for letter in padded[i - 1] if letter.isalpha())
        elif text in numbers.CURRENCIES and padded[i + 1][:1].isdigit():
            padded[i : i + 2] = "", text + padded[i + 1]
        elif (price := _PRICE.fullmatch(text)) and (scale := _SCALE.fullmatch(padded[i + 1])):
            sign, symbol, amount = price.groups()
            padded[i : i + 2] = sign + amount.replace(symbol, ""), f"{scale[1]} {symbol}"
    return padded[2:-1]


def _is_letter(second_last: str, last: str, following: str) -> bool:
    after_letter = last == "a." or _LETTER.fullmatch(second_last if last == "and" else last)
    # Before a number it may be either, and `A3`, `A 3` and `a three` must meet.
    is_number = following[:1].isdigit() or (following != "a" and re.split(r"\W", following)[0] in numbers.VALUES)
    return bool(after_letter or is_number or _LETTER.fullmatch(following))


def without_currency(texts: list[str]) -> list[str]:
    """`fifty million dollars` is as often said without its last word."""
    return [
        text
        for last, text in zip(["", *texts], texts, strict=False)
        if not (text in _CURRENCY_NAMES and _SCALE.fullmatch(last))
    ]


def with_digits(texts: list[str]) -> list[str]:
    """The same texts with numbers in digits: `two thousand twenty` becomes `2020`."""
    words = [word for text in texts for word in (text.split("-") if text.replace("-", "").isalpha() else [text])]
    rewritten: list[str] = []
    while words:
        phrase = list(takewhile(_NUMBER_WORDS.__contains__, words[:_LONGEST_NUMBER_PHRASE]))
        while len(phrase) > 1 and numbers.from_words(phrase) is None:
            phrase.pop()
        rewritten.append(str(numbers.from_words(phrase)) if len(phrase) > 1 else words[0])
        del words[: len(phrase) or 1]
    return rewritten
