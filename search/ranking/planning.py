"""What is settled for the whole archive before its blocks are searched, so that all are searched alike."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.languages import Language, Phonemes, Reading, fold, get_language
from saidwhen.search.blocks.block import BINS_PER_WORD, Block
from saidwhen.search.blocks.chunks import CHUNK_BINS
from saidwhen.search.blocks.postings import window_for
from saidwhen.search.query import Query, phonemes_of, spelling_of
from saidwhen.search.query.parsing import MAX_QUERY_PHONEMES, TYPED_WORD
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.costs import Confusions, CostModel
from saidwhen.search.ranking.encoded_query import EncodedQuery, Slot
from saidwhen.search.ranking.weighted import Pricing

OTHER_READINGS_SHARE = 1 / 3
# A quotation has so many words or more, and this share of them may be wrong, missing or added.
QUOTATION_WORDS, WRONG_WORDS = 5, 0.5
MOST_WORD_EDITS = 40
# Words that are spelled much like the query are tried only for a short one, and for one that is rare.
NEAR_WORDS, NEAR_ZIPF = 2, 4.5
# The same holds for candidates from the posteriors, if the query has so many letters.
DRAWN_LETTERS = range(5, 30)
ORDINARY_ZIPF = 3.5


class Tolerance(NamedTuple):
    wrong_letters: float
    """The share that a word may have, and be tried for its spelling."""
    hopeless: float
    """A candidate is dropped if its cost is above this share of what the whole query is worth."""
    hopeless_if_trusted: float
    """The same where selection found no unknown word likely."""
    slack: float
    """A reading has no scan of its own if it differs from an earlier one by no more than this share of its edits."""
    longest: int
    """A reading of more phonemes gets fewer candidates, since the work on each grows with their square."""
    windows: int
    """About how many places may have enough of a quotation's words by chance. One of common words gets fewer edits."""
    trusts_spelling: bool
    """Whether to seek an ordinary word only as it is spelled and said, and a number only as it is spelled. What is
    merely like them is more often wrong than right."""


USUAL = Tolerance(
    wrong_letters=0.5,
    hopeless=0.6,
    hopeless_if_trusted=0.6,
    slack=0,
    longest=MAX_QUERY_PHONEMES,
    windows=20_000,
    trusts_spelling=False,
)
STRICT = Tolerance(
    wrong_letters=0.35,
    hopeless=0.5,
    hopeless_if_trusted=0.38,
    slack=0.5,
    longest=16,
    windows=4000,
    trusts_spelling=True,
)
# In an archive of over about 50 hours, so many places are half like any query that none of them stands out.
LARGE_BINS = 2_000_000


class Scan(NamedTuple):
    readings: Ints
    """The first is scanned for, and the others are tried where it matches."""
    edits: int
    """The most that a match may have."""
    slack: int
    """The most between the first reading and another."""


class Plan(NamedTuple):
    """How a query is searched in one language."""

    query: EncodedQuery
    confusions: tuple[Confusions, Confusions]
    """Of phonemes and of letters."""
    readings: Sequence[Phonemes]
    scans: Sequence[Scan]
    is_rare_word: bool
    usual: int
    """The likeliest reading that is not the user's own. The rest is about its words."""
    slots: Sequence[Slot]
    rarest: int
    """The slot of the rarest word."""
    word_edits: int
    letter_edits: int
    posterior_edits: int
    """Negative if no candidates are drawn from the posteriors."""
    tolerance: Tolerance
    pricings: dict[tuple[str, ...], Pricing]
    """By the blocks' symbols, which most of them share."""

    def pricing_in(self, block: Block) -> Pricing:
        if (symbols := tuple(block.symbols)) not in self.pricings:
            self.pricings[symbols] = Pricing.from_readings(self.readings, block, self.confusions[0])
        return self.pricings[symbols]


Plans = Mapping[str, Plan]


