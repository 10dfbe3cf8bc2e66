import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.languages import get_language
from saidwhen.indexer.languages.english import numbers
from saidwhen.search.blocks import entries, to_block
from tests.transcripts import network_of, timed

WORDS = st.text("abekno", min_size=1, max_size=8)


@settings(max_examples=60)
@given(st.lists(WORDS, min_size=1, max_size=20), WORDS, st.integers(0, 4))
def test_near_words_are_those_that_a_plain_edit_distance_finds(words, asked, edits):
    block = to_block([("talk", network_of(timed(" ".join(words))))])
    spellings = [spelling for _, spelling, _ in entries.words_at(block, np.arange(len(block.vocabulary.commonness)))]
    expected = [entry for entry, it in enumerate(spellings) if Levenshtein.distance(it, asked) <= edits]
    assert entries.near(block, np.array(list(asked.encode()), np.uint8), edits).tolist() == expected


@given(st.integers(0, 10**13), st.sampled_from(["", "and "]))
def test_a_number_in_words_or_digits_is_read_back_whole(number, conjunction):
    text = f"from {numbers.cardinal(number, conjunction)} to {number:,} items"
    assert [it.digits for it in get_language("en").numerals.find(text)] == [str(number)] * 2
