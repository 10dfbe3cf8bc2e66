import json

import pytest

from saidwhen.indexer.errors import InputError
from tests.formats.reading import outputs, parse, said, timed, tokens


def words(*texts, key="word", **more):
    return [{key: text, "start": at, "end": at + 1, **more} for at, text in enumerate(texts, 1)]


def test_segments_without_words_are_cues():
    document = {"language": "en", "segments": [{"start": 0, "end": 11, "text": " And so, on", "words": None}]}
    (transcript,) = parse(document).transcripts
    assert (transcript.language, timed(transcript.tokens)) == ("en", [("And so, on", 0, 11)])


def test_a_piece_without_a_leading_space_continues_its_word():
    read = tokens({"segments": [{"words": words(" L", "'esquelet", " fer", "-los.", probability=0.5)}]})
    assert timed(read) == [("L'esquelet", 1, 3), ("fer-los.", 3, 5)]
    assert read[0].confidence == 0.5


def test_whisper_timestamped_has_no_leading_spaces():
    read = tokens({"segments": [{"text": " a b", "words": words("a", "b", key="text", confidence=0.7)}]})
    assert [(token.text, token.confidence) for token in read] == [("a", 0.7), ("b", 0.7)]


def test_japanese_pieces_become_phrases():
    assert said(tokens({"segments": [{"words": words(*"音楽を聴く。天気")}]})) == "音楽を聴く。 天気"


def test_the_hosted_api():
    document = {"language": "english", "words": words("a", "b"), "segments": [{"start": 1, "end": 3, "text": "a b"}]}
    assert timed(tokens(document)) == [("a", 1, 2), ("b", 2, 3)]
    assert said(tokens({"text": "a b", "usage": {}})) == "a b"


def test_transformers_chunks():
    assert timed(tokens({"text": "a", "chunks": [{"text": " a", "timestamp": [1, None]}]})) == [("a", 1, 1)]


def test_whisperx_is_read_once_with_its_untimed_numerals():
    aligned = words("paid", "today", score=0.0, speaker="SPEAKER_01")
    aligned.insert(1, {"word": "$43,000"})
    read = tokens({"segments": [{"start": 1, "end": 3, "words": aligned}], "word_segments": aligned})
    assert timed(read) == [("paid", 1, 2), ("$43,000", None, None), ("today", 2, 3)]
    assert (read[0].confidence, read[0].speaker) == (None, "SPEAKER_01")


def test_whisperx_segment_of_only_numerals_keeps_the_segment_s_times():
    assert timed(tokens({"segments": [{"start": 4, "end": 5, "words": [{"word": "42"}]}]})) == [("42", 4, 5)]


def cpp(*segments):
    document = {"systeminfo": "AVX", "result": {"language": "de"}, "transcription": list(segments)}
    return json.dumps(document, ensure_ascii=False).encode(errors="surrogateescape")


def piece(text, start, end, **more):
    return {"text": text, "offsets": {"from": start, "to": end}, **more}


def test_whisper_cpp_tokens_are_joined_without_specials():
    pieces = [piece("[_BEG_]", 0, 0), piece(" Mor", 500, 500, p=0.9), piece("gen", 500, 900, p=0.6)]
    pieces += [piece(",", 900, 2000, p=0.1), {"text": " ja"}, piece("[_TT_525]", 2000, 2000)]
    read = tokens(cpp(piece(" Morgen, ja", 0, 2000, tokens=pieces)))
    assert (timed(read), read[0].confidence) == ([("Morgen,", 0.5, 0.9), ("ja", None, None)], 0.6)


def test_whisper_cpp_tokens_without_times_leave_the_segment_s():
    assert timed(tokens(cpp(piece(" a b", 1000, 2000, tokens=[{"text": " a"}, {"text": " b"}])))) == [("a b", 1, 2)]


def test_whisper_cpp_splits_characters_between_tokens_and_segments():
    pieces = [piece(" sch\udcc3", 0, 500), piece("\udcb6n", 500, 900), piece(" süß", 900, 1000)]
    assert said(tokens(cpp(piece(" schön süß", 0, 1000, tokens=pieces)))) == "schön süß"
    assert said(tokens(cpp(piece(" so süß \udcc3", 0, 1000), piece("\udcbcber uns", 1000, 2000)))) == "so süß über uns"


