from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.recognizers.fragments import join_fragments
from saidwhen.indexer.recognizers.language_models import build_models
from saidwhen.indexer.recognizers.ngrams import END, START, arpa_lines

sentences = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=12), min_size=1, max_size=20)


def join_by_recounting(text, target):
    text = [[(syllable,) for syllable in sentence] for sentence in text]
    while sum(map(len, text)) > target:
        pairs = Counter(pair for sentence in text for pair in pairwise(sentence))
        if max(pairs.values(), default=0) < 2:
            break
        best = min(pairs, key=lambda pair: (-pairs[pair], pair))
        for sentence in text:
            for place in range(len(sentence)):
                if tuple(sentence[place : place + 2]) == best:
                    sentence[place : place + 2] = [best[0] + best[1]]
    return text


@given(sentences, st.integers(0, 100))
def test_fragments_are_those_of_the_plain_method(text, target):
    assert join_fragments(text, target) == join_by_recounting(text, target)


@given(sentences, st.sampled_from([1, 2]))
def test_probabilities_add_up_to_one_after_any_history(text, min_count):
    probabilities, backoffs = {}, {}
    order = 0
    for line in "".join(arpa_lines(text, min_count)).splitlines():
        if line.endswith("-grams:"):
            order = int(line[1])
        elif order and (fields := line.split())[1:]:
            gram = tuple(fields[1 : order + 1])
            probabilities[gram] = 10 ** float(fields[0])
            backoffs[gram] = 10 ** float(fields[-1]) if order < 3 else 1

    def probability(gram):
        return probabilities.get(gram) or backoffs.get(gram[:-1], 1) * probability(gram[1:])

    vocabulary = {token for sentence in text for token in sentence}
    for first in {START} | vocabulary:
        for second in vocabulary:
            total = sum(probability((first, second, token)) for token in vocabulary | {END})
            assert total == pytest.approx(1, abs=0.03)


def built(text, folder):
    pytest.importorskip("pocketsphinx", reason="needs the `audio` extra")
    corpora = {}
    build_models({"text.txt": text}, folder, on_built=corpora.__setitem__)
    return corpora


def test_the_four_corpora(tmp_path):
    corpora = built("The window opened. The window closed!\n\nWe’ll see 2", tmp_path)
    assert corpora[Kind.WORD].sentences == [
        ["the", "window", "opened"],
        ["the", "window", "closed"],
        ["we'll", "see", "two"],
    ]
    assert corpora[Kind.SYLLABLE].sentences[1] == ["DH_AH", "W_IH_N", "D_OW", "K_L_OW_Z_D"]
    assert corpora[Kind.WORD_SYLLABLE].sentences[1] == ["the", "window", "K_L_OW_Z_D"]
    assert corpora[Kind.FRAGMENT].sentences[1] == ["DH_AH_W_IH_N_D_OW", "K_L_OW_Z_D"]
    assert corpora[Kind.SYLLABLE].dictionary["DH_AH"] == [("DH", "AH"), ("DH", "IY")]


def test_a_text_without_words_is_named(tmp_path):
    with pytest.raises(InputError, match=r"text\.txt: there are no English words"):
        built("... --- ...\n", tmp_path)
