"""A query and the ways to say it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from indexer.errors import InputError, TooLargeError
from indexer.languages import Phonemes, Reading, Word, get_language

MAX_QUERY_CHARACTERS = 1000


@dataclass(frozen=True)
class Query:
    text: str
    readings: Mapping[str, Sequence[Reading]]
    """By language, likeliest first."""

    @classmethod
    def from_text(cls, text: str, languages: Collection[str]) -> "Query":
        """Pronounce a query in each language that can. Between slashes, it is a pronunciation already."""
        if len(text) > MAX_QUERY_CHARACTERS:
            raise TooLargeError(f"The query has {len(text):,} characters. The limit is {MAX_QUERY_CHARACTERS:,}.")
        if not text.strip():
            raise InputError("The query is empty.")
        if re.search(r"[\ud800-\udfff]", text):
            raise InputError("The query is not valid Unicode text.")
        readings, refusals = {}, []
        for code in sorted(languages):
            try:
                readings[code] = _readings(text.strip(), code)
            except InputError as refusal:
                refusals.append(refusal)
        if not readings:
            raise refusals[0]
        return cls(text, readings)

    def pronunciations(self) -> list[tuple[str, Phonemes]]:
        """Each distinct (language, phonemes)."""
        return list(
            dict.fromkeys((code, phonemes_of(it)) for code, readings in self.readings.items() for it in readings)
        )


def phonemes_of(reading: Reading) -> Phonemes:
    return tuple(phoneme for word in reading for phoneme in word.phonemes)


def _readings(text: str, code: str) -> list[Reading]:
    language = get_language(code)
    if not (len(text) > 1 and text[0] == text[-1] == "/"):
        return language.readings(text)
    phonemes = language.read_phonemes(text[1:-1].replace("_", " ").split())
    if not phonemes:
        raise InputError("There are no phonemes between the slashes.")
    return [(Word("", phonemes),)]
