import pytest
from rapidfuzz.distance import Levenshtein

from benchmarks.letter_model import align, is_held_out
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.languages.english.dictionary import look_up, phonemes_of, sorted_lines
from saidwhen.indexer.languages.english.pronunciation import by_espeak, by_model
from tests.languages.helpers import query_sounds, sounds, spoken, syllables, words_of

english = get_language("en")


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("$5 million", "five million dollars"),
        ("$ 5 million", "five million dollars"),
        ("$1.2B", "one point two billion dollars"),
        ("$5-10 million", "five to ten million dollars"),
        ("$3.50", "three dollars and fifty cents"),
        ("$0.25", "twenty five cents"),
        ("€1", "one euro"),
        ("2020", "twenty twenty"),
        ("2005", "two thousand five"),
        ("1990s", "nineteen nineties"),
        ("925,000", "nine hundred twenty five thousand"),
        ("21st", "twenty first"),
        (".9", "point nine"),
        ("-3.5%", "minus three point five percent"),
        ("5-10%", "five to ten percent"),
        ("24-7", "twenty four seven"),
        ("10:05", "ten oh five"),
        ("3/4", "three quarters"),
        ("1½", "one one half"),
        ("10-K", "ten k"),
        ("COVID-19", "covid nineteen"),
        ("example.com", "example dot com"),
        ("c++", "c plus plus"),
        ("Mr. O’Neal", "mister oneal"),
        ("(she) she- word(2)", "she she word"),
        ("<unk> [laughter] %HESITATION <sil> *** [door slams] ++UM++ yes", "yes"),
    ],
)
def test_written_forms_are_spoken(written, said):
    assert words_of(spoken(written)) == said


@pytest.mark.parametrize(
    "forms",
    [
        ("Q3", "q three", "Q 3", "Ｑ３"),
        ("A3", "a three", "A 3"),
        ("AT&T", "a t and t", "at & t"),
        ("Q&A", "q and a", "Q & A"),
        ("U.S.", "u s"),
        ("Café", "CAFE", "cafe\u0301"),
    ],
)
def test_forms_of_one_phrase_meet(forms):
    assert len({spoken(form) for form in forms}) == 1


def test_the_currency_follows_the_scale_in_the_next_text():
    assert [words_of(reading) for reading in english.speak(["$5", "million"])] == ["five", "million dollars"]


@pytest.mark.parametrize(
    ("word", "phonemes"),
    [
        ("a cat", "AH K AE T"),
        ("aes", "EY IY EH S"),
        ("rfid", "AA R EH F AY D IY"),
        ("npls", "EH N P IY EH L Z"),
        ("ramped", "R AE M P T"),
        ("biden's", "B AY D AH N Z"),
        ("jpmorgan", "JH EY P IY M AO R G AH N"),
        ("nadella", "N AH D EH L AH"),
    ],
)
def test_pronunciation(word, phonemes):
    assert sounds(word) == phonemes


@pytest.mark.parametrize(
    ("query", "transcript"),
    [
        ("2020", "two thousand and twenty"),
        ("120", "one twenty"),
        ("120", "a hundred and twenty"),
        ("1500", "one thousand five hundred"),
        ("0.5", "point five"),
        ("two thousand twenty", "2020"),
        ("one hundred and twenty", "120"),
        ("five million dollars", "$5,000,000"),
        ("advanced micro devices (amd)", "advanced micro devices"),
        ("sec", "s e c"),
        ("usaa", "u s a a"),
        ("class a", "class a."),
        ("irobot", "i robot"),
    ],
)
def test_a_query_covers_other_ways_to_say_it(query, transcript):
    assert sounds(transcript) in query_sounds(query)


def test_a_common_word_is_not_spelled_out():
    assert query_sounds("bank") == ["B AE NG K"]


def test_a_long_query_has_eight_readings():
    assert len(set(query_sounds("either 2020 " * 80))) == 8


@pytest.mark.parametrize(
    "symbols", ["k ae1 t", "SIL K_B AE1_I T_E sp +NSN+", "h# kcl k ae tcl t", "k ˈæ t", "kæt", "K_AE_T spn"]
)
def test_read_phonemes(symbols):
    assert english.read_phonemes(symbols.split()) == ("K", "AE", "T")


@pytest.mark.parametrize("symbol", ["cat", "XX", "音", "7"])
def test_a_wrong_phoneme_is_named(symbol):
    with pytest.raises(InputError, match=symbol):
        english.read_phonemes(["K", symbol])


@pytest.mark.parametrize(
    ("text", "phonemes"),
    [("K_AE_B", ("K", "AE", "B")), ("k_ae_t_s", ("K", "AE", "T", "S")), ("AH", ("AH",)), ("<sil>", ())]
    + [(word, None) for word in ("ah", "b", "CAT", "new_york")],
)
def test_read_subword(text, phonemes):
    assert english.read_subword(text) == phonemes


def test_syllables_take_the_longest_onset():
    assert syllables("extra") == ["EH K", "S T R AH"]
    assert syllables("singer") == ["S IH NG", "ER"]


def test_dictionary_lines_are_found():
    for line in sorted_lines()[::101]:
        assert phonemes_of(line) in look_up(line.split()[0].decode().partition("(")[0])


def test_the_letter_model_beats_espeak_on_words_it_never_saw():
    listed = (line.split()[0].decode() for line in sorted_lines())
    words = [word for word in listed if word.isalpha() and is_held_out(word)][::8]

    def error_rate(guess):
        errors = sum(min(Levenshtein.distance(guess(word)[0], truth) for truth in look_up(word)) for word in words)
        return errors / sum(len(look_up(word)[0]) for word in words)

    assert error_rate(by_model) < 0.1 < error_rate(by_espeak) < 0.15


def test_alignment_gives_each_letter_its_sound():
    usual = {("a", "AE"), ("x", "K S"), ("e", "")}
    assert align("axe", ["AE", "K", "S"], lambda *pair: pair not in usual) == ["AE", "K S", ""]
