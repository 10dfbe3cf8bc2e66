"""A language's phonemes, for a user who types them."""

from functools import cache
from itertools import islice

from saidwhen.indexer.languages import get_language
from saidwhen.indexer.languages.frequency import common_words

WORDS_TRIED = 3000


@cache
def phoneme_examples(code: str) -> dict[str, str]:
    """Each phoneme of its commonest words, with a short one that has it, first if possible."""
    language, best = get_language(code), dict[str, tuple[bool, int, str]]()
    for word in filter(str.isalpha, islice(common_words(code), WORDS_TRIED)):
        phonemes = [phoneme for spoken in language.speak([word])[0] for phoneme in spoken.phonemes]
        for place, phoneme in enumerate(phonemes if len(word) > 2 or not language.word_separator else ()):
            own = bool(place), abs(len(phonemes) - 3), word
            best[phoneme] = min(best.get(phoneme, own), own, key=lambda it: it[:2])
    return {phoneme: best[phoneme][2] for phoneme in sorted(best, key=lambda it: (not language.is_vowel(it), it))}