def make_plans(query: Query, forms: bool, budgets: Mapping[str, Budget], costs: CostModel) -> tuple[Plans, float]:
    """A plan for each language, and about how many candidates they give in all."""
    plans, expected = {}, 0.0
    for code in sorted(query.readings.keys() & budgets.keys()):
        language, readings = get_language(code), query.readings[code]
        usual = next((rank for rank, it in enumerate(readings) if it not in query.given), 0)
        slots = slots_of(query.text, readings[usual], language)
        encoded = EncodedQuery.from_query(query, code, slots, forms)
        phonemes = list(map(phonemes_of, readings))
        tolerance = USUAL if budgets[code].bins <= LARGE_BINS else STRICT
        zipfs = np.array([language.commonness(slot.spelling) for slot in slots])
        is_spelled = tolerance.trusts_spelling and not (query.given or budgets[code].has_subwords)
        is_ordinary = is_spelled and len(slots) == 1 and zipfs[0] >= ORDINARY_ZIPF
        is_number, ranks = is_spelled and _is_number(query.text, language), encoded.ranks.tolist()
        scans, count = ([], 0) if is_number else _scans(phonemes, ranks, budgets[code], tolerance, is_ordinary)
        edits = next((scan.edits for scan in scans if usual in scan.readings), 0)
        is_near = (
            len(slots) <= NEAR_WORDS and zipfs.min() < NEAR_ZIPF and bool(language.word_separator) and not is_ordinary
        )
        spelling, wrong_letters = spelling_of(readings[usual]), tolerance.wrong_letters
        letter_edits = min(int(wrong_letters * len(spelling)), edits + 2) if is_near else 0
        if len(slots) > 1:  # or one of its words would pass for both
            letter_edits = max(0, min(letter_edits, *(len(slot.spelling) - 1 for slot in slots)))
        # The edits are of bytes, and a wrong letter of two bytes may differ in both.
        letter_edits += letter_edits // 3 * (len(spelling.encode()) > 1.5 * len(spelling))
        share = tolerance.windows * CHUNK_BINS / max(1, budgets[code].bins)
        plans[code] = Plan(
            encoded,
            costs.of(code),
            phonemes,
            scans,
            len(slots) == 1 and bool(spelling) and not zipfs[0],
            usual,
            slots,
            int(zipfs.argmin()),
            0 if is_number else _word_edits(slots, language, window_for(encoded.longest), share),
            letter_edits,
            int(wrong_letters * (len(spelling) - 2) / 2) if is_near and len(spelling) in DRAWN_LETTERS else -1,
            tolerance,
            {},
        )
        expected += count
    return plans, expected


def slots_of(text: str, reading: Reading, language: Language) -> list[Slot]:
    """Only the words that were typed have forms, and not those that digits or initials stand for."""
    is_spaced = language.word_separator
    typed = {fold(it): it for it in (TYPED_WORD.findall(text) if is_spaced else (word.spelling for word in reading))}
    written = {key: language.morphology.written_word(key, word) for key, word in typed.items()}
    return [Slot(word.spelling, written.get(word.spelling, "")) for word in reading]


def _is_number(text: str, language: Language) -> bool:
    known = language.numerals.words | language.numerals.currencies
    return any(map(str.isdecimal, text)) and known.issuperset(map(fold, re.findall(r"[^\W\d_]+", text)))


def _scans(
    readings: Sequence[Phonemes], ranks: Sequence[int], budget: Budget, tolerance: Tolerance, is_exact: bool
) -> tuple[list[Scan], float]:
    """And about how many candidates they give."""
    scans, expected = list[Scan](), 0.0
    for reading, (phonemes, rank) in enumerate(zip(readings, ranks, strict=True)):
        for position, scan in enumerate(scans if rank else ()):
            if (distance := Levenshtein.distance(phonemes, readings[scan.readings[0]])) <= tolerance.slack * scan.edits:
                scans[position] = Scan(np.append(scan.readings, reading), scan.edits, max(scan.slack, distance))
                break
        else:
            share = (OTHER_READINGS_SHARE if rank else 1) * min(1, tolerance.longest / len(phonemes)) ** 2
            edits, candidates = (0, budget.expected_ends(phonemes, 0)) if is_exact else budget.edits(phonemes, share)
            scans.append(Scan(np.array([reading]), edits, 0))
            expected += candidates
    return scans, expected


def _word_edits(slots: Sequence[Slot], language: Language, window: int, share: float) -> int:
    """As many as let no more than this share of the windows of chunks through by chance."""
    most = min(int(WRONG_WORDS * len(slots)), MOST_WORD_EDITS) if len(slots) >= QUOTATION_WORDS else 0
    if not most or share >= 1:
        return most
    # The chances that a window lacks 0, 1, 2 ... of the words.
    chances, words = np.ones(1), window * CHUNK_BINS / BINS_PER_WORD
    for spelling, times in Counter(slot.spelling for slot in slots).items():
        lacks = np.exp(-words * 10 ** (language.commonness(spelling) - 9))
        chances = np.convolve(chances, [1 - lacks, *[0] * (times - 1), lacks])
    return int(np.clip(chances.cumsum().searchsorted(share) - 1, 0, most))
