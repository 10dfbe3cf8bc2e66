"""English, in the ARPAbet phonemes of the CMU Pronouncing Dictionary."""

import re
from collections.abc import Sequence
from itertools import islice

from saidwhen.indexer.languages.base import Language
from saidwhen.indexer.languages.caching import cached_if_short
from saidwhen.indexer.languages.english import arpabet, dictionary, numbers
from saidwhen.indexer.languages.english.context import in_context, with_digits, without_currency
from saidwhen.indexer.languages.english.pronunciation import pronunciations
from saidwhen.indexer.languages.english.written import ABBREVIATIONS, choices
from saidwhen.indexer.languages.markers import speech_only
from saidwhen.indexer.languages.readings import MAX_READINGS, Phonemes, Reading, Word, distinct, interleaved, likeliest
from saidwhen.indexer.languages.spelling import fold, normalize, without_accents

RULES_VERSION = 3
"""Raise it with any change to the rules or the letter model."""
_PARENTHESIS = re.compile(r"(?<=\s)\([^()]*\)")


class English(Language):
    vowels = arpabet.VOWELS
    onsets = arpabet.ONSETS
    numerals = numbers.NUMERALS

    def __init__(self) -> None:
        super().__init__("en", RULES_VERSION, "cmudict", "espeakng_loader")

    def speak(self, texts: Sequence[str]) -> list[Reading]:
        prepared = _prepared(texts)
        readings = {text: _likeliest_reading(text) for text in set(prepared)}
        return [readings[text] for text in prepared]

    def _readings(self, query: str) -> list[Reading]:
        texts = _prepared(query.split())
        phrasings = [texts, _prepared(_PARENTHESIS.sub("", normalize(query)).split()), with_digits(texts)]
        phrasings.append(without_currency(texts))
        return interleaved([_all_readings(phrasing) for phrasing in dict.fromkeys(map(tuple, phrasings))])

    def _spelling(self, texts: Sequence[str]) -> str:
        letters = "".join(texts).lower()
        if letters.isascii() and letters.isalpha() and ABBREVIATIONS.keys().isdisjoint(map(str.lower, texts)):
            return letters
        return fold("".join([word for text in _prepared(texts) for word in _likeliest_words(text)]))

    def is_in_dictionary(self, spelling: str) -> bool:
        return bool(dictionary.look_up(spelling))

    def read_phonemes(self, symbols: Sequence[str]) -> Phonemes:
        return arpabet.read_phonemes(symbols)

    def read_subword(self, text: str) -> Phonemes | None:
        return arpabet.read_subword(text)


def _prepared(texts: Sequence[str]) -> list[str]:
    return in_context([text if text.isascii() else without_accents(text) for text in speech_only(texts)])


@cached_if_short
def _likeliest_reading(text: str) -> Reading:
    return tuple(Word(fold(word), next(pronunciations(word))) for word in _likeliest_words(text))


def _likeliest_words(text: str) -> list[str]:
    return [word for choice in choices(text) for word in choice[0].split()]


def _all_readings(texts: Sequence[str]) -> list[Reading]:
    return likeliest(
        interleaved([_phrase_readings(way) for way in choice]) for text in texts for choice in choices(text)
    )


def _phrase_readings(words: str) -> list[Reading]:
    return likeliest(map(_word_readings, words.split()))


@cached_if_short
def _word_readings(word: str) -> list[Reading]:
    return distinct((Word(fold(word), phonemes),) for phonemes in islice(pronunciations(word), MAX_READINGS))
