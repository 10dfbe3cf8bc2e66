"""What recognizers write beside speech: noise, silence and bookkeeping."""

import re
from collections.abc import Callable, Sequence

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.languages.readings import Phonemes
from saidwhen.indexer.languages.spelling import normalize

_NOISE = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|^%[a-z]+|^\+\+?\w+\+\+?$|^!sil$", re.IGNORECASE)
_VARIANT_NUMBER = re.compile(r"(?<=[^\W\d]|['.])\(\d\)$")
_WORD_POSITION = re.compile(r"_[BIES]$", re.IGNORECASE)
_SILENCES = frozenset({"sil", "silb", "sile", "sp", "spn", "nsn", "lau", "pau", "epi", "h#", "|", "#", "_", ""})
LONGEST_ASIDE = 6
"""Texts in a bracketed note such as `[door slams]`."""


def speech_only(texts: Sequence[str]) -> list[str]:
    """Each text normalized, less `<unk>`, `[door slams]`, `%HESITATION`, `++NOISE++` and the `(2)` of `word(2)`."""
    plain = {text: _without_markers(normalize(text)) for text in set(texts)}
    return _without_asides([plain[text] for text in texts])


def _without_markers(text: str) -> str:
    return text if text.isalpha() else _VARIANT_NUMBER.sub("", _NOISE.sub(" ", text)).strip()


def _without_asides(texts: Sequence[str]) -> list[str]:
    """Blank the bracketed notes that span several texts."""
    kept = list(texts)
    for start in [i for i, text in enumerate(texts) if "[" in text and text[0] == "[" and "]" not in text]:
        for end in range(start + 1, min(start + LONGEST_ASIDE, len(texts))):
            if "]" in texts[end]:
                kept[start : end + 1] = [""] * (end - start) + [texts[end].partition("]")[2]]
                break
    return kept


def is_silence(symbol: str) -> bool:
    """Whether a symbol among phonemes stands for silence or noise."""
    return symbol.lower() in _SILENCES or _NOISE.fullmatch(symbol) is not None


def sounded(symbols: Sequence[str]) -> list[str]:
    """Phoneme symbols without silences, and without Kaldi's marks of the position in the word."""
    bare = (_WORD_POSITION.sub("", part) for symbol in symbols for part in symbol.split())
    return [part for symbol in bare if not is_silence(symbol) for part in symbol.split("_") if not is_silence(part)]


def read_symbols(symbols: Sequence[str], read_symbol: Callable[[str], Phonemes | None], expected: str) -> Phonemes:
    """The phonemes of the sounded symbols. `expected` describes them, for the error where one can't be read."""
    phonemes: list[str] = []
    for symbol in sounded(symbols):
        if (sounds := read_symbol(symbol)) is None:
            raise InputError(f"{quoted(symbol)} is not {expected}")
        phonemes += sounds
    return tuple(phonemes)
