import sys
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec

import pytest

from saidwhen.indexer import languages
from saidwhen.indexer.build import builder_version, is_outdated
from saidwhen.indexer.errors import InputError, MissingExtraError
from saidwhen.indexer.languages import get_language
from tests.languages.helpers import query_sounds, sounds, sounds_of, spoken, syllables, words_of
from tests.transcripts import engine_of, hits_of, timed

japanese = get_language("ja")
needs_extra = pytest.mark.skipif(not find_spec("pyopenjtalk"), reason="the ja extra is not installed")


@pytest.mark.parametrize(
    "phonemes",
    ["o N g a k u o t a m e n i", "a N n a k a t a n a i n i", "o N g a k u w a t a n e n i", "z a N n e N n i"],
)
def test_julius_phonemes_pass_unchanged(phonemes):
    assert " ".join(japanese.read_phonemes(phonemes.split())) == phonemes


def test_other_notations_are_read():
    assert " ".join(japanese.read_phonemes(["silB", "k_B", "I_I", "cl", "t", "o:_E", "sp"])) == "k i q t o o"
    with pytest.raises(InputError, match="'AE'"):
        japanese.read_phonemes(["AE"])


@pytest.mark.parametrize("text", ["とうきょう", "トーキョー", "ﾄｰｷｮｰ", "t_o:_ky_o:", "t_o_u_ky_o_o"])
def test_long_vowels_meet(text):
    assert " ".join(japanese.read_subword(text)) == "t o o ky o o"


def test_morae():
    assert syllables("ファッション", "ja") == ["f a", "q", "sh o", "N"]


@needs_extra
def test_a_sentence_gives_its_words():
    assert words_of(spoken("音楽のために。", "ja")) == "音楽 の ため に"
    assert sounds("東京へ", "ja") == "t o o ky o o e"
    assert japanese.read_subword("音楽") is None


@needs_extra
def test_a_word_cut_across_texts_is_read_whole_and_keeps_its_places():
    readings = japanese.speak(["音", "楽", "<unk>", "は", "20", "年"])
    assert [sounds_of(reading) for reading in readings] == ["o N", "g a k u", "", "w a", "n i j u u", "n e N"]


@needs_extra
@pytest.mark.parametrize(("query", "text"), [("GOOGLE", "グーグル"), ("２０年", "二十年"), ("こうえん", "公園")])
def test_ways_of_writing_meet(query, text):
    assert sounds(text, "ja") in query_sounds(query, "ja")


@pytest.fixture
def remove_extra(monkeypatch):
    def remove():
        monkeypatch.setitem(sys.modules, "pyopenjtalk", None)
        monkeypatch.setattr(languages, "_load", cache(languages._load.__wrapped__))

    return remove


def test_without_the_extra_only_kana_is_read(remove_extra):
    remove_extra()
    assert sounds("おんがく。", "ja") == "o N g a k u"
    with pytest.raises(MissingExtraError, match="`ja` extra"):
        japanese.readings("音楽")


@needs_extra
def test_a_network_built_with_the_extra_is_kept_and_searched_without_it(remove_extra):
    builder, engine = builder_version("ja"), engine_of(timed("今日 は 音楽 を 聞く"), language="ja")
    assert builder.endswith(f"pyopenjtalk_plus-{version('pyopenjtalk-plus')}")
    earlier = builder.replace("network ", "network 0")
    assert [is_outdated(it, "ja") for it in (builder, earlier)] == [False, True]
    remove_extra()
    assert [is_outdated(it, "ja") for it in (builder, earlier)] == [False, False]
    assert [(hit.start, hit.end) for hit in hits_of(engine, "おんがく")] == [(1.0, 1.5)]


@needs_extra
def test_a_network_built_without_the_extra_is_outdated_once_it_is_installed(remove_extra, monkeypatch):
    remove_extra()
    builder = builder_version("ja")
    assert builder.endswith(" pyopenjtalk")
    assert [is_outdated(it, "ja") for it in (builder, builder.replace("network ", "network 0"))] == [False, True]
    monkeypatch.undo()
    assert is_outdated(builder, "ja")
