import unicodedata

import pytest

from saidwhen.indexer.languages import get_language
from tests.languages.helpers import query_sounds, sounds, spoken, syllables, words_of


@pytest.mark.parametrize(
    ("code", "text", "phonemes"),
    [
        ("es", "corazón", "k o ɾ a s o n"),
        ("de", "durch", "d ʊ r ç"),
        ("fr", "football", "f u t b o l"),
        ("it", "pizza", "p i ts a"),
        ("hi", "भारत", "bʰ a r ə t"),
        ("ca", "això", "ə ʃ o"),
        ("vi", "một", "m o t"),
        ("zh", "银行", "i n h a ng"),
        ("zh", "行走", "x i ng z ou"),
    ],
)
def test_pronunciation(code, text, phonemes):
    assert sounds(text, code) == phonemes


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("es", "1.521", "mil quinientos veintiuno"),
        ("es", "3,5%", "tres coma cinco por ciento"),
        ("de", "1999", "neunzehnhundertneunundneunzig"),
        ("de", "Straße", "STRASSE"),
        ("fr", "21", "vingt et un"),
        ("fr", "1er", "premier"),
        ("fr", "l’été", "l'ete"),
        ("it", "21", "ventuno"),
        ("hi", "२१", "इक्कीस"),
        ("ca", "21", "vint-i-u"),
        ("tr", "ışık", "IŞIK"),
        ("zh", "2020年", "二〇二〇年"),
        ("zh", "3.5%", "百分之三点五"),
        ("zh", "中國銀行", "中国银行"),
        ("zh", "Běijīng", "北京"),
    ],
)
def test_ways_of_writing_meet(code, one, other):
    assert sounds(one, code) == sounds(other, code) != ""


@pytest.mark.parametrize(("code", "text"), [("es", "El Niño"), ("de", "Müller"), ("fr", "garçon"), ("hi", "ज़रा")])
def test_unicode_form_and_case_change_nothing(code, text):
    assert spoken(unicodedata.normalize("NFD", text.upper()), code) == spoken(text, code) != ()


@pytest.mark.parametrize(("code", "typed", "text"), [("es", "nino", "niño"), ("de", "schon", "schön")])
def test_a_query_without_accents_finds_the_word(code, typed, text):
    assert sounds(text, code) in query_sounds(typed, code)


def test_word_edges():
    assert words_of(spoken("l'Italie", "fr")) == "l italie"
    assert words_of(spoken("我们喜欢音乐。", "zh")) == "我们 喜欢 音乐"


def test_mandarin_characters_are_read_in_context_across_texts():
    assert [reading[0].phonemes for reading in get_language("zh").speak(["银", "行"])] == [("i", "n"), ("h", "a", "ng")]


def test_mandarin_surnames_and_given_pinyin():
    assert sounds("zeng zhi", "zh") in query_sounds("曾志", "zh")
    assert " ".join(get_language("zh").read_phonemes(["zh", "ong1", "guo2"])) == sounds("中国", "zh")


def test_syllables():
    assert syllables("siempre", "es") == ["s i e m", "p ɾ e"]
    assert syllables("中国", "zh") == ["zh o ng", "g w o"]


def test_numbers_that_crash_espeak_do_not_reach_it():
    assert all(get_language("kl").speak(["0", "0,5", "123456,5", "1.000,5", "1,123456", "1,000" * 9]))
