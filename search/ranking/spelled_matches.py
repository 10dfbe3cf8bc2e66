"""Places that the vocabulary's postings lead to. Their chunks are unpacked once for all the ways of matching words."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.chunks import Chunks, Runs
from saidwhen.search.blocks.entries import near_entries
from saidwhen.search.blocks.postings import Postings, chunks_of, has_any, mark_spelling, runs_in, window_for
from saidwhen.search.blocks.tables import WordTable
from saidwhen.search.blocks.vocabulary import SpellingTable, VocabularyTable
from saidwhen.search.blocks.word_stream import unpack_words
from saidwhen.search.ranking.encoded_query import EncodedQuery, letters_in
from saidwhen.search.ranking.planning import Plan
from saidwhen.search.ranking.proposals import Proposals, drop_scattered, in_block_bins, make_proposals, propose_span
from saidwhen.search.ranking.text_matches import mark_text, openers_of, propose_text
from saidwhen.search.ranking.word_matches import OTHER_FORM, Kin, mark_words, propose_words

# In tenths of Zipf units. A word that is commoner, and does not sound like the query, was seldom written for it.
COMMONEST_NEAR_WORD = 42
NO_WORD_MATCHES = -1
# The rows of marks, after which come those of each reading's letters.
NEAR_MARKS, WORD_MARKS, TEXT_MARKS = range(3)


def propose_by_spelling(scope: Scope, plan: Plan, kin: Kin) -> Ints:
    (block, wanted), query = scope, plan.query
    kin = kin.of(query)
    # Words in Latin letters that are spelled just as the query is are text matches already.
    has_more = plan.word_edits or OTHER_FORM in kin.kinds or not all(slot.spelling.isascii() for slot in plan.slots)
    edits = plan.word_edits if has_more else NO_WORD_MATCHES, plan.letter_edits
    return _propose(
        block.chunks, block.vocabulary, block.spellings, block.postings, wanted, query, kin, plan.usual, edits
    )


@kernel
def _propose(
    chunks: Chunks,
    vocabulary: VocabularyTable,
    spellings: SpellingTable,
    postings: Postings,
    networks: Bools,
    query: EncodedQuery,
    kin: Kin,
    usual: int,
    edits: tuple[int, int],
) -> Ints:
    (word_edits, letter_edits), window, wanted = edits, window_for(query.longest), chunks_of(chunks, networks)
    marks = np.zeros((TEXT_MARKS + len(query.spelled_as), len(wanted)), np.uint64)
    is_kin, is_near = np.zeros(len(vocabulary.traits), np.bool_), np.zeros(len(vocabulary.traits), np.bool_)
    for reading, first in enumerate(query.spelled_as):
        if reading == first:
            letters = query.letters[letters_in(query, reading)]
            mark_text(vocabulary, postings, letters, window, wanted, marks[TEXT_MARKS + reading])
    if word_edits != NO_WORD_MATCHES:
        mark_words(vocabulary, postings, kin, word_edits, window, wanted, marks[WORD_MARKS])
        for key in kin.keys:
            is_kin[key // kin.slots] = True
    if letter_edits:
        letters = query.letters[letters_in(query, usual)]
        for entry in near_entries(vocabulary, spellings, letters, letter_edits, COMMONEST_NEAR_WORD):
            is_near[entry] = True
            if entry == spellings.entry_offsets[vocabulary.spellings[entry]]:
                mark_spelling(postings, vocabulary.spellings[entry], marks[NEAR_MARKS])

    runs = runs_in(chunks, marks, wanted)
    words, column, bins = unpack_words(chunks, runs), np.empty(kin.slots + 1, np.int64), runs.bin_offsets[-1]
    proposals, most = make_proposals(0, 0), 0
    while not most or proposals.count_of_rows[0] > most:
        most = 4 * most or 64 + bins // 8
        proposals = make_proposals(most, bins)
        _match(runs, marks, words, vocabulary, query, (kin, is_kin, is_near), usual, word_edits, column, proposals)
    if word_edits <= 0:  # a quotation's marks reach past its window, and so may it
        drop_scattered(proposals, chunks, runs, window)
    return in_block_bins(proposals, runs)


@helper
def _match(
    runs: Runs,
    marks: Ints,
    words: WordTable,
    vocabulary: VocabularyTable,
    query: EncodedQuery,
    sought: tuple[Kin, Bools, Bools],
    usual: int,
    word_edits: int,
    column: Ints,
    proposals: Proposals,
) -> None:
    kin, is_kin, is_near = sought
    for way, own in enumerate(marks):
        letters = query.letters[letters_in(query, max(0, way - TEXT_MARKS))]
        openers = openers_of(vocabulary, letters)
        for run in range(len(runs.lows)):
            if not has_any(own, runs.lows[run], runs.highs[run]):
                continue
            if way == NEAR_MARKS:
                _propose_near(words, run, is_near, usual, proposals)
            elif way == WORD_MARKS:
                propose_words(words, run, kin, is_kin, word_edits, usual, column, proposals)
            else:
                propose_text(words, run, vocabulary, letters, openers, way - TEXT_MARKS, proposals)


@helper
def _propose_near(words: WordTable, run: int, is_near: Bools, reading: int, proposals: Proposals) -> None:
    pivot = words.path_offsets[run]
    for word in range(words.word_offsets[pivot], words.word_offsets[pivot + words.voters[run]]):
        if is_near[words.entries[word]]:
            propose_span(proposals, words, word, word, 1 + 1 / (1 + words.spans[word]), reading)
