"""Aligning again in syllables or words, guided by the alignment of the phonemes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.alignment.band import Band
from saidwhen.indexer.alignment.grid import Grid
from saidwhen.indexer.arrays import Bools, Ints, gather, owners, to_offsets, to_ragged
from saidwhen.indexer.languages import Language, Phonemes
from saidwhen.indexer.model.network import ABSENT, EPSILON
from saidwhen.indexer.model.recipe import UNITS, Unit
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.pronounced import PhonemePath, Vocabulary, VocabularyEntry

# How far, in phoneme bins, a symbol may move from where its phonemes were aligned.
PLAY = 12


class Regrouped(NamedTuple):
    paths: list[PhonemePath]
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


def regroup(
    paths: Sequence[PhonemePath], grid: Grid, vocabulary: Vocabulary, utterances: Ints, units: Ints
) -> Regrouped:
    """Each word goes whole to the utterance that holds its middle, and takes that utterance's unit."""
    numbers, utterance_of = vocabulary.symbols, owners(utterances)
    stretches = utterance_of + _word_numbers(paths[0], grid)
    paths = [
        _joined(path, stretches[bins], vocabulary) if _is_loose(path) else path
        for path, bins in zip(paths, grid.bins, strict=True)
    ]
    word_homes = [
        utterance_of[bins[(path.offsets[:-1] + path.offsets[1:] - 1) // 2]]
        for path, bins in zip(paths, grid.bins, strict=True)
    ]
    wanted = [path.entries * len(UNITS) + units[own] for path, own in zip(paths, word_homes, strict=True)]
    forms = _forms(np.bincount(np.concatenate(wanted)) > 0, vocabulary)
    lengths = np.array([name.count("_") + 1 for name in numbers])
    is_vowel = np.array([any(map(vocabulary.language.is_vowel, name.split("_"))) for name in numbers])

    regrouped, firsts, lasts, homes, places = [], [], [], [], []
    for path, bins, own_homes, own_forms in zip(paths, grid.bins, word_homes, wanted, strict=True):
        symbols, offsets = gather(*forms, own_forms)
        bounds = to_offsets(lengths[symbols])
        regrouped.append(replace(path, symbols=symbols, offsets=offsets))
        firsts.append(bins[bounds[:-1]])
        lasts.append(bins[bounds[1:] - 1])
        homes.append(own_homes[owners(offsets)])
        # Utterances are set so far apart that no symbol can stray into the next.
        places.append((firsts[-1] + lasts[-1]) // 2 + homes[-1] * (len(grid.cells) + 2 * PLAY))

    new = Grid.from_path(regrouped[0].symbols)
    for path, own in zip(regrouped[1:], places[1:], strict=True):
        taken = np.maximum.accumulate(new.first_of(places))
        band = Band.between(np.searchsorted(taken, own - PLAY), np.searchsorted(taken, own + PLAY, "right"), len(taken))
        new = new.with_path(path.symbols, band, is_vowel, lengths, path.source.is_best_path)
    for row, path in enumerate(paths):
        if not row or path.source.is_best_path:
            _keep_joined(new, row, grid, firsts[row], lasts[row])
    return Regrouped(regrouped, new, new.first_of(firsts), new.first_of(lasts), new.first_of(homes))


def _is_loose(path: PhonemePath) -> bool:
    return path.source.kind is Kind.PHONEME and len(path.entries) == len(path.symbols)


def _word_numbers(pivot: PhonemePath, grid: Grid) -> Ints:
    """For each bin, how many of the pivot's words have begun."""
    firsts = grid.bins[0][pivot.offsets[: 0 if _is_loose(pivot) else -1]]
    return np.cumsum(np.bincount(firsts, minlength=len(grid.cells)))


def _joined(path: PhonemePath, stretches: Ints, vocabulary: Vocabulary) -> PhonemePath:
    """A path of single phonemes with a word for each syllable. No syllable runs from one stretch into the next."""
    names = np.array(list(vocabulary.symbols), object)[path.symbols]
    parts = np.split(names, np.flatnonzero(np.diff(stretches)) + 1)
    syllables = [syllable for part in parts for syllable in vocabulary.language.syllables(tuple(part))]
    offsets = to_offsets(list(map(len, syllables)))
    firsts = offsets[:-1]
    return replace(
        path,
        offsets=offsets,
        entries=np.array([vocabulary.entries[VocabularyEntry(" ".join(it), "", it)] for it in syllables], np.int32),
        tokens=path.tokens[firsts],
        confidences=np.fmin.reduceat(path.confidences, firsts),
        earliest=np.fmin.reduceat(path.earliest, firsts),
        latest=np.fmax.reduceat(path.latest, firsts),
        is_own=np.logical_or.reduceat(path.is_own, firsts),
    )


def _keep_joined(grid: Grid, row: int, earlier: Grid, firsts: Ints, lasts: Ints) -> None:
    """A path's symbols stay joined by epsilons where they were in an earlier grid, whatever now falls between them.

    `firsts` and `lasts` are the symbols' bins in that grid.
    """
    absences = np.cumsum(earlier.cells[:, row] == ABSENT)
    joined = np.concatenate([[False], absences[firsts[1:]] == absences[lasts[:-1]], [False]])
    absent = np.flatnonzero(grid.cells[:, row] == ABSENT)
    grid.cells[absent[joined[np.searchsorted(grid.bins[row], absent)]], row] = EPSILON


def _forms(is_wanted: Bools, vocabulary: Vocabulary) -> tuple[Ints, Ints]:
    """The symbols of each entry in each unit, entry after entry. Those that are not wanted are left empty."""

    @cache
    def symbols(phonemes: Phonemes, unit: int) -> list[int]:
        return [vocabulary.symbols[name] for name in split(phonemes, UNITS[unit], vocabulary.language)]

    forms = product([entry.phonemes for entry in vocabulary.entries], range(len(UNITS)))
    return to_ragged(
        [symbols(*form) if wanted else () for form, wanted in zip(forms, is_wanted.tolist(), strict=False)]
    )
