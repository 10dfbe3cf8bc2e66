"""Places found through the vocabulary: the query's words or their forms in order, and rare words spelled like it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import count_up_to, helper, kernel
from saidwhen.indexer.languages import Language, get_language
from saidwhen.search.blocks import Block, Scope, entries
from saidwhen.search.blocks.block import Times, WordTable, longest_pause, wanted_uses
from saidwhen.search.ranking.text_matches import LONGEST_PAUSE_TICKS

UNRELATED, OTHER_FORM, SAME = range(3)
# In tenths of Zipf units. A word that is commoner, and does not sound like the query, was seldom written for it.
COMMONEST_NEAR_WORD = 42


class Slot(NamedTuple):
    """One word of a query."""

    spelling: str
    typed: str
    """As stemmers want it. Empty if it has no forms."""


class Kin(NamedTuple):
    """The entries of a block that are a query's words, or forms of them."""

    keys: Ints
    """Sorted: the entry times the number of slots, plus the slot."""
    kinds: Ints
    slots: int

    def without_forms(self) -> "Kin":
        return Kin(self.keys[self.kinds == SAME], self.kinds[self.kinds == SAME], self.slots)


class WordMatches(NamedTuple):
    firsts: Ints
    lasts: Ints
    by_pivot: Bools
    edits: Ints
    """Words that are wrong, missing or added."""
    is_form: Bools


def find_kin(block: Block, slots: Sequence[Slot]) -> Kin:
    language = get_language(block.language)
    known = {slot: dict(_kin_of(slot, block, language)) for slot in set(slots)}
    pairs = [(entry * len(slots) + at, kind) for at, slot in enumerate(slots) for entry, kind in known[slot].items()]
    keys, kinds = np.array(sorted(pairs), np.int64).reshape(-1, 2).T.copy()
    return Kin(keys, kinds, len(slots))


def _kin_of(slot: Slot, block: Block, language: Language) -> Iterator[tuple[int, int]]:
    """An entry may come twice, and then the later kind holds."""
    morphology, (plain, keys) = language.morphology, _keys_of(slot, language)
    for part in {plain, morphology.stem(slot.typed)} if slot.typed and morphology.compounds else ():
        for entry, spelling, text in entries.words_at(block, entries.containing(block, part)):
            if morphology.is_compound_of(part, spelling, text):
                yield entry, OTHER_FORM
    for entry, spelling, text in entries.words_at(block, entries.look_up(block, keys)):
        if kind := _kind(slot, spelling, text, language):
            yield entry, kind


# These two are asked the same for every block.
@lru_cache(maxsize=1024)
def _keys_of(slot: Slot, language: Language) -> tuple[str, Ints]:
    plain = language.plain(slot.spelling)
    return plain, entries.keys_of(plain, language.morphology.stems_of(slot.typed) if slot.typed else ())


@lru_cache(maxsize=4096)
def _kind(slot: Slot, spelling: str, text: str, language: Language) -> int:
    morphology, (plain, _) = language.morphology, _keys_of(slot, language)
    if plain and language.plain(spelling) == plain:
        return SAME
    is_form = slot.typed and morphology.is_form(slot.typed, morphology.written_word(spelling, text))
    return OTHER_FORM if is_form else UNRELATED


def find_word_matches(block: Block, kin: Kin, rarest: Sequence[int], edits: int, wanted: Bools) -> WordMatches:
    """`rarest` are the slots, from the rarest word on. With so many edits, a match has two of the first `edits + 2`."""
    words, anchors = block.words, rarest[: edits + 1 + bool(edits)]
    found, slots = np.divmod(kin.keys, kin.slots)
    is_anchor = np.isin(slots, anchors) if edits else slots == anchors[0]
    uses, offsets = wanted_uses(words, found[is_anchor], wanted)
    origins = uses - slots[is_anchor].repeat(np.diff(offsets))
    if edits:
        order = origins.argsort()
        order = order[:-1][np.diff(origins[order]) <= edits]
        uses, origins = uses[order], origins[order]
    return _align_words(words, block.times, kin, (uses, origins), edits)


def find_near_words(scope: Scope, letters: Ints, edits: int) -> tuple[Ints, Ints]:
    """The first and last bins of the rare words that are within so many edits of these letters."""
    words = scope.block.words
    uses, _ = wanted_uses(words, entries.near(scope.block, letters, edits, COMMONEST_NEAR_WORD), scope.wanted)
    uses = uses[entries.votes_of(scope, uses) > 0] if len(uses) else uses
    firsts = words.firsts[uses].astype(np.int64)
    return firsts, firsts + words.spans[uses]


@helper
def kinship(kin: Kin, entry: int, slot: int) -> int:
    key = np.int64(entry) * kin.slots + slot
    at = count_up_to(kin.keys, key) - 1
    return kin.kinds[at] if at >= 0 and kin.keys[at] == key else UNRELATED


@helper
def _has_enough_kin(kin: Kin, stretch: Ints, least: int) -> bool:
    """In any order, which takes far less time to tell."""
    spare = len(stretch) - least
    for entry in stretch:
        at = count_up_to(kin.keys, (np.int64(entry) + 1) * kin.slots - 1) - 1
        spare -= at < 0 or kin.keys[at] // kin.slots != entry
        if spare < 0:
            return False
    return True


@kernel
def _align_words(words: WordTable, times: Times, kin: Kin, seeds: tuple[Ints, Ints], edits: int) -> WordMatches:
    """`seeds` are words, each with the word at which a match would begin if it had no edits."""
    most, slots = len(seeds[0]), kin.slots
    firsts, lasts, costs = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.int64)
    by_pivot, is_form = np.empty(most, np.bool_), np.empty(most, np.bool_)
    # A cell is edits << 40 | forms << 20 | words spanned, so that the least is the closest.
    column, count, done_path, done_origin = np.empty(slots + 1, np.int64), 0, -1, -1
    for seed in range(most):
        origin, path = seeds[1][seed], count_up_to(words.word_offsets, seeds[0][seed]) - 1
        network = count_up_to(words.path_offsets, path) - 1
        is_voter = path < words.path_offsets[network] + words.voters[network]
        if not is_voter or (path == done_path and origin == done_origin):
            continue
        done_path, done_origin = path, origin
        low = max(words.word_offsets[path], origin - edits)
        high = min(words.word_offsets[path + 1], origin + slots + 2 * edits)
        if not _has_enough_kin(kin, words.entries[low:high], slots - edits):
            continue
        for row in range(slots + 1):
            column[row] = row << 40
        best, last = column[slots], 0
        for word in range(low, high):
            diagonal = 0
            for row in range(1, slots + 1):
                kind = kinship(kin, words.entries[word], row - 1)
                joined = diagonal + 1 + (1 << 40 if kind == UNRELATED else (kind == OTHER_FORM) << 20)
                missing = column[row - 1] + (1 << 40)
                diagonal, column[row] = column[row], min(joined, column[row] + (1 << 40) + 1, missing)
            if column[slots] < best:
                best, last = column[slots], word
        if best >> 40 > edits:
            continue
        firsts[count] = words.firsts[last + 1 - (best & 0xFFFFF)]
        lasts[count] = words.firsts[last] + words.spans[last]
        costs[count], is_form[count] = best >> 40, best >> 20 & 0xFFFFF > 0
        by_pivot[count] = path == words.path_offsets[network]
        count += longest_pause(times, firsts[count], lasts[count]) <= LONGEST_PAUSE_TICKS
    return WordMatches(firsts[:count], lasts[:count], by_pivot[:count], costs[:count], is_form[:count])
