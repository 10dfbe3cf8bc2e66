"""What recognizers write beside speech: noise, silence and bookkeeping."""

import re
from collections.abc import Sequence

_NOISE = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|^%[^\W\d]+|^\+\+?\w+\+\+?$|^!sil$", re.IGNORECASE)
_VARIANT_NUMBER = re.compile(r"(?<=[^\W\d]|['.])\(\d\)$")
_WORD_POSITION = re.compile(r"_[BIES]$", re.IGNORECASE)
_SILENCES = frozenset({"sil", "silb", "sile", "sp", "spn", "nsn", "lau", "pau", "epi", "h#", "|", "#", "_", ""})
LONGEST_ASIDE = 6
"""Texts in a bracketed note such as `[door slams]`."""


def without_markers(text: str) -> str:
    """Drop `<unk>`, `[laughter]`, `%HESITATION`, `++NOISE++` and the `(2)` of `word(2)`."""
    return _VARIANT_NUMBER.sub("", _NOISE.sub(" ", text))


def without_asides(texts: Sequence[str]) -> list[str]:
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
