"""Phonemes from toneless pinyin: an initial, a medial, a vowel and a final nasal."""

import re
import unicodedata
from functools import cache
from itertools import product

from pypinyin.constants import PINYIN_DICT
from pypinyin.contrib.tone_convert import to_finals, to_initials

from saidwhen.indexer.languages.readings import Phonemes

VOWELS = frozenset({"a", "o", "e", "i", "u", "v", "ai", "ei", "ao", "ou", "er"})
MEDIALS = frozenset({"y", "w", "ɥ"})
INITIALS = frozenset({*"bpmfdtnlgkhjqxrzcs", "zh", "ch", "sh"})
PHONEMES = VOWELS | MEDIALS | INITIALS | {"ng"}
ONSETS = frozenset({*((consonant,) for consonant in INITIALS | MEDIALS), *product(INITIALS, MEDIALS)})
_FINAL = re.compile("([iuv]?)(ai|ei|ao|ou|er|[aoeiuv])(ng|n|)")
_MEDIAL_OF = {"i": "y", "u": "w", "v": "ɥ", "": ""}
_SHORT_FINALS = {"iu": "iou", "ui": "uei", "un": "uen"}
_LONGEST_SYLLABLE = 6


def toneless(pinyin: str) -> str:
    """`lǜ` and `lv4` are `lv`."""
    return re.sub("[\u0300-\u036f1-5]", "", unicodedata.normalize("NFD", pinyin.lower()).replace("u\u0308", "v"))


@cache
def syllable_table() -> dict[str, Phonemes]:
    """Every syllable that some character has."""
    syllables = {toneless(syllable) for syllable in set(",".join(PINYIN_DICT.values()).split(","))}
    table = {s: (to_initials(s, strict=True), *_from_final(to_finals(s, strict=True))) for s in syllables}
    hums = dict.fromkeys(("n", "ng", "m", "hm", "hng"), ("e", "n"))
    return {syllable: tuple(filter(None, sounds)) for syllable, sounds in table.items()} | hums


def _from_final(final: str) -> Phonemes:
    parts = _FINAL.fullmatch(_SHORT_FINALS.get(final, final))
    return tuple(filter(None, (_MEDIAL_OF[parts[1]], parts[2], parts[3]))) if parts else ()


def read_symbol(symbol: str) -> Phonemes | None:
    """A phoneme, a final or a whole syllable, with or without its tone."""
    plain = toneless(symbol)
    return (plain,) if plain in PHONEMES else syllable_table().get(plain) or _from_final(plain) or None


def read_word(word: str) -> list[Phonemes] | None:
    """The syllables of a word such as `beijing`, or None if it is not pinyin."""
    table = syllable_table()
    endings: dict[int, list[Phonemes]] = {len(word): []}
    for start in reversed(range(len(word))):
        for end in range(min(len(word), start + _LONGEST_SYLLABLE), start, -1):
            syllable = word[start:end]
            # Inside a word, pinyin puts an apostrophe before a syllable that begins with a vowel.
            is_possible = not VOWELS.isdisjoint(syllable) and (start == 0 or syllable[0] not in "aoe")
            if end in endings and is_possible and syllable in table:
                endings[start] = [table[syllable], *endings[end]]
                break
    return endings.get(0)
