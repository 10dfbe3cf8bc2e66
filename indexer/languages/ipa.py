"""Broad phonemes from IPA: no stress, tone or length, so that one sound has one symbol wherever it stands."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from saidwhen.indexer.languages.readings import Phonemes

VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")
GLIDES = frozenset("iuɪʊ")
APPROXIMANTS = frozenset("lrjwɹɾʁʀʎɫɭʋɥ")
SONORANTS = APPROXIMANTS | frozenset("mnŋɲɳɱ")
_TAG = re.compile(r"\([\w-]+\)")
_TONE_THREE = re.compile(f"(?<=[{''.join(sorted(VOWELS))}])(.*)ɜ$")
_PHONEME = re.compile("(?:t[sʃɕʂ]|d[zʒʑʐ]|pf|[a-zæçðøħŋœɐ-ʯβθχᵻ])\u0303?[ʰʲ]?")
_IPA = re.compile("[a-zæðøħŋœɐ-˿βθχᵻ\u0300-\u036f.'0-9-]+")
_DETAIL = re.compile("[\u0300-\u0302\u0304-\u036f]")
# eSpeak's own ASCII shows through where its voices lack an IPA name.
_SPELLINGS = {"??": "ʊr", "r.": "ɽ", "nɡ": "ŋ", "c\u0327": "ç", "g": "ɡ", "ε": "ɛ", "Φ": "f", "ʧ": "tʃ", "ʤ": "dʒ"}
_SPELLINGS |= {"A": "ɑ", "N": "ŋ", "S": "ʃ", "X": "χ", "Z": "ʒ", "ɱ": "m", "ɫ": "l"}
_TONAL = frozenset({"hak", "my", "shn", "th", "vi", "yue"})

# Sounds that a language doesn't tell apart, that its accents differ on, or that come from English loan words.
_MERGERS = {
    "ca": "β=b ð=d ɣ=ɡ ŋ=n ɛ=e ɔ=o v=b χ=x j=i w=u",
    "de": "ɑ=a ɾ=r ʁ=r ʀ=r ɹ=r ɜ=ər ɐ=r ɒ=ɔ ʌ=a w=v ð=d",
    "es": "β=b ð=d ɣ=ɡ ŋ=n ɛ=e ɔ=o ɪ=i ʊ=u j=i w=u θ=s z=s ʎ=ʝ ə=e",
    "fr": "ɛ=e ɔ=o œ=ø œ̃=ɛ̃ ɑ=a ɒ=o ɪ=i ʊ=u ʌ=ø ɜ=ø ɐ=a ɹ=ʁ r=ʁ ð=z θ=s",
    "hi": "ʌ=ə ɪ=i ʊ=u ɾ=r ɹ=r w=ʋ v=ʋ ʂ=ʃ ɒ=ɔ tʃ=c dʒ=ɟ ð=d q=k",
    "it": "ɛ=e ɔ=o ɪ=i ʊ=u j=i w=u ɾ=r ɹ=r ŋ=n z=s dz=ts ə=e",
    "pt": "ɛ=e ɔ=o ɪ=i ʊ=u ʊ̃=u æ=a ɐ=a y=i",
    "ru": "ɑ=a ʌ=a ə=a o=a ɵ=a ɪ=i ɛ=e",
}


class Inventory:
    """The phonemes of one language."""

    def __init__(self, code: str) -> None:
        self._is_tonal = code in _TONAL
        pairs = (merger.split("=") for merger in _MERGERS.get(code, "").split())
        self._mergers = {sound: _PHONEME.findall(merged) for sound, merged in pairs}

    def from_espeak(self, symbols: Iterable[str]) -> Phonemes:
        sounds = (_TAG.sub("", symbol) for symbol in symbols)
        # eSpeak writes the third tone as it writes the vowel whose ASCII name is `3`.
        return self._from_ipa(_TONE_THREE.sub(r"\1", sound) if self._is_tonal else sound for sound in sounds)

    def read_symbol(self, symbol: str) -> Phonemes | None:
        return self._from_ipa([symbol]) if is_ipa(symbol) else None

    def _from_ipa(self, symbols: Iterable[str]) -> Phonemes:
        sounds = (sound for symbol in symbols for sound in _PHONEME.findall(_respelled(symbol)))
        merged = (phoneme for sound in sounds for phoneme in self._mergers.get(sound, [sound]))
        # A long consonant is written doubled in one word and with a length mark in the next.
        return tuple(phoneme for phoneme, _ in groupby(merged))


def _respelled(symbol: str) -> str:
    symbol = unicodedata.normalize("NFD", symbol)
    for written, sound in _SPELLINGS.items():
        symbol = symbol.replace(written, sound)
    return _DETAIL.sub("", symbol)


def is_ipa(symbol: str) -> bool:
    return bool(_IPA.fullmatch(unicodedata.normalize("NFD", symbol)) and _PHONEME.search(_respelled(symbol)))
