"""Japanese, in the phonemes of the Julius recognizer, with morae as syllables."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from saidwhen.indexer.languages.base import Language
from saidwhen.indexer.languages.forms import Morphology
from saidwhen.indexer.languages.japanese import kana
from saidwhen.indexer.languages.japanese.analyzer import dictionary_form, has_ja_extra, words_in_kana
from saidwhen.indexer.languages.markers import is_silence, read_symbols, sounded, speech_only
from saidwhen.indexer.languages.readings import Phonemes, Reading, Word
from saidwhen.indexer.languages.spelling import fold, normalize
from saidwhen.indexer.languages.unspaced import Analysis, speak_together

RULES_VERSION = 1
PACKAGE = "pyopenjtalk_plus"


class Japanese(Language):
    word_separator = ""
    vowels = kana.VOWELS

    def __init__(self) -> None:
        if has_ja_extra():
            super().__init__("ja", RULES_VERSION, PACKAGE)
        else:
            super().__init__("ja", RULES_VERSION)
            self.version += " pyopenjtalk"

    def speak(self, texts: Sequence[str]) -> list[Reading]:
        return speak_together(speech_only(texts), _analyze)

    def _readings(self, query: str) -> list[Reading]:
        first = tuple(word for reading in self.speak(query.split()) for word in reading)
        found = [first]
        if first and kana.KANA.fullmatch(spelling := fold(query)):
            # Kana may spell the sound of a name, in which `は` is no particle, and syllables keep their `o u`.
            literal = kana.from_kana(spelling)
            found += [(Word(spelling, sounds),) for sounds in (kana.with_long_vowels(literal), literal) if sounds]
        return [*found, _run_together(first)]

    def read_phonemes(self, symbols: Sequence[str]) -> Phonemes:
        expected = "a Japanese phoneme. Use Julius's (o N g a k u) or kana"
        return kana.with_long_vowels(read_symbols(symbols, kana.read_symbol, expected))

    def read_subword(self, text: str) -> Phonemes | None:
        if is_silence(text):
            return ()
        symbols = [normalized] if kana.KANA.fullmatch(normalized := normalize(text)) else sounded([text])
        return None if any(kana.read_symbol(symbol) is None for symbol in symbols) else self.read_phonemes(symbols)

    def syllables(self, phonemes: Phonemes) -> list[Phonemes]:
        return kana.morae(phonemes)

    @cached_property
    def morphology(self) -> Morphology:
        return Morphology(self.code, dictionary_form if has_ja_extra() else None)

    def can_rebuild(self, builder: str) -> bool:
        return PACKAGE not in builder or has_ja_extra()


def _analyze(passage: str) -> Analysis:
    words: list[tuple[str, str]] = []
    for written, sound in words_in_kana(passage):
        # `行こ|う` and `ラ|ー` are split by the analyzer, though the second part only lengthens the first.
        if words and (written == "う" or sound[:1] in tuple("ーャュョァィゥェォ")) and kana.from_kana(words[-1][1]):
            last_written, last_sound = words.pop()
            written, sound = last_written + written, last_sound + sound
        words.append((written, sound))
    return [(written, kana.morae(kana.with_long_vowels(kana.from_kana(sound)))) for written, sound in words if written]


def _run_together(reading: Reading) -> Reading:
    """With long vowels across word edges too, as when phonemes are given for a whole phrase."""
    merged = iter(kana.with_long_vowels(phoneme for word in reading for phoneme in word.phonemes))
    return tuple(Word(word.spelling, tuple(islice(merged, len(word.phonemes)))) for word in reading)
