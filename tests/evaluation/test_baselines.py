import pytest
from pytest import approx

from benchmarks.baselines import exact_words, fuzzy_words
from saidwhen.indexer.errors import InputError
from tests.evaluation.files import write


def timed(root, name, sentence, delay=0.0):
    (root / name).mkdir()
    lines = (f"call A {second + delay} 0.8 {word}\n" for second, word in enumerate(sentence.split()))
    return write(root / name / "call.ctm", "".join(lines)).parent


def untimed(root, name, sentence):
    (root / name).mkdir()
    lines = "".join(f"{word}|1|||||\n" for word in sentence.split())
    return write(root / name / "call.nlp", "token|speaker|ts|endTs|punctuation|case|tags\n" + lines).parent


def test_exact_words_ignore_case_punctuation_and_possessives(tmp_path):
    folder = timed(tmp_path, "one", "at Coca Cola's plant in Afimed")
    hits = exact_words([folder], ["coca-cola", "affimed", "afimed plant", "?"])
    assert [(*hit[:4], hit.accepted) for hit in hits] == [("coca-cola", "call", 1, 2.8, True)]


def test_fuzzy_words_allow_more_edits_in_longer_words(tmp_path):
    folder = timed(tmp_path, "one", "to cat afimet therapeutic")
    hits = fuzzy_words([folder], ["do", "cut", "cup", "affimed", "therapeutics"])
    expected = {"cut": 2 / 3, "affimed": 5 / 7, "therapeutics": 11 / 12}
    assert {hit.term: hit.score for hit in hits} == approx(expected, abs=0.002)
    assert [hit.term for hit in hits if hit.accepted] == ["therapeutics"]


def test_recognizers_give_one_hit_a_place(tmp_path):
    folders = [timed(tmp_path, "one", "afimed and affimed"), timed(tmp_path, "two", "affimed and others", delay=0.1)]
    both, lone = fuzzy_words(folders, ["affimed"])
    assert (both.start, lone.start) == (0.1, 2)
    assert both.score > lone.score > 0.99


def test_a_recognizer_without_times_borrows_them(tmp_path):
    folders = [untimed(tmp_path, "one", "welcome to affimed today"), timed(tmp_path, "two", "so welcome to a today")]
    assert [hit.start for hit in exact_words(folders, ["affimed"])] == [3]
    with pytest.raises(InputError, match="need a recognizer that gives times"):
        exact_words(folders[:1], ["affimed"])
