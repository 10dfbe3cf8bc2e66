"""Places that the vocabulary's postings lead to. Their chunks are unpacked once for all the ways of matching words."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.bin_stream import unpack_bins
from saidwhen.search.blocks.chunks import Chunks, Runs
from saidwhen.search.blocks.entries import near_entries
from saidwhen.search.blocks.postings import Postings, chunks_of, chunks_with, runs_in, window_for
from saidwhen.search.blocks.tables import WordTable
from saidwhen.search.blocks.vocabulary import SpellingTable, VocabularyTable
from saidwhen.search.blocks.word_stream import unpack_words
from saidwhen.search.ranking.encoded_query import EncodedQuery, letters_in
from saidwhen.search.ranking.planning import Plan
from saidwhen.search.ranking.proposals import NO_PROPOSALS, Proposals, in_block_bins, make_proposals, propose
from saidwhen.search.ranking.text_matches import mark_text, pause_limit, propose_text
from saidwhen.search.ranking.weighted import Pricing, pricing_of
from saidwhen.search.ranking.word_matches import OTHER_FORM, Kin, mark_words, propose_words

# In tenths of Zipf units. A word that is commoner, and does not sound like the query, was seldom written for it.
COMMONEST_NEAR_WORD = 42
NO_WORD_MATCHES = -1


def propose_by_spelling(scope: Scope, plan: Plan, pricing: Pricing, kin: Kin) -> np.ndarray:
    (block, wanted), query = scope, plan.query
    kin = kin.of(query)
    # Words in Latin letters that are spelled just as the query is are text matches already.
    has_more = plan.word_edits or OTHER_FORM in kin.kinds or not all(slot.spelling.isascii() for slot in plan.slots)
    edits, chunks, vocabulary = plan.word_edits if has_more else NO_WORD_MATCHES, block.chunks, block.vocabulary
    runs, near = _look_up(
        chunks, vocabulary, block.spellings, block.postings, wanted, query, kin, edits, plan.usual, plan.letter_edits
    )
    if not len(runs.networks):
        return NO_PROPOSALS
    return _propose(chunks, vocabulary, runs, near, pricing, query, kin, edits, plan.usual)


@kernel
def _look_up(
    chunks: Chunks,
    vocabulary: VocabularyTable,
    spellings: SpellingTable,
    postings: Postings,
    networks: Bools,
    query: EncodedQuery,
    kin: Kin,
    word_edits: int,
    usual: int,
    letter_edits: int,
) -> tuple[Runs, Ints]:
    """The runs that may have a match, and the rare entries that are spelled much like the query."""
    letters = query.letters[letters_in(query, usual)]
    near = near_entries(
        vocabulary, spellings, letters if letter_edits else letters[:0], letter_edits, COMMONEST_NEAR_WORD
    )
    near_spellings = np.empty(len(near), np.int32)
    for at, entry in enumerate(near):
        near_spellings[at] = vocabulary.spellings[entry]
    wanted, marks = chunks_of(chunks, networks), chunks_with(chunks, postings, near_spellings)
    for reading in query.first_of_spelling:
        mark_text(
            vocabulary, postings, query.letters[letters_in(query, reading)], window_for(query.longest), wanted, marks
        )
    if word_edits != NO_WORD_MATCHES:
        mark_words(vocabulary, postings, kin, word_edits, window_for(query.longest), wanted, marks)
    return runs_in(chunks, marks, wanted), near


@kernel
def _propose(
    chunks: Chunks,
    vocabulary: VocabularyTable,
    runs: Runs,
    near: Ints,
    pricing: Pricing,
    query: EncodedQuery,
    kin: Kin,
    word_edits: int,
    usual: int,
) -> np.ndarray:
    (track, times), words = unpack_bins(chunks, runs, True), unpack_words(chunks, runs)
    is_kin, is_near = np.zeros(len(vocabulary.traits), np.bool_), np.zeros(len(vocabulary.traits), np.bool_)
    for key in kin.keys:
        is_kin[key // kin.slots] = True
    for entry in near:
        is_near[entry] = True
    column, readings = np.empty(max(query.longest, kin.slots) + 1, np.int64), len(query.ranks)
    most = 64 + len(track.flags) // 8
    while True:
        proposals = make_proposals(most, len(track.flags))
        for reading in range(readings):
            symbols = pricing_of(pricing, reading).symbols
            sought = (
                query.letters[letters_in(query, reading)],
                symbols if readings > 1 else symbols[:0],
                reading,
                pause_limit(kin.slots),
            )
            propose_text(track, times, words, vocabulary, sought, column, proposals)
        if word_edits != NO_WORD_MATCHES:
            propose_words(times, words, kin, is_kin, word_edits, usual, column, proposals)
        if len(near):
            _propose_near(words, is_near, usual, proposals)
        if proposals.count_of_rows[0] <= most:
            return in_block_bins(proposals, runs)
        most *= 4


@helper
def _propose_near(words: WordTable, is_near: Bools, reading: int, proposals: Proposals) -> None:
    for run in range(len(words.voters)):
        pivot = words.path_offsets[run]
        for word in range(words.word_offsets[pivot], words.word_offsets[pivot + words.voters[run]]):
            if is_near[words.entries[word]]:
                first, span = np.int64(words.firsts[word]), words.spans[word]
                propose(proposals, int(first), first + span, 1 + 1 / (1 + span), reading)
