"""A query's readings as the arrays that the compiled code reads."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints, to_offsets
from saidwhen.indexer.compiled import helper
from saidwhen.indexer.languages import Word, get_language
from saidwhen.indexer.languages.frequency import fine_frequencies
from saidwhen.indexer.languages.spelling import spelling_key
from saidwhen.search.query import Query, phonemes_of
from saidwhen.search.ranking.costs import CostModel


class Slot(NamedTuple):
    """One word of a query."""

    spelling: str
    typed: str
    """As stemmers want it. Empty if it has no forms."""


class EncodedQuery(NamedTuple):
    """The words of all the readings, reading after reading."""

    word_offsets: Ints
    """Where each reading's words begin."""
    phoneme_offsets: Ints
    """Where each word's phonemes begin."""
    reading_offsets: Ints
    """Where each reading's phonemes begin."""
    letter_offsets: Ints
    first_of_spelling: Ints
    """The readings that are spelled, and otherwise than any before them."""
    rows: Ints
    """Each phoneme's row in the cost table."""
    letters: Ints
    commonness: Floats
    """Each word's Zipf frequency."""
    fine_commonness: Floats
    """The same from a list that goes on to rare words."""
    slots: Ints
    """Each word's first place among the plan's slots, or -1."""
    takes_forms: bool
    ranks: Ints
    """How far down the list of readings each one is. The user's own count as first."""
    rarest: Ints
    """Each reading's rarest word."""
    longest: int
    """The phonemes of the longest reading."""

    @classmethod
    def from_query(
        cls, query: Query, code: str, slots: Sequence[Slot], forms: bool, costs: CostModel
    ) -> "EncodedQuery":
        language, readings = get_language(code), query.readings[code]
        given = sum(reading in query.given for reading in readings)
        # Users give a pronunciation where the spelling is no guide, so such a reading goes by its sound alone.
        by_sound = [rank < given or not all(word.spelling for word in it) for rank, it in enumerate(readings)]
        words = [
            Word("", word.phonemes) if blank else word
            for blank, it in zip(by_sound, readings, strict=True)
            for word in it
        ]
        spellings = [word.spelling.encode() for word in words]
        offsets = to_offsets([len(reading) for reading in readings])
        commonness = np.array([language.commonness(word.spelling) if word.spelling else -1.0 for word in words])
        places = {slot.spelling: at for at, slot in reversed(list(enumerate(slots))) if slot.spelling}
        phoneme_offsets = to_offsets([len(word.phonemes) for word in words])
        spelled = [b"".join(spellings[start:stop]) for start, stop in pairwise(offsets.tolist())]
        return cls(
            offsets,
            phoneme_offsets,
            phoneme_offsets[offsets],
            to_offsets([len(spelling) for spelling in spellings]),
            np.array([spelled.index(it) for it in dict.fromkeys(spelled) if it], np.int64),
            costs.of(code)[0].rows_of(phonemes_of(tuple(words)), code),
            np.frombuffer(bytearray().join(spellings), np.uint8),  # writable, as after pickling: Numba compiles once
            commonness,
            fine_frequencies(code, np.array([spelling_key(language.plain(word.spelling)) for word in words])) / 10,
            np.array([places.get(word.spelling, -1) for word in words]),
            forms,
            np.maximum(0, np.arange(len(readings)) - given),
            np.array([start + commonness[start:stop].argmin() for start, stop in pairwise(offsets)]),
            max(len(phonemes_of(reading)) for reading in readings),
        )


@helper
def letters_in(query: EncodedQuery, reading: int) -> slice:
    low, high = query.word_offsets[reading], query.word_offsets[reading + 1]
    return slice(query.letter_offsets[low], query.letter_offsets[high])
