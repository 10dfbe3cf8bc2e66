"""Features of the words that the recognizers wrote at a candidate: their spelling and rarity."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import allocating_helper, helper
from saidwhen.search.blocks.tables import WordTable, words_over
from saidwhen.search.blocks.vocabulary import VocabularyTable, letters_of
from saidwhen.search.ranking.costs import Alphabet
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.features.letters import (
    decode,
    letter_cost,
    letter_edits,
    letter_worth,
    shared_start,
)
from saidwhen.search.ranking.features.names import UNKNOWN, Features
from saidwhen.search.ranking.weighted import Window
from saidwhen.search.ranking.word_matches import SAME, UNRELATED, Kin, kinship

# The Zipf frequency of a word that made up all speech, and that which stands for any unlisted word.
CERTAIN_ZIPF, RARE_ZIPF = 9.0, 2.0
SPARE_LETTERS = 40
# Spellings that are less alike than this are not priced.
LEAST_SIMILARITY = 0.3
MOST_LETTER_COST, MOST_EVIDENCE = 1.5, 50


class LetterWork(NamedTuple):
    """What comparing spellings needs. The arrays are used again for each candidate."""

    alphabet: Alphabet
    kin: Kin
    text: Ints
    code_points: Ints
    """Those of the query, and those that were heard."""
    row: Floats
    is_written: Ints
    """For each of the query's words, whether any recognizer wrote it."""


@allocating_helper
def make_letter_work(query: EncodedQuery, alphabet: Alphabet, kin: Kin) -> LetterWork:
    most = 2 * len(query.letters) + SPARE_LETTERS
    text, code_points = np.empty(most, np.uint8), np.zeros((2, most), np.int64)
    return LetterWork(alphabet, kin, text, code_points, np.zeros(most), np.empty(len(query.slots), np.uint8))


@helper
def describe_words(
    words: WordTable,
    vocabulary: VocabularyTable,
    window: Window,
    spans: Ints,
    query: EncodedQuery,
    reading: int,
    work: LetterWork,
    out: Features,
) -> int:
    """Returns a hash of what the first recognizer that was present wrote."""
    first_word, stop_word = query.word_offsets[reading], query.word_offsets[reading + 1]
    offsets = query.letter_offsets
    letters = query.letters[offsets[first_word] : offsets[stop_word]]
    text, row, is_written = work.text[: 2 * len(letters) + SPARE_LETTERS], work.row, work.is_written
    own_surprise = 0.0
    for word in range(first_word, stop_word):
        own_surprise += CERTAIN_ZIPF - max(RARE_ZIPF, query.commonness[word])
        is_written[word] = False

    present = written = agreeing = exact = plurals = possessives = forms = 0
    first_hash = last_hash = 0
    similarity = similarities = overhangs = extra_words = strangers = surprises = 0.0
    least_overhang = rarest_stranger = least_surprise = np.inf
    for voter in range(window.voters):
        path, first, last = window.first_path + voter, window.origin + spans[voter, 0], window.origin + spans[voter, 1]
        start, stop = words_over(words, path, first, last)
        if start == stop:
            continue
        length = text_hash = relatives = 0
        stranger, surprise = CERTAIN_ZIPF, 0.0
        for word in range(start, stop):
            entry = words.entries[word]
            own = vocabulary.letters[letters_of(vocabulary, entry)]
            for letter in own[: len(text) - length]:
                text[length] = letter
                text_hash = text_hash * 1_000_003 + letter
                length += 1
            is_stranger = True
            for asked in range(first_word, stop_word):
                size = offsets[asked + 1] - offsets[asked]
                if 0 < size == len(own) - vocabulary.possessive[entry] or 0 < size == len(own):
                    is_same = shared_start(own, query.letters[offsets[asked] : offsets[asked + 1]]) == size
                    is_written[asked] |= is_same
                    is_stranger = is_stranger and not is_same
                kind = kinship(work.kin, entry, query.slots[asked]) if query.slots[asked] >= 0 else UNRELATED
                relatives += kind != UNRELATED and asked - first_word == word - start
                if kind == SAME or (kind != UNRELATED and query.takes_forms):
                    is_written[asked], is_stranger = True, False
            if is_stranger:
                stranger = min(stranger, vocabulary.commonness[entry] / 10)
            surprise += CERTAIN_ZIPF - max(RARE_ZIPF, vocabulary.commonness[entry] / 10)
        if not present:
            first_hash = text_hash
            # Several words, other than initials, in place of fewer of the query's.
            if stop_word - first_word < stop - start < length:
                out.respaced_commonness = stranger
            if stop_word - first_word != stop - start:
                out.regrouped_commonness = stranger
        present, agreeing = present + 1, agreeing + (text_hash == first_hash)
        if not length:
            continue

        if len(letters):
            if not written or text_hash != last_hash:
                similarity = 1 - letter_edits(text[:length], letters, row) / max(length, len(letters))
                _describe_letters(text[:length], letters, similarity, not written, work, out)
            shared = shared_start(text[:length], letters)
            is_longer = shared == len(letters) == length - 1 and text[shared] == ord("s")
            is_possessive = is_longer and vocabulary.possessive[words.entries[stop - 1]]
            own_similarity = 1.0 if is_possessive else similarity
            exact += own_similarity == 1
            forms += own_similarity < 1 and relatives == stop - start == stop_word - first_word
            possessives, plurals = possessives + is_possessive, plurals + (is_longer and not is_possessive)
            out.best_spelling = max(out.best_spelling, own_similarity)
            out.shared_start = max(out.shared_start, shared / len(letters))
            out.pivot_spelling = out.pivot_spelling if written else own_similarity
            similarities += own_similarity
        overhang = max(0, first - words.firsts[start]) + max(0, words.firsts[stop - 1] + words.spans[stop - 1] - last)
        least_overhang, overhangs = min(least_overhang, overhang), overhangs + overhang
        extra_words += stop - start - (stop_word - first_word)
        rarest_stranger, strangers = min(rarest_stranger, stranger), strangers + stranger
        least_surprise, surprises = min(least_surprise, surprise), surprises + surprise
        written, last_hash = written + 1, text_hash

    if present > 1:
        out.agreeing_share = (agreeing - 1) / (present - 1)
    if written:
        out.least_overhang, out.mean_overhang = min(10, least_overhang), min(10, overhangs / written)
        out.extra_words = 5 + min(5, extra_words / written)
        out.rarest_stranger, out.mean_rarest_stranger = rarest_stranger, strangers / written
    if written and len(letters):
        out.mean_spelling, out.spelled_share = similarities / written, exact / written
        out.plural_share, out.possessive_share = plurals / written, possessives / written
        out.form_share = forms / written
        # Shifted so as to stay above UNKNOWN.
        out.surprise = 15 + min(15, max(-15, surprises / written - own_surprise))
        out.least_surprise = 15 + min(15, max(-15, least_surprise - own_surprise))
        _describe_unwritten(query, reading, is_written, exact > 0, out)
    return first_hash


