"""What is settled for the whole archive before its blocks are searched, so that all are searched alike."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.languages import Language, Phonemes, Reading, fold, get_language
from saidwhen.search.blocks.block import BINS_PER_WORD
from saidwhen.search.query import Query, phonemes_of, spelling_of
from saidwhen.search.query.parsing import TYPED_WORD
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.costs import Confusions, CostModel
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.word_matches import Slot

# A quotation has so many words or more, and this share of them may be wrong, missing or added.
QUOTATION_WORDS, WRONG_WORDS = 5, 0.5
MOST_WORD_EDITS = 40
# About how many cells of the table are filled, around its rarest words. One of only common words gets fewer edits.
MOST_CELLS = 40_000_000
# Words that are spelled much like the query are tried only for a short one, and for one that is rare.
NEAR_WORDS, NEAR_ZIPF = 2, 4.5
# The same holds for candidates from the posteriors, if the query has so many letters.
DRAWN_LETTERS = range(5, 30)


class Tolerance(NamedTuple):
    wrong_letters: float
    """The share that a word may have, and be tried for its spelling."""
    hopeless: float
    """A candidate is dropped if its cost is above this share of what the whole query is worth."""


USUAL, STRICT = Tolerance(0.5, 0.6), Tolerance(0.35, 0.5)
# In an archive of over about 50 hours, so many places are half like any query that none of them stands out.
LARGE_BINS = 2_000_000


class Plan(NamedTuple):
    """How a query is searched in one language."""

    query: EncodedQuery
    confusions: tuple[Confusions, Confusions]
    """Of phonemes and of letters."""
    phonemes: Phonemes
    """Those of all the readings, one after another."""
    edits: Sequence[int]
    """The most that each reading may have."""
    is_rare_word: bool
    usual: int
    """The likeliest reading that is not the user's own. The rest is about its words."""
    slots: Sequence[Slot]
    rarest: Sequence[int]
    """The slots, from the rarest word on."""
    word_edits: int
    letter_edits: int
    posterior_edits: int
    """Negative if no candidates are drawn from the posteriors."""
    hopeless: float


Plans = Mapping[str, Plan]


def make_plans(query: Query, forms: bool, budgets: Mapping[str, Budget], costs: CostModel) -> tuple[Plans, float]:
    """A plan for each language, and about how many candidates they give in all."""
    plans, expected = {}, 0.0
    for code in sorted(query.readings.keys() & budgets.keys()):
        language, readings = get_language(code), query.readings[code]
        usual = next((rank for rank, it in enumerate(readings) if it not in query.given), 0)
        slots = slots_of(query.text, readings[usual], language)
        encoded = EncodedQuery.from_query(query, code, slots, forms, costs)
        phonemes = list(map(phonemes_of, readings))
        edits, count = budgets[code].edits(phonemes, encoded.ranks)
        zipfs = np.array([language.commonness(slot.spelling) for slot in slots])
        is_near = len(slots) <= NEAR_WORDS and zipfs.min() < NEAR_ZIPF and bool(language.word_separator)
        spelling = spelling_of(readings[usual])
        wrong_letters, hopeless = USUAL if budgets[code].bins <= LARGE_BINS else STRICT
        letter_edits = min(int(wrong_letters * len(spelling)), edits[usual] + 2) if is_near else 0
        if len(slots) > 1:  # or one of its words would pass for both
            letter_edits = max(0, min(letter_edits, *(len(slot.spelling) - 1 for slot in slots)))
        # The edits are of bytes, and a wrong letter of two bytes may differ in both.
        letter_edits += letter_edits // 3 * (len(spelling.encode()) > 1.5 * len(spelling))
        plans[code] = Plan(
            encoded,
            costs.of(code),
            sum(phonemes, ()),
            edits,
            len(slots) == 1 and bool(spelling) and not zipfs[0],
            usual,
            slots,
            zipfs.argsort(kind="stable").tolist(),
            _word_edits(np.sort(zipfs), budgets[code].bins),
            letter_edits,
            int(wrong_letters * (len(spelling) - 2) / 2) if is_near and len(spelling) in DRAWN_LETTERS else -1,
            hopeless,
        )
        expected += count
    return plans, expected


def slots_of(text: str, reading: Reading, language: Language) -> list[Slot]:
    """Only the words that were typed have forms, and not those that digits or initials stand for."""
    is_spaced = language.word_separator
    typed = {fold(it): it for it in (TYPED_WORD.findall(text) if is_spaced else (word.spelling for word in reading))}
    written = {key: language.morphology.written_word(key, word) for key, word in typed.items()}
    return [Slot(word.spelling, written.get(word.spelling, "")) for word in reading]


def _word_edits(zipfs: np.ndarray, bins: int) -> int:
    if len(zipfs) < QUOTATION_WORDS:
        return 0
    seeds = np.cumsum(10 ** (zipfs - 9)) * bins / BINS_PER_WORD
    affordable = int(seeds.searchsorted(MOST_CELLS / len(zipfs) ** 2)) - 2
    return max(0, min(int(WRONG_WORDS * len(zipfs)), MOST_WORD_EDITS, affordable))
