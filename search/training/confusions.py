"""Learning what recognizers hear for each phoneme and write for each letter, from the uncommon words they get wrong."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.arrays import owners
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.languages.general import GeneralLanguage
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.ranking.costs import (
    ANY_CONSONANT,
    ANY_VOWEL,
    FIRST_LISTED,
    NOTHING,
    SHARED,
    VOWEL_LETTERS,
    Confusions,
    CostModel,
)
from saidwhen.search.training.references import Reference

# Searched words are seldom the common ones, whose errors are mostly slurs and fillers.
COMMONEST_ZIPF = 4.5
# A word with less than this share of its phonemes heard right was dropped or misaligned, not misheard.
LEAST_RECOGNIZED = 0.3
PRIOR_COUNTS = 30.0
LEAST_COST = 0.5
MOST_SYMBOLS, LEAST_SHARE = 70, 1e-4


class Tally(NamedTuple):
    """Of one language's phonemes, or its letters."""

    pairs: Counter[tuple[str, str]]
    """(spoken, recognized), with an empty name for nothing."""
    usage: Counter[str]
    vowels: set[str]


def fit_costs(references: Sequence[Reference]) -> CostModel:
    """A table for each language, and with several, one from all that share their symbols."""
    phonemes, letters = {}, {}
    for code in dict.fromkeys(reference.language.code for reference in references):
        own = [reference for reference in references if reference.language.code == code]
        words = [word for reference in own for word in reference.words]
        usage = Counter(phoneme for word in words for phoneme in word.phonemes)
        vowels = set(filter(own[0].language.is_vowel, usage))
        phonemes[code] = Tally(Counter(pair for it in own for pair in _phoneme_pairs(it)), usage, vowels)
        usage = Counter(letter for word in words for letter in word.spelling)
        letters[code] = Tally(Counter(pair for it in own for pair in _letter_pairs(it)), usage, set(VOWEL_LETTERS))
    in_ipa = [code for code in phonemes if isinstance(get_language(code), GeneralLanguage)]
    spaced = [code for code in letters if get_language(code).word_separator]
    return CostModel(_tables(phonemes, in_ipa), _tables(letters, spaced))


def _tables(tallies: Mapping[str, Tally], sharing: Sequence[str]) -> list[Confusions]:
    tables = [_fit(code, tally) for code, tally in tallies.items()]
    if len(sharing) > 1:
        pairs, usage, vowels = zip(*(tallies[code] for code in sharing), strict=True)
        tables.insert(0, _fit(SHARED, Tally(sum(pairs, Counter()), sum(usage, Counter()), set().union(*vowels))))
    return tables


def _fit(code: str, tally: Tally) -> Confusions:
    pairs, usage, vowels = tally
    symbols = sorted(name for name, count in usage.most_common(MOST_SYMBOLS) if count >= usage.total() * LEAST_SHARE)
    rows = {"": NOTHING} | {name: row for row, name in enumerate(symbols, FIRST_LISTED)}
    size, listed = FIRST_LISTED + len(symbols), slice(FIRST_LISTED, None)
    counts = np.zeros((size, size))
    for (spoken, recognized), count in pairs.items():
        if spoken in rows and recognized in rows:
            counts[rows[spoken], rows[recognized]] = count

    is_vowel = np.array([name in vowels for name in symbols])
    chance = np.array([usage[name] + usage.total() / 200 for name in symbols])
    chance /= chance.sum()
    # Confusion goes both ways, and where counts are few, a symbol is taken for any other of its class.
    substitutions = counts[listed, listed] + 0.5 * counts[listed, listed].T
    guess = np.where(is_vowel[:, None] == is_vowel, 0.5, 0.08) * chance + 0.6 * np.eye(len(symbols))
    substitutions += PRIOR_COUNTS * guess
    deletions = 1.5 * counts[listed, NOTHING] + 0.1 * PRIOR_COUNTS
    totals = substitutions.sum(axis=1) + deletions
    evidence = np.log(substitutions / totals[:, None] / chance)
    insertions = 1.5 * counts[NOTHING, listed] + 0.1 * PRIOR_COUNTS

    costs, worth = np.zeros((size, size)), np.zeros(size)
    worth[listed] = np.maximum(LEAST_COST, evidence.diagonal())
    costs[listed, listed] = np.maximum(LEAST_COST, worth[listed, None] - evidence)
    costs[listed, NOTHING] = np.maximum(LEAST_COST, worth[listed] - np.log(deletions / totals) / 2)
    costs[NOTHING, listed] = np.maximum(LEAST_COST, -np.log(insertions / totals.sum() / chance))
    _fill_classes(costs, worth, is_vowel, chance)
    return Confusions(code, symbols, costs, worth)


