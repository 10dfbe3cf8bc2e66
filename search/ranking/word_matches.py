"""Places found through the vocabulary: the query's words or their forms, in order."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import allocating_helper, count_up_to, helper
from saidwhen.indexer.languages import Language, get_language
from saidwhen.search.blocks import Block, entries
from saidwhen.search.blocks.postings import Postings, mark_spelling, mark_together
from saidwhen.search.blocks.tables import WordTable
from saidwhen.search.blocks.vocabulary import VocabularyTable
from saidwhen.search.ranking.encoded_query import EncodedQuery, Slot
from saidwhen.search.ranking.proposals import SPELLED, Proposals, propose_span
from saidwhen.search.ranking.text_matches import TEXT_MATCH

UNRELATED, OTHER_FORM, SAME = range(3)
# A cell of the table is edits << EDIT_SHIFT | forms << FORM_SHIFT | words spanned, so that the least is the closest.
EDIT_SHIFT, FORM_SHIFT = 40, 20
EDIT, FORM = 1 << EDIT_SHIFT, 1 << FORM_SHIFT


class Kin(NamedTuple):
    """The entries of a block that are a query's words, or forms of them."""

    keys: Ints
    """Sorted: the entry times the number of slots, plus the slot."""
    kinds: Ints
    slots: int

    def of(self, query: EncodedQuery) -> "Kin":
        """Without the forms, unless it takes them."""
        if query.takes_forms:
            return self
        return Kin(self.keys[self.kinds == SAME], self.kinds[self.kinds == SAME], self.slots)


def find_kin(block: Block, slots: Sequence[Slot]) -> Kin:
    language, count = get_language(block.language), len(slots)
    known = {slot: _kin_of(slot, block, language) for slot in set(slots)}
    kinds = {entry * count + at: kind for at, slot in enumerate(slots) for entry, kind in known[slot].items()}
    keys = sorted(kinds)
    return Kin(np.array(keys, np.int64), np.array([kinds[key] for key in keys], np.int64), count)


def _kin_of(slot: Slot, block: Block, language: Language) -> dict[int, int]:
    morphology, (plain, keys), kin = language.morphology, _keys_of(slot, language), {}
    for part in {plain, morphology.stem(slot.typed)} if slot.typed and morphology.compounds else ():
        for entry, spelling, text in entries.words_at(block, entries.containing(block, part)):
            if morphology.is_compound_of(part, spelling, text):
                kin[entry] = OTHER_FORM
    # A numeral is written in hundreds of ways, which need not be read.
    for number, own in groupby(entries.look_up(block, keys), block.vocabulary.spellings.data.__getitem__):
        spelling = entries.string_at(block, "letters", block.spellings.entry_offsets.item(number))
        if plain and language.plain(spelling) == plain:
            kin |= dict.fromkeys(own, SAME)
        elif slot.typed:
            forms = (
                it for it in own if _is_form(slot.typed, spelling, entries.string_at(block, "texts", it), language)
            )
            kin |= dict.fromkeys(forms, OTHER_FORM)
    return kin


# These two are asked the same for every block.
@lru_cache(maxsize=1024)
def _keys_of(slot: Slot, language: Language) -> tuple[str, list[int]]:
    plain = language.plain(slot.spelling)
    return plain, entries.keys_of(plain, language.morphology.stems_of(slot.typed) if slot.typed else ())


@lru_cache(maxsize=4096)
def _is_form(typed: str, spelling: str, text: str, language: Language) -> bool:
    return language.morphology.is_form(typed, language.morphology.written_word(spelling, text))


@helper
def kinship(kin: Kin, entry: int, slot: int) -> int:
    key = np.int64(entry) * kin.slots + slot
    at = count_up_to(kin.keys, key) - 1
    return kin.kinds[at] if at >= 0 and kin.keys[at] == key else UNRELATED


@allocating_helper
def mark_words(
    vocabulary: VocabularyTable, postings: Postings, kin: Kin, edits: int, window: int, wanted: Ints, marks: Ints
) -> None:
    """Mark the chunks that may have a match with so many words wrong, missing or added."""
    needs, latest, count = np.empty((len(kin.keys), 2), np.int64), np.full(kin.slots, -1, np.int64), 0
    for key in kin.keys:
        slot, spelling = key % kin.slots, vocabulary.spellings[key // kin.slots]
        needs[count, 0], needs[count, 1] = slot, spelling
        count, latest[slot] = count + (latest[slot] != spelling), spelling
    if kin.slots > 1:
        mark_together(postings, needs[:count], kin.slots, edits, window, wanted, marks)
    for need in range(count if kin.slots == 1 else 0):
        mark_spelling(postings, needs[need, 1], marks)


@helper
def propose_words(
    words: WordTable, run: int, kin: Kin, is_kin: Bools, edits: int, reading: int, column: Ints, proposals: Proposals
) -> None:
    """The table is filled in only over stretches that have enough of the words, in any order."""
    longest, pivot = kin.slots + edits, words.path_offsets[run]
    for path in range(pivot, pivot + words.voters[run]):
        low, done, recent = words.word_offsets[path], -1, 0
        own = words.entries[low : words.word_offsets[path + 1]]
        for word in range(len(own)):
            recent += is_kin[np.uint32(own[word])] - (word >= longest and is_kin[np.uint32(own[word - longest])])
            if recent < kin.slots - edits or not is_kin[own[word]]:
                continue
            if done < max(0, word + 1 - longest):
                done = max(0, word + 1 - longest)
                for row in range(kin.slots + 1):
                    column[row] = row * EDIT
            while done <= word:
                _advance(kin, own[done], column)
                done += 1
            if column[kin.slots] >> EDIT_SHIFT <= edits:
                _propose(words, low + word, column[kin.slots], path == pivot, reading, proposals)


@helper
def _advance(kin: Kin, entry: int, column: Ints) -> None:
    key, diagonal = np.int64(entry) * kin.slots, 0
    at = count_up_to(kin.keys, key - 1)
    for row in range(1, kin.slots + 1):
        joining = EDIT
        if at < len(kin.keys) and kin.keys[at] == key + row - 1:
            joining, at = FORM * (kin.kinds[at] == OTHER_FORM), at + 1
        diagonal, column[row] = column[row], min(diagonal + joining + 1, column[row] + EDIT + 1, column[row - 1] + EDIT)


@helper
def _propose(words: WordTable, word: int, cell: int, by_pivot: bool, reading: int, proposals: Proposals) -> None:
    edits, is_form, first = cell >> EDIT_SHIFT, cell % EDIT >= FORM, word + 1 - max(1, cell % FORM)
    if edits:
        propose_span(proposals, words, first, word, edits - by_pivot / 2 - 1e4 + cell % EDIT / EDIT, reading)
    else:
        cost = SPELLED * (TEXT_MATCH + by_pivot - 0.25 - 0.25 * is_form)
        own = propose_span(proposals, words, first, word, cost, reading)
        own.text_match, own.is_form = TEXT_MATCH + by_pivot, is_form
