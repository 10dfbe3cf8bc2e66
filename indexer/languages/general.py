"""Any language that eSpeak NG pronounces, word by word."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from saidwhen.indexer.languages import ipa
from saidwhen.indexer.languages.base import Language
from saidwhen.indexer.languages.caching import cached_if_short
from saidwhen.indexer.languages.codes import READ_AS
from saidwhen.indexer.languages.espeak import to_ipa
from saidwhen.indexer.languages.frequency import common_words
from saidwhen.indexer.languages.markers import is_silence, read_symbols, sounded, speech_only
from saidwhen.indexer.languages.numerals import spell_number, spell_ordinal
from saidwhen.indexer.languages.readings import Phonemes, Reading, Word, distinct, likeliest
from saidwhen.indexer.languages.spelling import fold, script, without_accents

RULES_VERSION = 2
LONGEST_WORD = 48
"""Longer runs of letters are cut up, because eSpeak's buffers are small."""
ACCENT_MARGIN = 1.5
"""A word is taken to have lost its accents if it is this much commoner with them, in Zipf units."""

_VOICES = {"pt": "pt-BR"} | {code: rules for code, (_, rules) in READ_AS.items()}
_BORROWED_LETTERS = str.maketrans("ɓɗƙƴɛɔҷҳӣӯښږټډړڼځڅګېۍيهك", "bdkyeoжхиуشژٹڈڑنزسگےییہک")
_UNSPACED = frozenset({"my", "shn", "th", "yue"})
_DOTLESS_I = frozenset({"az", "tr"})
_ELIDING = frozenset({"ca", "fr", "it"})
_SYMBOLS = "%&+@=$€£¥₹"
_PRICE = re.compile(r"([$€£¥₹])(\d+(?:[.,]\d+)*)")
_PIECE = re.compile(
    rf"""
    (?P<grouped>[1-9]\d{{0,2}}(?:(?:\.\d{{3}})+|(?:,\d{{2}}){{0,4}}(?:,\d{{3}})+)(?![.,]?\d))
    | (?P<decimal>(?<!\d)(?:\d{{1,3}}[.,]\d{{3}}|\d{{1,6}})[.,]\d{{1,6}}(?!\d))
    | (?P<ordinal>\d+)(?:\.?°|(?:er|re|ère|e|ème|eme)(?![^\W\d]))
    | (?P<integer>\d+)
    | (?P<word>[{_SYMBOLS}\u3400-\u9fff]|[^\s\d.,'°{_SYMBOLS}\u3400-\u9fff]+(?:'[^\W\d]+)*)
    """,
    re.VERBOSE,
)


