"""Aligning again in syllables or words, guided by the alignment of the phonemes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from indexer.alignment.band import Band
from indexer.alignment.grid import Grid
from indexer.arrays import Ints, gather, owners, to_offsets, to_ragged
from indexer.languages import Language, Phonemes
from indexer.pronounced import Path, Vocabulary
from indexer.recipe import UNITS, Unit

# How far, in phoneme bins, a symbol may move from where its phonemes were aligned.
PLAY = 12


class Regrouped(NamedTuple):
    paths: list[Path]
    grid: Grid
    firsts: Ints
    """For each new bin, the phoneme bin in which it begins."""
    lasts: Ints
    utterances: Ints
    """For each new bin, its utterance."""


def split(phonemes: Phonemes, unit: Unit, language: Language) -> list[str]:
    """One word's symbols in a unit."""
    if unit is Unit.PHONEME:
        return list(phonemes)
    return ["_".join(part) for part in (language.syllables(phonemes) if unit is Unit.SYLLABLE else [phonemes])]


def regroup(paths: Sequence[Path], grid: Grid, vocabulary: Vocabulary, utterances: Ints, units: Ints) -> Regrouped:
    """Each word goes whole to the utterance that holds its middle, and takes that utterance's unit."""
    language, numbers, used = vocabulary.language, vocabulary.symbols, set(units.tolist())
    forms = to_ragged(
        [
            [numbers[name] for name in split(entry.phonemes, unit, language)] if position in used else []
            for position, unit in enumerate(UNITS)
            for entry in vocabulary.entries
        ]
    )
    lengths = np.array([name.count("_") + 1 for name in numbers])
    is_vowel = np.array([any(map(language.is_vowel, name.split("_"))) for name in numbers])

    utterance_of = owners(utterances)
    regrouped, firsts, lasts, homes, places = [], [], [], [], []
    for path, bins in zip(paths, grid.bins, strict=True):
        word_homes = utterance_of[bins[(path.offsets[:-1] + path.offsets[1:] - 1) // 2]]
        symbols, offsets = gather(*forms, units[word_homes].astype(np.int64) * len(vocabulary.entries) + path.entries)
        phonemes = to_offsets(lengths[symbols])
        regrouped.append(replace(path, symbols=symbols, offsets=offsets))
        firsts.append(bins[phonemes[:-1]])
        lasts.append(bins[phonemes[1:] - 1])
        homes.append(word_homes[owners(offsets)])
        # Utterances are set so far apart that no symbol can stray into the next.
        places.append((firsts[-1] + lasts[-1]) // 2 + homes[-1] * (len(grid.cells) + 2 * PLAY))

    new = Grid.from_path(regrouped[0].symbols)
    for path, own in zip(regrouped[1:], places[1:], strict=True):
        taken = np.maximum.accumulate(new.first_of(places))
        band = Band.between(np.searchsorted(taken, own - PLAY), np.searchsorted(taken, own + PLAY, "right"), len(taken))
        new = new.with_path(path.symbols, band, is_vowel, lengths)
    return Regrouped(regrouped, new, new.first_of(firsts), new.first_of(lasts), new.first_of(homes))
