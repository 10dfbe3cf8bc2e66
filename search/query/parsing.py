"""A query and the ways to say it."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, product

from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.languages import Phonemes, Reading, Word, get_language
from saidwhen.indexer.languages.readings import MAX_READINGS, interleaved

MAX_QUERY_CHARACTERS = 1000
# For all the readings in a language, since each is scanned. The most characters are about 700 phonemes of prose.
MAX_QUERY_PHONEMES = 2500
MAX_LEXICON_WORDS = 8
MOST_ALSO = MAX_READINGS - 1

Lexicon = Mapping[tuple[str, str], Sequence[Phonemes]]
"""Users' pronunciations, by language and spelling."""

# The whole query, or words of it. The slashes in `and/or` and `this / that / other` are only punctuation.
PRONUNCIATION = re.compile(r"(?:^/|(?<![\w/])/(?=[^\s/]))([^/]*)/(?![\w/])")
_LETTER = r"[^\s\x00-@\[-`{-\xbf\u060c\u061b\u061f\u0964\u2000-\u206f\u3000-\u303f]"
TYPED_WORD = re.compile(rf"(?<![\d'’])(?<!{_LETTER}){_LETTER}++(?!\d)")
"""Letters with their marks, unless digits or an apostrophe join them to something else."""


@dataclass(frozen=True)
class Query:
    text: str
    readings: Mapping[str, Sequence[Reading]]
    """By language, likeliest first."""
    given: Collection[Reading] = ()
    """The readings that come from the lexicon."""

    @classmethod
    def from_text(cls, text: str, languages: Collection[str], lexicon: Lexicon | None = None) -> "Query":
        """Pronounce a query in each language that can. What stands between slashes is a pronunciation already."""
        if len(text) > MAX_QUERY_CHARACTERS:
            raise TooLargeError(f"The query has {len(text):,} characters. The limit is {MAX_QUERY_CHARACTERS:,}.")
        check_text(text)
        readings, given, refusals = {}, [], []
        for code in sorted(languages):
            try:
                usual = _readings(text.strip(), code)
                stored = islice(_from_lexicon(usual[0], code, lexicon), MAX_READINGS) if lexicon else []
                own = [reading for reading in stored if reading not in usual]
                readings[code] = _within_limit([*own, *usual])
                given += own
            except InputError as refusal:
                refusals.append(refusal)
        if not readings:
            raise refusals[0]
        return cls(text, readings, given)

    def with_readings_of(self, others: Sequence["Query"]) -> "Query":
        """Each of them is another way to write or say this one."""
        if len(others) > MOST_ALSO:
            raise TooLargeError(f"The term has {len(others):,} other spellings. The limit is {MOST_ALSO}.")
        if not others:
            return self
        queries = [self, *others]
        rankings = {code: [it.readings.get(code, ()) for it in queries] for own in queries for code in own.readings}
        readings = {code: _within_limit(interleaved(own)) for code, own in rankings.items()}
        return Query(self.text, readings, [reading for it in queries for reading in it.given])

    def without_lexicon(self) -> "Query":
        usual = {code: [it for it in own if it not in self.given] for code, own in self.readings.items()}
        return Query(self.text, {code: own for code, own in usual.items() if own})

    def spoken_words(self, code: str) -> list[tuple[str, ...]]:
        """Each reading's spellings."""
        return [tuple(word.spelling for word in reading) for reading in self.readings[code]]

    def pronunciations(self) -> list[tuple[str, Phonemes]]:
        """Each distinct (language, phonemes)."""
        pairs = [(code, phonemes_of(reading)) for code, readings in self.readings.items() for reading in readings]
        return list(dict.fromkeys(pairs))


def check_text(text: str) -> None:
    if not text.strip():
        raise InputError("The query is empty.")
    if re.search(r"[\ud800-\udfff]", text):
        raise InputError("The query is not valid Unicode text.")


def phonemes_of(reading: Reading) -> Phonemes:
    return tuple([phoneme for word in reading for phoneme in word.phonemes])


def spelling_of(reading: Reading) -> str:
    """Without spaces, so that `health care` and `healthcare` are spelled alike."""
    return "".join(word.spelling for word in reading)


def read_pronunciation(text: str, code: str) -> Phonemes:
    phonemes = get_language(code).read_phonemes(text.replace("_", " ").split())
    if not phonemes:
        raise InputError("The pronunciation has no phonemes.")
    return phonemes


def _readings(text: str, code: str) -> list[Reading]:
    parts = [
        [(Word("", read_pronunciation(part, code)),)] if position % 2 else get_language(code).readings(part)
        for position, part in enumerate(PRONUNCIATION.split(text))
        if position % 2 or part == text or re.search(r"\w", part)
    ]
    return [sum(choice, ()) for choice in islice(product(*parts), MAX_READINGS)]


def _within_limit(readings: list[Reading]) -> list[Reading]:
    """As many as fit, from the likeliest on. Those of a long query differ too little to find other places."""
    totals = list(accumulate(len(phonemes_of(reading)) for reading in readings))
    if totals[0] > MAX_QUERY_PHONEMES:
        raise TooLargeError(f"Spoken, the query has {totals[0]:,} phonemes. The limit is {MAX_QUERY_PHONEMES:,}.")
    return readings[: bisect_right(totals, MAX_QUERY_PHONEMES)]


def _from_lexicon(reading: Reading, code: str, lexicon: Lexicon) -> Iterator[Reading]:
    """The reading with each stored term in it, the longest first, said as the lexicon says. None if it holds none."""
    choices: list[list[Word]] = []
    first, is_changed = 0, False
    while first < len(reading):
        for stop in range(min(len(reading), first + MAX_LEXICON_WORDS), first, -1):
            spelling = spelling_of(reading[first:stop])
            stored = lexicon.get((code, spelling)) if all(word.spelling for word in reading[first:stop]) else None
            if stored:
                break
        choices.append([Word(spelling, phonemes) for phonemes in stored or [reading[first].phonemes]])
        first, is_changed = stop, is_changed or bool(stored)
    return product(*choices) if is_changed else iter(())
