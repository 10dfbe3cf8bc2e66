import pytest

from saidwhen.indexer.loops import mark_loops
from saidwhen.indexer.model.recipe import Unit
from saidwhen.indexer.model.transcript import Token, Transcript
from tests.transcripts import engine_of, hits_of

TEXT = "the rocket left the launch pad early on a cold and windy morning"
WORDS = tuple(Token(word, at, at + 0.8) for at, word in enumerate(TEXT.split()))
CUE = (Token(TEXT, 0, 13),)
UNTIMED = tuple(map(Token, TEXT.split()))
LATER_CUE = (Token("and then the capsule drifted slowly towards the distant station", 14, 20),)


@pytest.mark.parametrize("unit", list(Unit))
@pytest.mark.parametrize(
    ("outputs", "term", "timing"),
    [
        ([WORDS], "rocket", "word"),
        ([CUE], "rocket", "cue"),
        ([UNTIMED], "rocket", "estimated"),
        ([CUE, WORDS], "rocket", "word"),
        ([UNTIMED, CUE], "rocket", "cue"),
        ([WORDS + LATER_CUE], "rocket", "word"),
        ([WORDS + LATER_CUE], "capsule", "cue"),
    ],
)
def test_a_hit_says_where_its_time_comes_from(outputs, term, timing, unit):
    engine = engine_of(*(Transcript(tokens, f"r{at}") for at, tokens in enumerate(outputs)), unit=unit)
    assert [hit.timing for hit in hits_of(engine, term) if not hit.distance] == [timing]


def kept(tokens):
    marked, _ = mark_loops(tokens)
    assert " ".join(it.text for it in marked) == " ".join(it.text for it in tokens)
    return " ".join(it.text for it in marked if not it.looped)


def test_a_loop_is_kept_once_across_cues_and_inside_one():
    assert kept([Token("Thanks for watching.", at, at + 1) for at in range(9)]) == "Thanks for watching."
    assert kept([Token("so " + "the ice moved " * 6 + "south", 0, 30)]) == "so the ice moved south"


def test_what_people_repeat_is_no_loop():
    assert kept([Token("no no no no no no", 0, 3)]) == "no no no no no no"
    assert kept([Token("mind the gap", 60 * at, 60 * at + 1) for at in range(9)]).count("gap") == 9
