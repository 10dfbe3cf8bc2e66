"""Kana and Julius's phonemes. A long vowel is the vowel twice, however it was written."""

import re
from collections.abc import Iterable

from saidwhen.indexer.languages.readings import Phonemes

VOWELS = frozenset("aiueo")
_ROWS = """
    アイウエオ= カキクケコ=k ガギグゲゴ=g サシスセソ=s ザジズゼゾ=z タチツテト=t ダヂヅデド=d ナニヌネノ=n
    ハヒフヘホ=h バビブベボ=b パピプペポ=p マミムメモ=m ラリルレロ=r ヤ-ユ-ヨ=y ャ-ュ-ョ=y ァィゥェォ=
"""
_IRREGULAR = """
    シ=sh+i ジ=j+i チ=ch+i ヂ=j+i ツ=ts+u ヅ=z+u フ=f+u ワ=w+a ヮ=w+a ヰ=i ヱ=e ヲ=o ン=N ッ=q ヴ=b+u ヵ=k+a ヶ=k+e
    ヷ=b+a ヸ=b+i ヹ=b+e ヺ=b+o
"""
_MORAE: dict[str, Phonemes] = {
    kana: (consonant, vowel) if consonant else (vowel,)
    for row, consonant in (entry.split("=") for entry in _ROWS.split())
    for kana, vowel in zip(row, "aiueo", strict=True)
    if kana != "-"
} | {kana: tuple(sounds.split("+")) for kana, sounds in (entry.split("=") for entry in _IRREGULAR.split())}
_PALATAL = {consonant: consonant + "y" for consonant in "kgnhbpmrd"} | {"t": "ch", "f": "hy", "s": "sh", "z": "j"}
CONSONANTS = frozenset({*"kgsztdnhbpmrywfj", "sh", "ch", "ts", *_PALATAL.values()})
PHONEMES = VOWELS | CONSONANTS | {"N", "q"}
_OTHER_SYMBOLS = {"cl": "q", "Q": "q", "v": "b", "ty": "ch", "zy": "j", "sy": "sh", "fy": "hy", "kw": "k", "gw": "g"}
_OTHER_SYMBOLS |= {vowel.upper(): vowel for vowel in VOWELS}
_LENGTHENED_BY = {"o": "u", "e": "i"}
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
KANA = re.compile("[ぁ-ゖァ-ヺー]+")


def from_kana(text: str) -> Phonemes:
    """Letter by letter, with `おう` as `o u`. Anything but kana is skipped."""
    phonemes: list[str] = []
    previous = ""
    for kana in text.translate(_KATAKANA):
        mora = _MORAE.get(kana, ())
        if kana == "ー":
            phonemes += [phoneme for phoneme in phonemes[-1:] if phoneme in VOWELS]
        elif kana in "ャュョァィゥェォ" and (blend := _blend(_MORAE.get(previous, ()), mora)):
            phonemes[-len(_MORAE[previous]) :] = blend
            kana = ""
        else:
            phonemes += mora
        previous = kana
    return tuple(phonemes)


def _blend(mora: Phonemes, small: Phonemes) -> Phonemes:
    """The one mora that a kana makes with the small kana after it, if they make one."""
    vowel = small[-1]
    if not mora or mora[-1] not in VOWELS or mora[-1] == vowel:
        return ()
    if len(mora) == 1:
        return {"u": ("w", vowel), "i": ("y", vowel)}.get(mora[0], ())
    is_palatal = len(small) == 2 or mora[1] == "i"
    return (_PALATAL.get(mora[0], mora[0]) if is_palatal else mora[0], vowel)


def with_long_vowels(phonemes: Iterable[str]) -> Phonemes:
    """`o u` becomes `o o`, and `e i` becomes `e e`."""
    merged = [""]
    for phoneme in phonemes:
        merged.append(merged[-1] if _LENGTHENED_BY.get(merged[-1]) == phoneme else phoneme)
    return tuple(merged[1:])


def morae(phonemes: Phonemes) -> list[Phonemes]:
    found: list[Phonemes] = []
    start = 0
    for end, phoneme in enumerate(phonemes, 1):
        if phoneme not in CONSONANTS or end == len(phonemes) or phonemes[end] not in VOWELS:
            found.append(phonemes[start:end])
            start = end
    return found


def read_symbol(symbol: str) -> Phonemes | None:
    name = symbol.rstrip(":ː")
    phoneme = _OTHER_SYMBOLS.get(name, name)
    if phoneme not in PHONEMES:
        return from_kana(symbol) if KANA.fullmatch(symbol) else None
    return (phoneme, phoneme) if name != symbol and phoneme in VOWELS else (phoneme,)
