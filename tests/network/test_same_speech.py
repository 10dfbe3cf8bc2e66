import random
from dataclasses import replace
from itertools import permutations

import pytest

from saidwhen.indexer.build import build
from saidwhen.indexer.errors import ConflictError, OutputError
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from saidwhen.indexer.revising import revise
from tests.network.test_alignment import spoken
from tests.transcripts import garbled, speech, timed, untimed

ENGLISH = get_language("en")


def joins(stored, sent):
    return revise([stored], [sent], ENGLISH, replace=True) is not None


@pytest.mark.parametrize("make", [timed, untimed])
@pytest.mark.parametrize("words", [12, 100, 3000])
def test_a_poor_recognizer_passes_and_other_speech_does_not(make, words):
    assert joins(make(speech(words)), make(garbled(speech(words), 0.45), "b"))
    assert not joins(make(speech(words)), make(speech(words, seed=1), "b"))


def test_a_phone_loop_that_gets_half_the_phonemes_wrong_passes():
    phonemes, chance = spoken(timed(speech(500))), random.Random(0)
    heard = [chance.choice(phonemes) if chance.random() < 0.57 else phoneme for phoneme in phonemes]
    assert joins(timed(speech(500)), untimed(" ".join(heard), "b", kind=Kind.PHONEME))


def test_a_shared_preamble_does_not_make_two_calls_the_same():
    preamble = speech(300, seed=9)
    assert not joins(timed(f"{preamble} {speech(700)}"), timed(f"{preamble} {speech(700, seed=1)}", "b"))


def test_an_excerpt_joins_but_does_not_replace_its_own_recognizers_whole_output():
    whole, excerpt = timed(speech(1000)), " ".join(speech(1000).split()[500:560])
    assert joins(whole, untimed(excerpt, "b"))
    with pytest.raises(ConflictError, match="much longer"):
        revise([whole], [untimed(excerpt)], ENGLISH, replace=False)


def test_a_recognizer_sent_again_replaces_all_its_ranks_on_that_channel():
    stored = [timed(speech(20)), timed(speech(20), rank=2), timed(speech(20), "b"), timed("yes", channel="2")]
    assert revise(stored, [timed(garbled(speech(20), 0.1))], ENGLISH, replace=True) == stored[2:]


def test_outputs_that_come_together_are_checked_against_each_other():
    outputs = [timed(speech(100)), timed(garbled(speech(100), 0.2), "b"), timed(speech(100, seed=1), "c")]
    with pytest.raises(OutputError, match="c is not the same speech") as refusal:
        build(outputs, Recipe(), unchecked={"a", "b", "c"})
    assert refusal.value.recognizers == ["c"]


def test_every_channel_must_be_the_same_speech():
    agent = timed(speech(120))
    stored, sent = ([agent, timed(speech(100, seed), channel="2")] for seed in (1, 2))
    assert revise(stored, sent, ENGLISH, replace=True) is None


def test_an_excerpt_does_not_vouch_for_another_call_that_holds_it():
    preamble = speech(30, seed=7)
    stored = [timed(preamble, "clip"), timed(f"{preamble} {speech(300)}")]
    assert revise(stored, [timed(f"{preamble} {speech(300, seed=1)}")], ENGLISH, replace=True) is None


def test_length_is_judged_by_phonemes_whatever_the_tokens():
    words = speech(100).split()
    whole = untimed(
        "_".join(get_language("en").speak([word])[0][0].phonemes[0] for word in words * 3), kind=Kind.FRAGMENT
    )
    start = untimed(whole.tokens[0].text[:200].rpartition("_")[0], kind=Kind.FRAGMENT)
    with pytest.raises(ConflictError, match="much longer"):
        revise([whole], [start], ENGLISH, replace=False)


def one_cue(text):
    return Transcript((Token(text, 0.0, 2.0),), "a", Kind.WORD)


@pytest.mark.parametrize(
    ("stored", "sent"),
    [
        (untimed("please call the doctor tomorrow"), untimed("please call the lawyer tomorrow")),
        (untimed("turn on the kitchen lights"), untimed("turn off the kitchen lights")),
        (untimed("do not send the money today"), untimed("do send the money today")),
        (one_cue("the meeting is on Monday"), one_cue("the meeting is on Friday")),
        (timed("please call the doctor tomorrow"), timed("please call the lawyer tomorrow", start=0.04)),
        (timed("your order number is fifteen"), timed("your order number is fifty", start=0.6)),
        (timed("please call the doctor tomorrow"), timed("please call the lawyer tomorrow")),
        (untimed("we bought site Eva last year"), untimed("We bought Cytiva last year.")),
        (untimed("please call Jon tomorrow"), untimed("please call John tomorrow")),
        (untimed("please call the doctor"), timed("Please call the doctor tomorrow.")),
    ],
)
def test_a_short_recording_is_not_lost_to_one_of_nearly_the_same_words(stored, sent):
    with pytest.raises(ConflictError, match="short output of a with other words"):
        revise([stored], [sent], ENGLISH, replace=False)
    other = replace(stored, recognizer="b")
    assert revise([stored, other], [sent], ENGLISH, replace=True) == [other]
    assert revise([stored, other], [sent], ENGLISH, replace=False, edited=[("a", "1")]) == [other]


@pytest.mark.parametrize(
    ("stored", "sent"),
    [
        (untimed("please call the doctor"), timed("Please call the doctor.")),
        (untimed(f"{speech(40)} doctor"), untimed(f"{speech(40)} lawyer")),
    ],
)
def test_the_same_words_or_a_long_correction_replace_the_old_output(stored, sent):
    assert revise([stored], [sent], ENGLISH, replace=False) == []


def test_unrelated_voicemails_do_not_pass_for_one_by_luck():
    messages = [
        "yesterday we walked by the river",
        "please call the doctor about the results",
        "your parcel will come on Thursday morning",
        "the meeting has been moved to the small room",
        "do not forget to water the plants",
        "I am running late so start without me",
    ]
    assert [pair for pair in permutations(messages, 2) if joins(untimed(pair[0]), untimed(pair[1], "b"))] == []
