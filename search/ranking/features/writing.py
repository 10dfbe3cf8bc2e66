"""Features of how the recognizers wrote a candidate in its place: their confidences, and what stands beside it."""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import helper
from saidwhen.indexer.model.network import NO_CONFIDENCE
from saidwhen.search.blocks.tables import WordTable, words_over
from saidwhen.search.blocks.vocabulary import ALL_CAPITALS, CAPITAL, ENDS_SENTENCE, NUMERAL, UNDIVIDED, VocabularyTable
from saidwhen.search.ranking.features.names import UNKNOWN, Features
from saidwhen.search.ranking.weighted import Window

# A recognizer that gives fewer of its words a capital, or more, does not write names otherwise than other words.
FEWEST_CAPITALS, MOST_CAPITALS = 0.005, 0.8


@helper
def describe_writing(words: WordTable, vocabulary: VocabularyTable, window: Window, spans: Ints, out: Features) -> None:
    """`out` may hold those of another place with the same words."""
    present = confident = 0
    least, confidences, leads, usual = np.inf, 0.0, 0.0, 0.0
    for voter in range(window.voters):
        path = window.first_path + voter
        if present and words.usual_confidences[path] < 0:
            continue
        start, stop = words_over(words, path, window.origin + spans[voter, 0], window.origin + spans[voter, 1])
        if start < stop and not present:
            _describe_first(words, vocabulary, path, start, stop, voter == 0, out)
        lowest, total, present = np.inf, 0.0, present + (start < stop)
        for confidence in words.confidences[start:stop]:
            if confidence != NO_CONFIDENCE:
                lowest, total = min(lowest, confidence), total + confidence / (stop - start)
        if lowest < np.inf:
            confident, least, confidences = confident + 1, min(least, lowest), confidences + total
            leads += (100 - lowest) / (101 - words.usual_confidences[path])
            usual += words.usual_confidences[path]
    out.least_confidence = out.mean_confidence = out.confidence_against_usual = out.usual_confidence = UNKNOWN
    if confident:
        out.least_confidence, out.mean_confidence = least / 100, confidences / confident / 100
        out.confidence_against_usual, out.usual_confidence = min(20, leads / confident), usual / confident / 100


@helper
def _describe_first(
    words: WordTable, vocabulary: VocabularyTable, path: int, start: int, stop: int, is_pivot: bool, out: Features
) -> None:
    """Of the words start:stop of the first recognizer that is present."""
    has_before, has_after = start > words.word_offsets[path], stop < words.word_offsets[path + 1]
    before = vocabulary.traits[words.entries[start - 1]] if has_before else ENDS_SENTENCE
    after = vocabulary.traits[words.entries[stop]] if has_after else 0
    out.word_before = vocabulary.commonness[words.entries[start - 1]] / 10 if has_before else UNKNOWN
    out.word_after = vocabulary.commonness[words.entries[stop]] / 10 if has_after else UNKNOWN
    out.beside_numeral = (before | after) & NUMERAL != 0

    capitals = initials = inner_ends = numerals = undivided = 0
    rarest, commonest, surprise, unknown = 9.0, 0.0, 0.0, 0
    for word in range(start, stop):
        entry = words.entries[word]
        traits, zipf = vocabulary.traits[entry], vocabulary.fine_commonness[entry] / 10
        capitals, initials = capitals + (traits & CAPITAL != 0), initials + (traits & ALL_CAPITALS != 0)
        inner_ends += word + 1 < stop and traits & ENDS_SENTENCE != 0
        numerals, undivided = numerals + (traits & NUMERAL != 0), undivided + (traits & UNDIVIDED != 0)
        rarest, commonest, surprise = min(rarest, zipf), max(commonest, zipf), surprise + 9 - zipf
        unknown = max(unknown, words.oov_scores[word])
    count = stop - start
    out.rarest_heard, out.commonest_heard, out.heard_surprise = rarest, commonest, min(30, surprise)
    out.numeral_share, out.inner_sentence_ends, out.is_undivided = numerals / count, min(2, inner_ends), undivided > 0
    out.oov_score = unknown / 100 if is_pivot else UNKNOWN
    out.capital_share = out.all_capitals_share = out.begins_sentence = UNKNOWN
    if FEWEST_CAPITALS < words.usual_capitals[path] < MOST_CAPITALS:
        out.capital_share, out.all_capitals_share = capitals / count, initials / count
        out.begins_sentence = before & ENDS_SENTENCE != 0