class GeneralLanguage(Language):
    glides = ipa.GLIDES

    def __init__(self, code: str) -> None:
        super().__init__(code, RULES_VERSION, "espeakng_loader", "unicode_rbnf", "wordfreq")
        self.word_separator = "" if code in _UNSPACED else " "
        self._inventory = ipa.Inventory(code)
        self._choices = cached_if_short(self._find_choices)
        self._word = cached_if_short(self._pronounce)
        self._is_readable = lru_cache(maxsize=4096)(self._belongs)

    def speak(self, texts: Sequence[str]) -> list[Reading]:
        return [tuple(word for choice in self._choices(text) for word in choice[0]) for text in self._prepared(texts)]

    def _readings(self, query: str) -> list[Reading]:
        return likeliest(choice for text in self._prepared(query.split()) for choice in self._choices(text))

    def read_phonemes(self, symbols: Sequence[str]) -> Phonemes:
        # One at a time, since a phoneme may well end one word and begin the next.
        return read_symbols(symbols, self._inventory.read_symbol, f"a phoneme of {self.name}. Use IPA, in lower case")

    def read_subword(self, text: str) -> Phonemes | None:
        if is_silence(text):
            return ()
        return self.read_phonemes([text]) if "_" in text and all(map(ipa.is_ipa, sounded([text]))) else None

    def is_vowel(self, phoneme: str) -> bool:
        return phoneme[:1] in ipa.VOWELS

    def _is_onset(self, consonants: Phonemes) -> bool:
        """One consonant, or a cluster that rises in sonority as `p l` and `t r` do."""
        first, last = consonants[0], consonants[-1]
        if len(consonants) == 1:
            return first != "ŋ"
        return len(consonants) == 2 and first[0] not in ipa.SONORANTS | {"s", "z"} and last[0] in ipa.APPROXIMANTS

    def _prepared(self, texts: Sequence[str]) -> list[str]:
        if self.code in _DOTLESS_I:
            texts = [unicodedata.normalize("NFKC", text).replace("I", "ı") for text in texts]
        return speech_only(texts)

    def _find_choices(self, text: str) -> list[list[Reading]]:
        """The ways to say each piece of a text, likeliest first."""
        choices = (distinct(filter(None, self._ways(piece))) for piece in self._pieces(_PRICE.sub(r"\2 \1", text)))
        return [choice for choice in choices if choice]

    def _pieces(self, text: str) -> Iterator[re.Match[str]]:
        return _PIECE.finditer("".join(c if self._is_readable(c) else " " for c in text.replace("l·l", "ll")))

    def _belongs(self, character: str) -> bool:
        if unicodedata.category(character)[0] in "LM":
            return script(character) in self.scripts
        return character in f"0123456789.,'°{_SYMBOLS}"

    def _ways(self, piece: re.Match[str]) -> list[Reading]:
        if piece.lastgroup == "word":
            return [self._word(spelling) for spelling in self._spellings(piece[0])]
        if piece.lastgroup == "decimal":
            return [self._word(piece[0]), self._word(piece[0].translate({ord("."): ",", ord(","): "."}))]
        digits = re.sub(r"\D", "", piece[0])
        ways = spell_number(digits, self.code)
        if piece.lastgroup == "ordinal":
            ways = spell_ordinal(digits, self.code) + ways
        elif piece.string[piece.end() :] == ".":  # `3. Mai`, or the end of a sentence.
            ways = ways + spell_ordinal(digits, self.code)
        return [tuple(word for part in self._pieces(way.casefold()) for word in self._word(part[0])) for way in ways]

    def _spellings(self, word: str) -> list[str]:
        """The word, and the common words that it may stand for if it was typed without accents."""
        elided, apostrophe, rest = word.rpartition("'")
        if apostrophe and self.code in _ELIDING:
            return [elided + apostrophe + spelling for spelling in self._spellings(rest)]
        accented = self._accented.get(word.replace("ı", "i"))
        if not accented:
            return [word]
        frequencies = common_words(self.code)
        is_slip = frequencies[accented[0]] - frequencies.get(word, 0) >= ACCENT_MARGIN
        return [*accented, word] if is_slip else [word, *accented]

    @cached_property
    def _accented(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in common_words(self.code):
            if (plain := without_accents(word)) != word:
                found[plain].append(word)
        return dict(found)

    def _pronounce(self, written: str) -> Reading:
        # Another language's rules would spell out the letters that they lack.
        letters = without_accents(written).translate(_BORROWED_LETTERS) if self.code in READ_AS else written
        parts = (letters[start : start + LONGEST_WORD] for start in range(0, len(letters), LONGEST_WORD))
        symbols = [symbol for part in parts for symbol in to_ipa(part, _VOICES.get(self.code, self.code))]
        phonemes = self._inventory.from_espeak(symbols)
        elided, _, rest = written.partition("'")
        if rest and self.code in _ELIDING and "'" not in rest:
            # The name in `l'Italie` is a word of its own, and sounds as it does alone.
            tail = self._word(rest)
            if tail and len(phonemes) > len(tail[0].phonemes):
                return (Word(fold(elided), phonemes[: -len(tail[0].phonemes)]), *tail)
        # A symbol has no letters, so it is spelled as it sounds.
        return (Word(fold(written) or fold("".join(phonemes)), phonemes),) if phonemes else ()
