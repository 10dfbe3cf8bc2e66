"""Readings, the ways to say a text, and how to pick the likeliest without listing them all."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

MAX_READINGS = 8

Phonemes = tuple[str, ...]


class Word(NamedTuple):
    """One spoken word. `Q3` is two: `q` and `three`."""

    spelling: str
    """Letters only, folded so that case, Latin accents, width and punctuation make no difference."""
    phonemes: Phonemes
    """Never empty. A phoneme holds no white space and no `_`."""


Reading = tuple[Word, ...]


def likeliest(choices: Iterable[Sequence[Reading]]) -> list[Reading]:
    """Join one reading of each choice. A choice lists its likeliest first, and the sum of ranks orders the result."""
    beam: list[tuple[int, Reading]] = [(0, ())]
    for options in choices:
        longer = [(cost + rank, start + option) for cost, start in beam for rank, option in enumerate(options)]
        beam = sorted(longer, key=lambda entry: entry[0])[:MAX_READINGS]
    return [reading for _, reading in beam]


def distinct(readings: Iterable[Reading]) -> list[Reading]:
    """The first readings that differ in sound or in spelling. Where words are divided makes no difference."""
    kept: dict[tuple[str, ...], Reading] = {}
    for reading in readings:
        spelling = "".join(word.spelling for word in reading)
        kept.setdefault((spelling, *chain.from_iterable(word.phonemes for word in reading)), reading)
    return list(kept.values())[:MAX_READINGS]


def interleaved(rankings: Sequence[Sequence[Reading]]) -> list[Reading]:
    """The best of each ranking, then the second of each, and so on."""
    return distinct(ranking[rank] for rank in range(MAX_READINGS) for ranking in rankings if rank < len(ranking))
