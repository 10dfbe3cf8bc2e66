"""Features of the words that the recognizers wrote at a candidate: their spelling, rarity and confidence."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import helper
from saidwhen.indexer.model.network import NO_CONFIDENCE
from saidwhen.search.blocks.block import WordTable
from saidwhen.search.context import words_over
from saidwhen.search.ranking.weighted import Window
from saidwhen.search.ranking.wording import Wording

HEARD_FEATURES = (
    *("best_spelling", "mean_spelling", "reference_spelling", "spelled_share", "plural_share", "possessive_share"),
    *("shared_start", "least_overhang", "mean_overhang", "extra_words", "agreeing_share"),
    *("words_spelled", "rarest_word_spelled", "commonest_unspelled", "rarest_unspelled", "unspelled_letters"),
    *("rarest_stranger", "mean_rarest_stranger", "surprise", "least_surprise"),
    *("least_confidence", "mean_confidence", "confidence_against_usual", "usual_confidence"),
    *("word_before", "word_after", "respaced_commonness"),
)

UNKNOWN = -1.0
# The Zipf frequency of a word that made up all speech, and that which stands for any unlisted word.
CERTAIN_ZIPF, RARE_ZIPF = 9.0, 2.0
SPARE_LETTERS = 40


class Room(NamedTuple):
    """Used again for each candidate."""

    text: Ints
    row: Ints
    is_spelled: Ints


@helper
def _letter_edits(one: Ints, other: Ints, row: Ints) -> int:
    for column in range(len(other) + 1):
        row[column] = column
    for line in range(len(one)):
        diagonal, row[0] = row[0], line + 1
        for column in range(len(other)):
            cost = min(diagonal + (one[line] != other[column]), row[column] + 1, row[column + 1] + 1)
            diagonal, row[column + 1] = row[column + 1], cost
    return int(row[len(other)])


@helper
def _shared_start(one: Ints, other: Ints) -> int:
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length]:
        length += 1
    return length


@helper
def describe_heard(
    words: WordTable, window: Window, spans: Ints, wording: Wording, reading: int, room: Room, out: Floats
) -> int:
    """Fill in HEARD_FEATURES. Returns a hash of what the first recognizer that was present wrote."""
    first_word, stop_word = wording.word_offsets[reading], wording.word_offsets[reading + 1]
    offsets = wording.letter_offsets
    letters = wording.letters[offsets[first_word] : offsets[stop_word]]
    text, row, is_spelled = room.text[: 2 * len(letters) + SPARE_LETTERS], room.row, room.is_spelled
    own_surprise = 0.0
    for word in range(first_word, stop_word):
        own_surprise += CERTAIN_ZIPF - max(RARE_ZIPF, wording.commonness[word])
        is_spelled[word] = False

    for feature in range(len(out)):
        out[feature] = UNKNOWN
    present = written = agreeing = spelled = plurals = possessives = confident = 0
    first_hash = last_hash = 0
    similarity = similarities = overhangs = extra_words = strangers = surprises = confidences = leads = usual = 0.0
    least_overhang = rarest_stranger = least_surprise = least_confidence = np.inf
    for voter in range(window.voters):
        path, first, last = window.first_path + voter, window.origin + spans[voter, 0], window.origin + spans[voter, 1]
        start, stop = words_over(words, path, first, last)
        if start == stop:
            continue
        length = text_hash = 0
        stranger, surprise, lowest, total = CERTAIN_ZIPF, 0.0, np.inf, 0.0
        for word in range(start, stop):
            entry = words.entries[word]
            own = words.letters[words.letter_offsets[entry] : words.letter_offsets[entry + 1]]
            for letter in own[: len(text) - length]:
                text[length] = letter
                text_hash = text_hash * 1_000_003 + letter
                length += 1
            is_stranger = True
            for asked in range(first_word, stop_word):
                size = offsets[asked + 1] - offsets[asked]
                if 0 < size == len(own) - words.possessive[entry] or 0 < size == len(own):
                    is_same = _shared_start(own, wording.letters[offsets[asked] : offsets[asked + 1]]) == size
                    is_spelled[asked] |= is_same
                    is_stranger = is_stranger and not is_same
            if is_stranger:
                stranger = min(stranger, words.commonness[entry] / 10)
            surprise += CERTAIN_ZIPF - max(RARE_ZIPF, words.commonness[entry] / 10)
            if words.confidences[word] != NO_CONFIDENCE:
                lowest = min(lowest, words.confidences[word])
                total += words.confidences[word] / (stop - start)
        if lowest < np.inf:
            confident += 1
            least_confidence, confidences = min(least_confidence, lowest), confidences + total
            leads += (100 - lowest) / (101 - words.usual_confidences[path])
            usual += words.usual_confidences[path]
        if not present:
            first_hash = text_hash
            if start > words.word_offsets[path]:
                out[24] = words.commonness[words.entries[start - 1]] / 10
            if stop < words.word_offsets[path + 1]:
                out[25] = words.commonness[words.entries[stop]] / 10
            # Several words, other than initials, in place of fewer of the query's.
            if stop_word - first_word < stop - start < length:
                out[26] = stranger
        present, agreeing = present + 1, agreeing + (text_hash == first_hash)
        if not length:
            continue

        if len(letters):
            if not written or text_hash != last_hash:
                similarity = 1 - _letter_edits(text[:length], letters, row) / max(length, len(letters))
            shared = _shared_start(text[:length], letters)
            is_longer = shared == len(letters) == length - 1 and text[shared] == ord("s")
            is_possessive = is_longer and words.possessive[words.entries[stop - 1]]
            own_similarity = 1.0 if is_possessive else similarity
            spelled += own_similarity == 1
            possessives, plurals = possessives + is_possessive, plurals + (is_longer and not is_possessive)
            out[0], out[6] = max(out[0], own_similarity), max(out[6], shared / len(letters))
            out[2] = out[2] if written else own_similarity
            similarities += own_similarity
        overhang = max(0, first - words.firsts[start]) + max(0, words.firsts[stop - 1] + words.spans[stop - 1] - last)
        least_overhang, overhangs = min(least_overhang, overhang), overhangs + overhang
        extra_words += stop - start - (stop_word - first_word)
        rarest_stranger, strangers = min(rarest_stranger, stranger), strangers + stranger
        least_surprise, surprises = min(least_surprise, surprise), surprises + surprise
        written, last_hash = written + 1, text_hash

    if present > 1:
        out[10] = (agreeing - 1) / (present - 1)
    if confident:
        out[20], out[21] = least_confidence / 100, confidences / confident / 100
        out[22], out[23] = min(20, leads / confident), usual / confident / 100
    if written:
        out[7], out[8], out[9] = (
            min(10, least_overhang),
            min(10, overhangs / written),
            5 + min(5, extra_words / written),
        )
        out[16], out[17] = rarest_stranger, strangers / written
    if written and len(letters):
        out[1], out[3] = similarities / written, spelled / written
        out[4], out[5] = plurals / written, possessives / written
        # Shifted so as to stay above UNKNOWN.
        out[18] = 15 + min(15, max(-15, surprises / written - own_surprise))
        out[19] = 15 + min(15, max(-15, least_surprise - own_surprise))
        _describe_unspelled(wording, reading, is_spelled, spelled > 0, out[11:16])
    return first_hash


@helper
def _describe_unspelled(wording: Wording, reading: int, is_spelled: Ints, is_whole: bool, out: Floats) -> None:
    """Which of the query's words no recognizer wrote. One that misses a common word has seldom misheard it."""
    first_word, stop_word = wording.word_offsets[reading], wording.word_offsets[reading + 1]
    commonest, rarest, words, letters = UNKNOWN, CERTAIN_ZIPF, 0, 0
    for word in range(first_word, stop_word):
        if not (is_whole or is_spelled[word]):
            commonest, rarest = max(commonest, wording.commonness[word]), min(rarest, wording.commonness[word])
            letters += wording.letter_offsets[word + 1] - wording.letter_offsets[word]
            words += 1
    out[0], out[1] = 1 - words / (stop_word - first_word), is_whole or is_spelled[wording.rarest[reading]] > 0
    out[2], out[3], out[4] = commonest, rarest, min(letters, 25)