@helper
def _describe_letters(
    text: Ints, letters: Ints, similarity: float, is_first: bool, work: LetterWork, out: Features
) -> None:
    share = MOST_LETTER_COST
    if similarity >= LEAST_SIMILARITY:
        asked, heard = work.code_points[0], work.code_points[1]
        asked, heard = asked[: decode(letters, asked)], heard[: decode(text, heard)]
        worth = letter_worth(asked, work.alphabet)
        cost = letter_cost(heard, asked, work.alphabet, work.row) if similarity < 1 else 0.0
        share = min(share, cost / worth)
        out.letter_evidence = max(out.letter_evidence, min(MOST_EVIDENCE, max(0, 10 + worth - cost)))
    if is_first:
        out.pivot_letter_cost = out.best_letter_cost = share
    out.best_letter_cost = min(out.best_letter_cost, share)


@helper
def _describe_unwritten(query: EncodedQuery, reading: int, is_written: Ints, is_whole: bool, out: Features) -> None:
    """Which of the query's words no recognizer wrote. One that misses a common word has seldom misheard it."""
    first_word, stop_word = query.word_offsets[reading], query.word_offsets[reading + 1]
    commonest, rarest, words, letters, surprise = UNKNOWN, CERTAIN_ZIPF, 0, 0, 0.0
    for word in range(first_word, stop_word):
        if not (is_whole or is_written[word]):
            commonest, rarest = max(commonest, query.commonness[word]), min(rarest, query.commonness[word])
            letters += query.letter_offsets[word + 1] - query.letter_offsets[word]
            words += 1
        else:
            surprise += CERTAIN_ZIPF - max(RARE_ZIPF, query.commonness[word])
    out.written_surprise = min(surprise, MOST_EVIDENCE)
    out.words_spelled = 1 - words / (stop_word - first_word)
    out.rarest_word_spelled = is_whole or is_written[query.rarest[reading]] > 0
    out.commonest_unspelled, out.rarest_unspelled, out.unspelled_letters = commonest, rarest, min(letters, 25)
