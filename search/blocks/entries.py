"""Looking words up in a block's vocabulary, and finding where they are used."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.compiled import kernel
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.languages.spelling import spelling_key
from saidwhen.search.blocks.block import Block, Scope, Unpacked
from saidwhen.search.blocks.postings import chunks_of, chunks_with, runs_in
from saidwhen.search.blocks.vocabulary import SpellingTable, VocabularyTable, comparable, headword, letters_of
from saidwhen.search.scan.lanes import count_bits, load_word, lowest_bit

# The kernel keeps a column of the table in one word.
MOST_BYTES = 63


class Uses(NamedTuple):
    """Words of the recognizers' best paths."""

    entries: Ints
    firsts: Ints
    lasts: Ints
    sources: Ints
    votes: Floats
    """Each word's share of its network's."""


def words_at(block: Block, chosen: Ints | list[int]) -> Iterator[tuple[int, str, str]]:
    """Each entry, its spelling and its text."""
    numbers = chosen if isinstance(chosen, list) else chosen.tolist()
    return ((entry, string_at(block, "letters", entry), string_at(block, "texts", entry)) for entry in numbers)


def string_at(block: Block, name: str, entry: int) -> str:
    """Its `letters` or its `texts`."""
    joined, offsets = block.views[name]
    return str(joined[offsets[entry] : offsets[entry + 1]], "utf-8")


def keys_of(plain: str, stems: Iterable[str] = ()) -> list[int]:
    return [spelling_key(it) for it in (plain, *stems)]


def look_up(block: Block, keys: list[int]) -> list[int]:
    """Those with the plain spelling or a stem that these are the `keys_of` and, very seldom, another by chance."""
    found = set[int]()
    for position, key in enumerate(keys):
        known, owners = block.views["stem_index" if position else "spelling_index"]
        low = bisect_left(known, key)
        found.update(owners[low : bisect_right(known, key, low)].tolist())
    return sorted(found)


def spelling_keys(block: Block) -> Ints:
    """Each entry's."""
    keys, entries = block.arrays["spelling_index"]
    return keys[entries.argsort()]


def beginning_with(block: Block, prefix: str) -> Ints:
    language, ordered = get_language(block.language), block.arrays["alphabetical"]

    def headword_at(position: int) -> str:
        [(_, spelling, text)] = words_at(block, ordered[position : position + 1])
        return headword(spelling, text, language)

    prefix = comparable(prefix, language)
    low, high = (bisect_left(range(len(ordered)), it, key=headword_at) for it in (prefix, f"{prefix}\U0010ffff"))
    return np.sort(ordered[low : high if prefix else low])


def containing(block: Block, part: str) -> Ints:
    """And those that it begins in."""
    starts = [found.start() for found in re.finditer(re.escape(part.encode()), block.vocabulary.letters.data)]
    return np.unique(block.vocabulary.letter_offsets.searchsorted(np.array(starts, np.int32), "right") - 1)


def near(block: Block, letters: Ints, edits: int) -> Ints:
    """Those within so many edits of these bytes."""
    return near_entries(block.vocabulary, block.spellings, letters, edits, 255)


def uses_in(scope: Scope, chosen: Ints | list[int]) -> Uses:
    block, is_chosen = scope.block, np.zeros(len(scope.block.vocabulary.traits), np.bool_)
    is_chosen[chosen] = True
    marks = chunks_with(block.chunks, block.postings, block.vocabulary.spellings[chosen])
    unpacked = Unpacked(block, runs_in(block.chunks, marks[None], chunks_of(block.chunks, scope.wanted)))
    words = unpacked.words
    found = np.flatnonzero(is_chosen[words.entries])
    paths = words.word_offsets.searchsorted(found, "right") - 1
    runs = words.path_offsets.searchsorted(paths, "right") - 1
    firsts, sources = unpacked.to_block_bins(words.firsts[found]), paths - words.path_offsets[runs]
    uses = words.entries[found], firsts, firsts + words.spans[found], sources, 1 / words.voters[runs]
    return Uses._make(field[sources < words.voters[runs]] for field in uses)


def votes_for(scope: Scope, chosen: Ints | list[int]) -> Floats:
    """How often the wanted networks have each of these sorted entries, as a mean over each network's recognizers."""
    votes = scope.block.arrays["votes"][chosen]
    if len(votes) and not scope.wanted.all():
        gone = uses_in(Scope(scope.block, ~scope.wanted), chosen)
        votes = (votes - np.bincount(np.searchsorted(chosen, gone.entries), gone.votes, len(votes))).round(9)
    return votes


@kernel
def near_entries(
    vocabulary: VocabularyTable, spellings: SpellingTable, query: Ints, edits: int, commonest: int
) -> Ints:
    """Myers's bit-parallel edit distance to each spelling, unless either has too many letters that the other lacks."""
    places, own = np.zeros(256, np.int64), np.uint32(0)
    for position in range(min(len(query), MOST_BYTES)):
        own = np.uint32(own | 1 << (query[position] & 31))
        places[query[position]] |= 1 << position
    total = len(spellings.letter_sets) if 0 < len(query) <= MOST_BYTES else 0
    # A pass with no branch, which is many times as quick.
    is_possible: Bools = np.zeros(total + 8, np.bool_)
    for at in range(total):
        theirs, surplus = spellings.letter_sets[at], np.int32(spellings.letter_counts[at] - len(query))
        # Each letter that the other lacks takes an edit, and so does each that the other has more.
        our_edits = np.int32(count_bits(np.uint32(own & ~theirs)) + max(np.int32(0), surplus))
        their_edits = np.int32(count_bits(np.uint32(theirs & ~own)) + max(np.int32(0), np.int32(-surplus)))
        is_possible[at] = max(our_edits, their_edits) <= np.int32(edits)
    last, found, count = len(query) - 1, np.empty(len(vocabulary.traits), np.int32), 0
    for eight in range(0, total, 8):
        left = load_word(is_possible, eight)
        while left:
            spelling, left = eight + lowest_bit(left) // 8, left & left - np.uint64(1)
            first = spellings.entry_offsets[spelling]
            if vocabulary.commonness[first] > commonest:
                continue
            rises, falls, distance = -1, 0, len(query)
            for letter in vocabulary.letters[letters_of(vocabulary, first)]:
                equal = places[letter]
                level = (((equal & rises) + rises) ^ rises) | equal | falls
                gains, losses = falls | ~(level | rises), rises & level
                distance += (gains >> last & 1) - (losses >> last & 1)
                gains = gains << 1 | 1
                rises, falls = losses << 1 | ~(level | gains), gains & level
            for entry in range(first, spellings.entry_offsets[spelling + 1] if distance <= edits else 0):
                found[count] = entry
                count += 1
    return found[:count].copy()
