"""Features of how one recognizer wrote a candidate, and of what it wrote beside it."""

from saidwhen.indexer.compiled import helper
from saidwhen.search.blocks.block import ALL_CAPITALS, CAPITAL, ENDS_SENTENCE, NUMERAL, UNDIVIDED, WordTable
from saidwhen.search.ranking.features.names import Features

# A recognizer that gives fewer of its words a capital, or more, does not write names otherwise than other words.
FEWEST_CAPITALS, MOST_CAPITALS = 0.005, 0.8


@helper
def describe_writing(words: WordTable, path: int, start: int, stop: int, is_pivot: bool, out: Features) -> None:
    """Of the words start:stop of a path."""
    has_before, has_after = start > words.word_offsets[path], stop < words.word_offsets[path + 1]
    before = words.traits[words.entries[start - 1]] if has_before else ENDS_SENTENCE
    after = words.traits[words.entries[stop]] if has_after else 0
    if has_before:
        out.word_before = words.commonness[words.entries[start - 1]] / 10
    if has_after:
        out.word_after = words.commonness[words.entries[stop]] / 10
    out.beside_numeral = (before | after) & NUMERAL != 0

    capitals = initials = inner_ends = numerals = undivided = 0
    rarest, commonest, surprise, unknown = 9.0, 0.0, 0.0, 0
    for word in range(start, stop):
        entry = words.entries[word]
        traits, zipf = words.traits[entry], words.fine_commonness[entry] / 10
        capitals, initials = capitals + (traits & CAPITAL != 0), initials + (traits & ALL_CAPITALS != 0)
        inner_ends += word + 1 < stop and traits & ENDS_SENTENCE != 0
        numerals, undivided = numerals + (traits & NUMERAL != 0), undivided + (traits & UNDIVIDED != 0)
        rarest, commonest, surprise = min(rarest, zipf), max(commonest, zipf), surprise + 9 - zipf
        unknown = max(unknown, words.oov_scores[word])
    count = stop - start
    out.rarest_heard, out.commonest_heard, out.heard_surprise = rarest, commonest, min(30, surprise)
    out.numeral_share, out.inner_sentence_ends, out.is_undivided = numerals / count, min(2, inner_ends), undivided > 0
    if is_pivot:
        out.oov_score = unknown / 100
    if FEWEST_CAPITALS < words.usual_capitals[path] < MOST_CAPITALS:
        out.capital_share, out.all_capitals_share = capitals / count, initials / count
        out.begins_sentence = before & ENDS_SENTENCE != 0