def _fill_classes(costs: np.ndarray, worth: np.ndarray, is_vowel: np.ndarray, chance: np.ndarray) -> None:
    """The rows and columns of any consonant and any vowel, which serve other languages, are their members' means."""
    listed = np.arange(FIRST_LISTED, len(worth))
    odds = np.exp(-costs)
    odds[listed, listed] = np.nan
    members = {ANY_CONSONANT: ~is_vowel, ANY_VOWEL: is_vowel}
    for table in (odds, odds.T):
        for row, chosen in members.items():
            known = np.isfinite(table[listed]) * ((chosen + 1e-6) * chance)[:, None]
            table[row] = (np.nan_to_num(table[listed]) * known).sum(axis=0) / (known.sum(axis=0) + 1e-30)
    costs[:] = -np.log(np.nan_to_num(odds, nan=1.0).clip(1e-6, 1))
    for row, chosen in members.items():
        worth[row] = np.average(worth[listed], weights=(chosen + 1e-6) * chance)


def _recognized(reference: Reference) -> Iterator[tuple[int, int, slice]]:
    """Each uncommon word of the reference that a path heard at least in part, the path's row, and the word's bins."""
    alignment, truth, commonness = reference.alignment, reference.row, reference.language.commonness
    cells, bins, offsets = alignment.grid.cells, alignment.grid.bins[truth], alignment.paths[truth].offsets
    is_uncommon = np.array([commonness(word.spelling) < COMMONEST_ZIPF for word in reference.words])
    for row in set(range(cells.shape[1])) - {truth}:
        share_right = np.bincount(owners(offsets), cells[bins, row] == cells[bins, truth]) / np.diff(offsets)
        for word in np.flatnonzero(is_uncommon & (share_right >= LEAST_RECOGNIZED)).tolist():
            yield word, row, slice(bins[offsets[word]], bins[offsets[word + 1] - 1] + 1)


def _phoneme_pairs(reference: Reference) -> Iterator[tuple[str, str]]:
    alignment = reference.alignment
    names = ["" if number < FIRST_SYMBOL else name for name, number in alignment.vocabulary.symbols.items()]
    for _, row, bins in _recognized(reference):
        pairs = alignment.grid.cells[bins, [reference.row, row]].tolist()
        if any(spoken > EPSILON and spoken != recognized for spoken, recognized in pairs):
            yield from ((names[pair[0]], names[pair[1]]) for pair in pairs if max(pair) > EPSILON)


def _letter_pairs(reference: Reference) -> Iterator[tuple[str, str]]:
    alignment, entries = reference.alignment, list(reference.alignment.vocabulary.entries)
    spans = [path.word_bins(bins) for path, bins in zip(alignment.paths, alignment.grid.bins, strict=False)]
    for word, row, bins in _recognized(reference):
        (firsts, lasts), spoken = spans[row], reference.words[word].spelling
        over = alignment.paths[row].entries[lasts.searchsorted(bins.start) : firsts.searchsorted(bins.stop)]
        written = "".join(entries[entry].spelling for entry in over.tolist())
        if LEAST_RECOGNIZED < Levenshtein.normalized_similarity(spoken, written) < 1:
            for step in Levenshtein.opcodes(spoken, written):
                ours, theirs = spoken[step.src_start : step.src_end], written[step.dest_start : step.dest_end]
                yield from zip_longest(ours, theirs, fillvalue="")
