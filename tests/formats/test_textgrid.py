import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Kind
from tests.formats.reading import parse, said, timed, tokens


def grid(*tiers):
    """The long layout. A tier is a name and the texts of its one-second intervals."""
    text = 'File type = "ooTextFile"\nObject class = "TextGrid"\nxmin = -0\nxmax = 9\ntiers? <exists>\n'
    text += f"size = {len(tiers)}\n"
    for index, (name, texts) in enumerate(tiers, 1):
        text += f'item [{index}]:\nclass = "IntervalTier"\nname = "{name}"\nxmin = 0\nxmax = 9\n'
        text += f"intervals: size = {len(texts)}\n"
        text += "".join(
            f'intervals [{at + 1}]:\nxmin = {at}\nxmax = {at + 1}\ntext = "{t}"\n' for at, t in enumerate(texts)
        )
    return text


def test_quotes_newlines_and_silence():
    assert timed(tokens(grid(("word", ["", '""Hi""\nall [2]', "sp", "spn"])))) == [('"Hi" all', 1, 2)]


def test_each_word_comes_from_one_tier():
    text = grid(
        ("phones", ["h", "aɪ", "ɔ"]), ("phrase", ["hi all"]), ("words", ["hi", "all"]), ("words", ["hi", "all"])
    )
    assert said(tokens(text)) == "hi all"


def test_tiers_with_free_names_are_speakers():
    read = tokens(grid(("Ann", ["hi", "", "bye"]), ("Bob", ["", "hello"]), ("notes", ["a", "b", "c", "d"])))
    assert [(token.text, token.speaker) for token in read] == [("hi", "Ann"), ("hello", "Bob"), ("bye", "Ann")]


def test_phones_alone():
    (transcript,) = parse(grid(("phones", ["HH", "AY1", "sil"]))).transcripts
    assert (transcript.kind, [token.phonemes for token in transcript.tokens]) == (Kind.PHONEME, [("HH",), ("AY",)])


def test_points_are_not_speech():
    short = '"ooTextFile"\nObject class = "TextGrid"\n0 2 <exists> 2\n"TextTier" "f0" 0 2 1\n0.5 "high"\n'
    assert said(tokens("File type = " + short + '"IntervalTier" "Ann" 0 2 1 ! one "interval"\n1 2 "hi"\n')) == "hi"


def test_a_file_cut_short_is_refused():
    with pytest.raises(InputError, match=r"line 1[0-9]: the file is cut short"):
        parse(grid(("words", ["hi", "all"]))[:-14])
