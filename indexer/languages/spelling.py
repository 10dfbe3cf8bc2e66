"""Make text that reads the same compare the same."""

import re
import unicodedata
from zlib import crc32

INNER_CAPITAL = re.compile("[a-z][A-Z]")
"""It marks a name, such as `JavaScript`."""

_LATIN_LETTERS = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h", "ŋ": "n"}
_PLAIN_LATIN = str.maketrans(_LATIN_LETTERS)
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’‚‛ʼʻʹ′´`", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | {"—": "--", "⁄": "/", "™": "", "℠": "", "º": "°"}
)
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_FRACTION_AFTER_DIGIT = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_DIGIT = re.compile(r"\d")
_ASCII_NOT_ALPHANUMERIC = re.compile("[^a-z0-9]+")
_VARIANTS = str.maketrans("أإآٱىةیکёάέήίόύώϊϋΐΰ", "اااايهيكеαεηιουωιυιυ")
_OPTIONAL_MARKS = re.compile("[\u0300\u0301\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\ud800-\udfff]")


def normalize(text: str) -> str:
    """Composed and in lower case, with plain digits, quotes and dashes and nothing invisible. Accents stay."""
    if text.isascii():
        return text.lower().replace("`", "'")
    text = _FRACTION_AFTER_DIGIT.sub(" ", _INVISIBLE.sub("", text)).translate(_PLAIN_PUNCTUATION)
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i"))
    return _DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_PLAIN_PUNCTUATION))


def without_accents(normalized: str) -> str:
    """Latin letters lose their accents. The marks of other scripts are part of the spelling, and stay."""
    if normalized.isascii():
        return normalized
    decomposed = unicodedata.normalize("NFD", normalized).translate(_PLAIN_LATIN)
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", decomposed))


def fold(text: str) -> str:
    """Only the letters and digits, with no difference left of case, width or Latin accents."""
    if text.isascii():
        return _ASCII_NOT_ALPHANUMERIC.sub("", text.lower())
    kept = "".join(c for c in normalize(text) if unicodedata.category(c)[0] in "LMN")
    return without_accents(unicodedata.normalize("NFC", kept))


def unmarked(spelling: str) -> str:
    """Without what writers may leave out or vary: vowel and stress marks, and variants such as `ё` and `أ`."""
    return spelling if spelling.isascii() else _OPTIONAL_MARKS.sub("", spelling).translate(_VARIANTS)


def spelling_key(spelling: str) -> int:
    """A number that stands for a spelling in an array."""
    return crc32(spelling.encode())


def script(letter: str) -> str:
    """The first word of a letter's Unicode name: LATIN, CYRILLIC, CJK, HIRAGANA and so on."""
    return re.split("[ -]", unicodedata.name(letter, "UNKNOWN"))[0]