def test_whisper_cpp_with_one_piece_a_segment():
    assert timed(tokens(cpp(piece("", 0, 100), piece(" Mor", 100, 500), piece("gen", 500, 900)))) == [
        ("Morgen", 0.1, 0.9)
    ]


def test_what_whisper_prints():
    assert timed(tokens("Detected language: English\n[00:01.000 --> 00:02.500]  Hi all\n")) == [("Hi all", 1, 2.5)]


STREAM = [
    {"partial": ""},
    {"partial": "go", "partial_result": words("go")},
    {"result": words("good", "day", conf=0.5), "text": "good day"},
    {"text": ""},
]


@pytest.mark.parametrize("write", [lambda one: json.dumps(one, indent=2), json.dumps, repr])
def test_vosk_streams_skip_partial_results(write):
    parsed = parse("LOG (VoskAPI:ReadDataFiles():model.cc:213) Decoding\n" + "\n".join(map(write, STREAM)))
    assert (parsed.format, timed(parsed.transcripts[0].tokens)) == ("vosk", [("good", 1, 2), ("day", 2, 3)])


def test_a_vosk_stream_cut_short_is_not_half_read():
    with pytest.raises(InputError, match="line 3"):
        parse("\n".join(map(json.dumps, STREAM[:3]))[:-20])


def test_vosk_without_word_times():
    assert said(tokens('{"text": "good day"}\n{"text": "to you"}')) == "good day to you"


def test_vosk_alternatives_become_ranks_without_their_log_scores():
    first = [{"confidence": 297.05, "result": words(text), "text": f" {text}"} for text in ("to", "two")]
    parsed = parse([{"alternatives": first}, {"alternatives": [{"confidence": 12.0, "text": " you"}]}])
    assert outputs(parsed) == [("1", 1, "to you"), ("1", 2, "two you")]
    assert parsed.transcripts[0].tokens[0].confidence is None


def test_vosk_in_a_decimal_comma_locale():
    text = '{"result" : [{"conf" : 0,500000, "end" : 361,788818, "start" : 361,5, "word" : "a"}], "text" : "a"}'
    assert tokens(text)[0][:4] == ("a", 361.5, 361.788818, 0.5)


def test_vosk_transcriber_is_not_rev():
    parsed = parse({"schemaVersion": "2.0", "monologues": [{"terms": words("a", key="text")}], "text": ["a"]})
    assert (parsed.format, timed(parsed.transcripts[0].tokens)) == ("vosk", [("a", 1, 2)])


def test_videogrep():
    assert timed(tokens([{"content": "a", "start": 0, "end": 9, "words": words("a")}])) == [("a", 1, 2)]


def test_whisper_s_table_as_written_and_as_a_spreadsheet_saves_it():
    assert timed(tokens('start\tend\ttext\n0\t900\t"Good\n900\t2000\tday"\n')) == [('"Good', 0, 0.9), ('day"', 0.9, 2)]
    assert timed(tokens('My talk\nText;Start;End\n"Good; day";0;900\n')) == [("Good; day", 0, 0.9)]
    assert timed(tokens('start\tend\ttext\n0\t900\t"A ""good"" day"\n')) == [('A "good" day', 0, 0.9)]


def test_printed_lines_lose_their_terminal_colours():
    line = "[00:00:01.000 --> 00:00:02.000]  \x1b[38;5;71m Zel\x1b[0m\x1b[38;5;196mbrook\x1b[0m\n"
    assert timed(tokens(line)) == [("Zelbrook", 1, 2)]


@pytest.mark.parametrize("row", ["1,000\t1,500\tday", "1\t2\tday"])
def test_whisper_s_table_is_in_plain_milliseconds(row):
    with pytest.raises(InputError, match="milliseconds"):
        parse(f"start\tend\ttext\n{row}\n")


def test_whole_numbers_that_a_data_frame_wrote_with_a_point():
    assert timed(tokens("start,end,text\n1000.0,1500.0,day\n")) == [("day", 1, 1.5)]
    assert tokens('[{"start": 1, "end": 2, "text": "day", "speaker": 1.0}]')[0].speaker == "1"
