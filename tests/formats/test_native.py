import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.formats import native, parse_json
from saidwhen.indexer.model.transcript import Alternative, Kind, Token, Transcript

names = st.text("abé音 ", min_size=1, max_size=4).map(str.strip).filter(bool)
confidences = st.none() | st.floats(0.01, 1)
phonemes = st.none() | st.lists(st.sampled_from(["a", "N", "o:"]), min_size=1, max_size=3).map(tuple)
scores = st.none() | st.floats(-1e6, 1e6)
times = st.just((None, None)) | st.tuples(st.floats(0.01, 1e5), st.floats(0.01, 1e5)).map(sorted)
rivals = st.lists(st.builds(Alternative, names | st.just(""), confidences, phonemes), max_size=2).map(tuple)
tokens = st.builds(
    lambda text, span, *rest: Token(text, *span, *rest),
    *(names, times, confidences, phonemes, scores, scores, rivals, st.none() | names),
)
transcripts = st.builds(
    Transcript,
    st.lists(tokens, min_size=1, max_size=3).map(tuple),
    *(names, st.none() | st.sampled_from(Kind), st.integers(1, 3), st.sampled_from("12")),
    *(st.sampled_from(["", "a", "b"]), st.sampled_from(["", "en", "ja"])),
)


@given(st.lists(transcripts, min_size=1, max_size=3).map(tuple))
def test_round_trip(original):
    assert native.from_json(parse_json(orjson.dumps(native.to_json(original)), "a"), "a") == original


def test_channels_meet_and_one_may_be_silent():
    document = {"outputs": [{"channel": 0, "tokens": [{"text": "hi"}]}, {"channel": 1, "tokens": []}]}
    assert [(one.channel, len(one.tokens)) for one in native.from_json(document, "a")] == [("1", 1), ("2", 0)]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (
            {"tokens": [{"text": "a"}, {"text": "b", "start": "soon"}]},
            r"outputs\[0\].tokens\[1\].start: expected a num",
        ),
        ({"tokens": [{"text": "a", "start": 2.0, "end": 1.0}]}, r"tokens\[0\].end: the token ends at 1"),
        ({"tokens": [{"text": "a", "start": -1.0, "end": 1.0}]}, r"tokens\[0\].start: expected seconds"),
        ({"tokens": [{"text": "a", "start": float("nan")}]}, r"tokens\[0\].start"),
        ({"tokens": [{"word": "a"}]}, r"tokens\[0\].text: missing"),
        ({"tokens": ["a"]}, r"tokens\[0\]: expected an object"),
        ({"tokens": [{"text": "a", "alternatives": [{"text": 3}]}]}, r"alternatives\[0\].text: expected a string"),
        ({"tokens": [{"text": "a"}], "kind": "letter"}, "kind: expected one of word, "),
        ({"tokens": [{"text": "a"}], "rank": 0}, "rank: expected a whole number from 1"),
        ({"tokens": []}, "no words"),
        ({}, "tokens: expected a list"),
    ],
)
def test_errors_name_the_place(output, message):
    with pytest.raises(InputError, match=message):
        native.from_json({"outputs": [output]}, "a.json")


def test_json_errors_name_the_line():
    with pytest.raises(InputError, match=r"a\.json, line 3"):
        parse_json(b'{\n"a": 1,\n"b": }', "a.json")
