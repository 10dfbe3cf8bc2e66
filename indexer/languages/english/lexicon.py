"""The pronunciations of one English word."""

import re
from collections.abc import Iterator

from indexer.languages.base import Phonemes
from indexer.languages.english.arpabet import from_ipa
from indexer.languages.english.dictionary import look_up

LONGEST_WORD = 40
_SIBILANTS = frozenset({"S", "Z", "SH", "ZH", "CH", "JH"})
_VOICELESS = frozenset({"P", "T", "K", "F", "TH", "S", "SH", "CH"})


def pronunciations(word: str) -> Iterator[Phonemes]:
    if known := look_up(word):
        yield from known
    elif word.endswith("'s"):
        yield from map(_with_s, pronunciations(word[:-2]))
    elif not re.search("[aeiouy]", word):
        yield _spelled(word)
    else:
        from indexer.languages.espeak import to_ipa

        yield tuple(p for s in to_ipa(word[:LONGEST_WORD], "en-us") for p in from_ipa(s) or ()) or _spelled(word)


def _spelled(word: str) -> Phonemes:
    return tuple(phoneme for letter in word if letter.isalpha() for phoneme in look_up(letter + ".")[0])


def _with_s(stem: Phonemes) -> Phonemes:
    return stem + (("IH", "Z") if stem[-1] in _SIBILANTS else ("S",) if stem[-1] in _VOICELESS else ("Z",))
