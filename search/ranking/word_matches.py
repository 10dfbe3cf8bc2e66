"""Places found through the vocabulary: the query's words or their forms, in order."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import allocating_helper, count_up_to, helper
from saidwhen.indexer.languages import Language, get_language
from saidwhen.search.blocks import Block, entries
from saidwhen.search.blocks.postings import Postings, mark_spelling, mark_together
from saidwhen.search.blocks.tables import Times, WordTable, longest_pause
from saidwhen.search.blocks.vocabulary import VocabularyTable
from saidwhen.search.ranking.encoded_query import EncodedQuery, Slot
from saidwhen.search.ranking.proposals import SPELLED, Proposals, propose
from saidwhen.search.ranking.text_matches import LONGEST_PAUSE_TICKS, TEXT_MATCH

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
def _keys_of(slot: Slot, language: Language) -> tuple[str, list[int]]:
    plain = language.plain(slot.spelling)
    return plain, entries.keys_of(plain, language.morphology.stems_of(slot.typed) if slot.typed else ())


@lru_cache(maxsize=4096)
def _kind(slot: Slot, spelling: str, text: str, language: Language) -> int:
    morphology, (plain, _) = language.morphology, _keys_of(slot, language)
    if plain and language.plain(spelling) == plain:
        return SAME
    is_form = slot.typed and morphology.is_form(slot.typed, morphology.written_word(spelling, text))
    return OTHER_FORM if is_form else UNRELATED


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
    times: Times,
    words: WordTable,
    kin: Kin,
    is_kin: Bools,
    edits: int,
    reading: int,
    column: Ints,
    proposals: Proposals,
) -> None:
    """The table is filled in only over stretches that have enough of the words, in any order."""
    longest = kin.slots + edits
    for run in range(len(words.voters)):
        pivot = words.path_offsets[run]
        for path in range(pivot, pivot + words.voters[run]):
            low, done, recent = words.word_offsets[path], -1, 0
            for word in range(low, words.word_offsets[path + 1]):
                recent += is_kin[words.entries[word]]
                recent -= word - longest >= low and is_kin[words.entries[word - longest]]
                if recent < kin.slots - edits or not is_kin[words.entries[word]]:
                    continue
                if done < max(low, word + 1 - longest):
                    done = max(low, word + 1 - longest)
                    for row in range(kin.slots + 1):
                        column[row] = row * EDIT
                while done <= word:
                    _advance(kin, words.entries[done], column)
                    done += 1
                if column[kin.slots] >> EDIT_SHIFT <= edits:
                    _propose(times, words, word, column[kin.slots], path == pivot, reading, proposals)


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
def _propose(
    times: Times, words: WordTable, word: int, cell: int, by_pivot: bool, reading: int, proposals: Proposals
) -> None:
    edits, is_form, length = cell >> EDIT_SHIFT, cell % EDIT >= FORM, max(1, cell % FORM)
    first, last = int(np.int64(words.firsts[word + 1 - length])), words.firsts[word] + words.spans[word]
    if longest_pause(times, first, last) > LONGEST_PAUSE_TICKS:
        return
    if edits:
        propose(proposals, first, last, edits - by_pivot / 2 - 1e4 + cell % EDIT / EDIT, reading)
    else:
        own = propose(proposals, first, last, SPELLED * (TEXT_MATCH + by_pivot - 0.25 - 0.25 * is_form), reading)
        own.text_match, own.is_form = TEXT_MATCH + by_pivot, is_form
