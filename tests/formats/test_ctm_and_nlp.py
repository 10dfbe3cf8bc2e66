import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Alternative
from tests.formats.reading import outputs, parse, said, timed, tokens

HEADER = "token|speaker|ts|endTs|punctuation|case|tags\n"


def test_recordings_and_channels_are_split_and_sorted():
    parsed = parse(";; note\nb B 2.0 1 two\n\na\tA\t5.0\t1\tlater\na A 1.0 0 first\nb A 1.0 1 one\n")
    assert [one.recording for one in parsed.transcripts] == ["b", "b", "a"]
    assert outputs(parsed) == [("1", 1, "one"), ("2", 1, "two"), ("1", 1, "first later")]


@pytest.mark.parametrize("names", ["A B", "1 2", "0 1", "ch_0 ch_1", "left right", "agent caller"])
def test_channel_names_meet(names):
    first, second = names.split()
    assert outputs(parse(f"a {second} 1.0 1 two\na {first} 1.0 1 one\n")) == [("1", 1, "one"), ("2", 1, "two")]


@pytest.mark.parametrize(("written", "read"), [((-12.38, 0.5), [None, None]), ((1.02, 0.5), [1, 0.5])])
def test_confidences_are_probabilities_or_absent(written, read):
    assert [token.confidence for token in tokens("".join(f"a A 1.0 1 w {c}\n" for c in written))] == read


def test_eight_columns():
    (token,) = tokens("a A 1.0 1 hello NA lex ann\na A 2.0 1 cough 0.5 non-lex ann\n")
    assert (token.text, token.confidence, token.speaker) == ("hello", None, "ann")


def test_special_words():
    words = ["she-", "(she)", "%HESITATION", "@", r"A\;S", "<unk>", "[noise]"]
    assert said(tokens("".join(f"a A {at}.0 1 {word}\n" for at, word in enumerate(words)))) == "she- she A;S"


def test_all_zero_times_are_no_times():
    assert timed(tokens("a A 0.00 0.00 b\na A 0.00 0.00 a\n")) == [("b", None, None), ("a", None, None)]


def test_decimal_commas():
    assert timed(tokens("a A 1,5 0,25 hello 0,9\n")) == [("hello", 1.5, 1.75)]


def test_a_legacy_mandarin_file():
    words = ["我们", "今天", "学习", "中文", "这个", "问题"]
    assert said(tokens("".join(f"a A 1.0 1 {word}\n" for word in words).encode("gb2312"))) == " ".join(words)


def alternates(*branches):
    return "a A * * <ALT_BEGIN> 0.1\n" + "a A * * <ALT> 0.3\n".join(branches) + "a A * * <ALT_END> 0.2\n"


def test_alternates_are_rivals():
    (token,) = tokens(alternates("a A 1.0 0.2 was 0.2\n", "a A 1.0 0.1 it 0.7\na A 1.1 0.1 is 0.7\n", ""))
    assert (token.text, token.alternatives) == ("it is", (Alternative("was", 0.2), Alternative("")))


def test_alternates_far_apart_keep_their_own_times():
    assert timed(tokens(alternates("a A 1.0 0.2 we\n", "a A 5.0 0.2 yeah\n"))) == [("we", 1, 1.2), ("yeah", 5, 5.2)]


def test_kaldi_s_ids_and_utterance_times():
    ctm = "u2 1 0.5 0.5 12 1.0\nu1 1 0.0 0.5 11 1.0\nu1 1 0.5 0.5 13 1.0\n"
    parsed = parse(ctm, segments="u1 call 10 12\nu2 call 20 22\n", words_txt="good 11\nday 12\n<unk> 13\n")
    (transcript,) = parsed.transcripts
    assert (transcript.recording, timed(transcript.tokens)) == ("call", [("good", 10, 10.5), ("day", 20.5, 21)])
    with pytest.raises(InputError, match=r"words\.txt"):
        parse(ctm)


@pytest.mark.parametrize(
    "line",
    ["a A x 1 w", "a A 1 -1 w", "a A nan 1 w", "a A 1e9 1 w", "a A 1 1", "a A 1 1 w high", "a A * * <ALT_BEGIN>"],
)
def test_a_bad_ctm_line_is_named(line):
    with pytest.raises(InputError, match=r"a\.ctm, line 2"):
        parse(f"a A 0.5 0.5 fine\n{line}\n", "a.ctm")


def test_nlp_with_some_times_absent():
    read = tokens(HEADER + "Good|ann|1.0|1.5|,|UC|\n<unk>|ann|||||\nday||||.|LC|[]\n")
    assert timed(read) == [("Good", 1, 1.5), ("day", None, None)]
    assert [token.speaker for token in read] == ["ann", None]


def test_nlp_columns_go_by_their_names():
    (token,) = tokens("Speaker|Token|endTs|ts|confidence\n1|hello|2|1|0.5\n")
    assert token[:4] == ("hello", 1, 2, 0.5)


@pytest.mark.parametrize("line", ["w|1|soon|2|||", "w|1", "w|1|inf|inf|||"])
def test_a_bad_nlp_line_is_named(line):
    with pytest.raises(InputError, match="line 2"):
        parse(HEADER + line)
