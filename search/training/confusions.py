"""Learning what recognizers hear for each phoneme, from the uncommon words that they get wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from saidwhen.indexer.arrays import owners
from saidwhen.indexer.languages import Language
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.ranking.costs import ANY_CONSONANT, ANY_VOWEL, FIRST_LISTED, NOTHING, Confusions
from saidwhen.search.training.references import Reference

# Searched words are seldom the common ones, whose errors are mostly slurs and fillers.
COMMONEST_ZIPF = 4.5
# A word with less than this share of its phonemes heard right was dropped or misaligned, not misheard.
LEAST_RECOGNIZED = 0.3
PRIOR_COUNTS = 30.0
LEAST_COST = 0.5


def fit_confusions(references: Sequence[Reference], language: Language) -> Confusions:
    pairs = Counter(pair for reference in references for pair in _pairs(reference, language))
    usage = Counter(phoneme for reference in references for word in reference.words for phoneme in word.phonemes)
    phonemes = sorted(usage)
    rows = {"": NOTHING} | {name: row for row, name in enumerate(phonemes, FIRST_LISTED)}
    size, listed = FIRST_LISTED + len(phonemes), slice(FIRST_LISTED, None)
    counts = np.zeros((size, size))
    for (spoken, recognized), count in pairs.items():
        if spoken in rows and recognized in rows:
            counts[rows[spoken], rows[recognized]] = count

    is_vowel = np.array([language.is_vowel(name) for name in phonemes])
    chance = np.array([usage[name] + usage.total() / 200 for name in phonemes])
    chance /= chance.sum()
    # Confusion goes both ways, and where counts are few, a phoneme is taken for any other of its class.
    substitutions = counts[listed, listed] + 0.5 * counts[listed, listed].T
    guess = np.where(is_vowel[:, None] == is_vowel, 0.5, 0.08) * chance + 0.6 * np.eye(len(phonemes))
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
    return Confusions(language.code, phonemes, costs, worth)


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


def _pairs(reference: Reference, language: Language) -> Iterator[tuple[str, str]]:
    """(spoken, recognized), with an empty name for nothing."""
    alignment, truth = reference.alignment, reference.row
    names = ["" if number < FIRST_SYMBOL else name for name, number in alignment.vocabulary.symbols.items()]
    cells, bins, offsets = alignment.grid.cells, alignment.grid.bins[truth], alignment.paths[truth].offsets
    is_uncommon = np.array([language.commonness(word.spelling) < COMMONEST_ZIPF for word in reference.words])
    for row in set(range(cells.shape[1])) - {truth}:
        share_right = np.bincount(owners(offsets), cells[bins, row] == cells[bins, truth]) / np.diff(offsets)
        for word in np.flatnonzero(is_uncommon & (share_right < 1) & (share_right >= LEAST_RECOGNIZED)).tolist():
            for pair in cells[bins[offsets[word]] : bins[offsets[word + 1] - 1] + 1, [truth, row]].tolist():
                if max(pair) > EPSILON:
                    yield names[pair[0]], names[pair[1]]
