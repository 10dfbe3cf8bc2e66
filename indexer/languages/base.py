"""What the rest of the product knows of a language."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

Phonemes = tuple[str, ...]


class Word(NamedTuple):
    """One spoken word. `Q3` is two: `q` and `three`."""

    spelling: str
    """Letters only, folded so that case, Latin accents, width and punctuation make no difference."""
    phonemes: Phonemes
    """Never empty. A phoneme holds no white space and no `_`."""


Reading = tuple[Word, ...]


class Language(Protocol):
    """Spoken form, pronunciation and syllables. Safe to share between threads."""

    code: str
    version: str
    """Changes whenever a pronunciation may change, so that stored networks are rebuilt."""
    word_separator: str
    """What stands between two words in running text."""

    def speak(self, texts: Sequence[str]) -> list[Reading]:
        """The likeliest reading of each of a transcript's consecutive texts, none of which holds white space.

        Neighbours may matter: `$5`, `million` is (five), (million, dollars). Punctuation, noise markers such as
        `<unk>` and text that the language can't pronounce give an empty reading.
        """

    def readings(self, query: str) -> list[Reading]:
        """The ways to say a query, at most eight. The first is what `speak` gives for the same text.

        Raises InputError if there is nothing to pronounce, or the script is not this language's.
        """

    def read_phonemes(self, symbols: Sequence[str]) -> Phonemes:
        """Phonemes as a recognizer or a user writes them, in this language's inventory, without silences.

        Raises InputError on a symbol that can't be one of its phonemes.
        """

    def read_subword(self, text: str) -> Phonemes | None:
        """The phonemes of a subword token (`K_AE_T`, `AH`, kana), or None if the text is not written as one."""

    def syllables(self, phonemes: Phonemes) -> list[Phonemes]:
        """Split phonemes into syllables, keeping every one, in order."""

    def is_vowel(self, phoneme: str) -> bool: ...

    def commonness(self, spelling: str) -> float:
        """A word's Zipf frequency (log10 of its uses in a billion words), or 0 if it is rare or unknown."""
