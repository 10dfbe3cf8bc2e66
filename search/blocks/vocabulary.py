"""A block's vocabulary: what is known of each distinct written word, which is an entry, and of each spelling."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.indexer.compiled import helper
from saidwhen.indexer.languages import Language
from saidwhen.indexer.languages.frequency import fine_frequencies
from saidwhen.indexer.languages.quantities import Numerals
from saidwhen.indexer.languages.spelling import fold, spelling_key

# An entry's traits. An undivided one is a long run of phonemes, such as a whole sentence, with no word edges in it.
# An implied one is the name of a currency that was written as a sign before its amount.
CAPITAL, ALL_CAPITALS, ENDS_SENTENCE, NUMERAL, UNDIVIDED, IMPLIED = 1, 2, 4, 8, 16, 32

POSSESSIVE = re.compile(r"\w['’ʼ`]s\W*$", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.?!…]\W*$")
DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=[\d*])")


class VocabularyTable(NamedTuple):
    """Of the entries, which are sorted by their spellings."""

    letters: Ints
    """The spellings in UTF-8."""
    letter_offsets: Ints
    commonness: Ints
    """Zipf frequencies, in tenths."""
    fine_commonness: Ints
    """The same from a list that goes on to rare words."""
    possessive: Bools
    traits: Ints
    spellings: Ints
    """Positions among the distinct ones."""


class SpellingTable(NamedTuple):
    """The distinct ones."""

    entry_offsets: Ints
    letter_sets: Ints
    """A bit for each byte that it has, by the byte's last five bits."""
    letter_counts: Ints


def describe_entries(pairs: Sequence[tuple[str, str]], language: Language) -> dict[str, np.ndarray]:
    """The arrays for sorted (spelling, text) pairs."""
    commonness, morphology, numerals = cache(language.commonness), language.morphology, language.numerals
    letters, letter_offsets = _joined([spelling for spelling, _ in pairs])
    texts, text_offsets = _joined([text for _, text in pairs])
    keys = np.array([spelling_key(language.plain(spelling)) for spelling, _ in pairs], np.uint32)
    stems = np.array([spelling_key(morphology.stem(morphology.written_word(*pair))) for pair in pairs], np.uint32)
    headwords = [headword(*pair, language) for pair in pairs]
    is_new = np.array([not at or pairs[at - 1][0] != spelling for at, (spelling, _) in enumerate(pairs)], np.bool_)
    bits = np.append(1 << (letters & 31).astype(np.uint32), np.uint32(0))
    return {
        "alphabetical": np.array(sorted(range(len(pairs)), key=headwords.__getitem__), np.int32),
        "letters": letters,
        "letter_offsets": letter_offsets,
        "texts": texts,
        "text_offsets": text_offsets,
        "spelling_index": _index(keys),
        "stem_index": _index(stems),
        "commonness": np.array([round(10 * commonness(spelling)) for spelling, _ in pairs], np.uint8),
        "fine_commonness": fine_frequencies(language.code, keys),
        "possessive": np.array([POSSESSIVE.search(text) is not None for _, text in pairs], np.bool_),
        "traits": np.array([_traits(*pair, numerals) for pair in pairs], np.uint8),
        "spellings": np.cumsum(is_new, dtype=np.int32) - 1,
        "entry_offsets": np.append(np.flatnonzero(is_new), len(pairs)).astype(np.int32),
        "letter_sets": np.bitwise_or.reduceat(bits, letter_offsets[:-1])[is_new],
        "letter_counts": np.diff(letter_offsets)[is_new].clip(max=255).astype(np.uint8),
    }


def headword(spelling: str, text: str, language: Language) -> str:
    """What a prefix is compared with: the word as it is written, without case, marks or punctuation."""
    return comparable(text if fold(text) else spelling, language) if spelling else ""


def comparable(text: str, language: Language) -> str:
    """A point between digits makes another number, and so it stays."""
    return ".".join(language.plain(fold(part)) for part in DECIMAL_POINT.split(text))


@helper
def letters_of(vocabulary: VocabularyTable, entry: int) -> slice:
    return slice(vocabulary.letter_offsets[entry], vocabulary.letter_offsets[entry + 1])


def _traits(spelling: str, text: str, numerals: Numerals) -> int:
    traits = NUMERAL * (spelling in numerals.words) | IMPLIED * (not text and spelling in numerals.currencies)
    if text.isalpha() and text.islower():
        return traits
    is_capital = text.lstrip("\"'“‘«(¿¡")[:1].isupper()
    traits |= CAPITAL * is_capital | ALL_CAPITALS * text.isupper() | ENDS_SENTENCE * bool(SENTENCE_END.search(text))
    return traits | NUMERAL * any(map(str.isdecimal, text))


def _joined(texts: Sequence[str]) -> tuple[Ints, Ints]:
    encoded = [text.encode() for text in texts]
    return np.frombuffer(b"".join(encoded), np.uint8), to_offsets([len(text) for text in encoded]).astype(np.int32)


def _index(keys: Ints) -> Ints:
    """A row of the keys in order, and one of their entries."""
    order = keys.argsort(kind="stable")
    return np.stack([keys[order], order.astype(np.uint32)])
