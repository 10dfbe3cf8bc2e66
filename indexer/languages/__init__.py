"""Languages: how text is said."""

from functools import cache

from saidwhen.indexer.languages.base import Language
from saidwhen.indexer.languages.codes import language_code
from saidwhen.indexer.languages.readings import Phonemes, Reading, Word
from saidwhen.indexer.languages.spelling import fold

__all__ = ["Language", "Phonemes", "Reading", "Word", "fold", "get_language", "language_code"]


def get_language(name: str) -> Language:
    """The language with this code, tag or English name. Raises InputError if there is none."""
    return _load(language_code(name))


@cache
def _load(code: str) -> Language:
    if code == "en":
        from saidwhen.indexer.languages.english import English

        return English()
    if code == "ja":
        from saidwhen.indexer.languages.japanese import Japanese

        return Japanese()
    if code == "zh":
        from saidwhen.indexer.languages.mandarin import Mandarin

        return Mandarin()
    from saidwhen.indexer.languages.general import GeneralLanguage

    return GeneralLanguage(code)
