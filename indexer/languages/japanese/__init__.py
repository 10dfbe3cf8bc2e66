"""Japanese, in the phonemes of the Julius recognizer, with morae as syllables."""

from collections.abc import Sequence
from itertools import islice

from saidwhen.indexer.languages.base import Phonemes, Reading, Word
from saidwhen.indexer.languages.frequency import zipf_frequency
from saidwhen.indexer.languages.japanese import kana
from saidwhen.indexer.languages.japanese.analyzer import words_in_kana
from saidwhen.indexer.languages.markers import is_silence, sounded, speech_only
from saidwhen.indexer.languages.spelling import fold, normalize, nothing_to_pronounce, require_script
from saidwhen.indexer.languages.unspaced import Analysis, speak_together
from saidwhen.indexer.languages.variants import distinct
from saidwhen.indexer.languages.versions import JA_PACKAGE, has_ja_extra, version_of

RULES_VERSION = 1


class Japanese:
    def __init__(self) -> None:
        self.code = "ja"
        self.word_separator = ""
        kana_only = f"{version_of(RULES_VERSION)} pyopenjtalk"
        self.version = version_of(RULES_VERSION, JA_PACKAGE) if has_ja_extra() else kana_only

    def speak(self, texts: Sequence[str]) -> list[Reading]:
        return speak_together(speech_only(texts), _analyze)

    def readings(self, query: str) -> list[Reading]:
        require_script(query, self.code)
        first = tuple(word for reading in self.speak(query.split()) for word in reading)
        if not first:
            raise nothing_to_pronounce(query, self.code)
        found = [first]
        if kana.KANA.fullmatch(spelling := fold(query)):
            # Kana may spell the sound of a name, in which `は` is no particle, and syllables keep their `o u`.
            literal = kana.from_kana(spelling)
            found += [(Word(spelling, sounds),) for sounds in (kana.with_long_vowels(literal), literal) if sounds]
        return distinct([*found, _run_together(first)])

    def read_phonemes(self, symbols: Sequence[str]) -> Phonemes:
        return kana.read_phonemes(symbols)

    def read_subword(self, text: str) -> Phonemes | None:
        if is_silence(text):
            return ()
        symbols = [normalized] if kana.KANA.fullmatch(normalized := normalize(text)) else sounded([text])
        return None if any(kana.read_symbol(symbol) is None for symbol in symbols) else kana.read_phonemes(symbols)

    def syllables(self, phonemes: Phonemes) -> list[Phonemes]:
        return kana.morae(phonemes)

    def is_vowel(self, phoneme: str) -> bool:
        return phoneme in kana.VOWELS

    def commonness(self, spelling: str) -> float:
        return zipf_frequency(self.code, spelling)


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
