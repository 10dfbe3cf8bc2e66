import pytest

from saidwhen.indexer.errors import InputError
from tests.formats.reading import outputs, parse, said, timed, tokens


def aws_item(text, at, **more):
    return {
        "type": "pronunciation",
        "start_time": f"{at}",
        "end_time": f"{at + 1}",
        "alternatives": [{"content": text, **more}],
    }


def test_aws_strings_punctuation_masks_and_speakers():
    comma = {"type": "punctuation", "alternatives": [{"content": ",", "confidence": None}]}
    items = [aws_item("Hi", 1, confidence="0.5"), comma, aws_item("***", 2, confidence="1.0"), aws_item("all", 3)]
    labels = {"segments": [{"speaker_label": "spk_1", "items": [{"start_time": "1.0"}]}]}
    read = tokens({"results": {"items": items, "speaker_labels": labels}})
    assert [(t.text, t.start, t.confidence, t.speaker) for t in read] == [
        ("Hi", 1, 0.5, "spk_1"),
        ("all", 3, None, None),
    ]


def test_aws_channels_are_read_once():
    items = [aws_item("one", 1), aws_item("two", 2)]
    channels = [{"channel_label": f"ch_{index}", "items": [item]} for index, item in enumerate(items)]
    parsed = parse({"results": {"items": items, "channel_labels": {"channels": channels}}})
    assert outputs(parsed) == [("1", 1, "one"), ("2", 1, "two")]


def test_aws_n_best():
    lists = [{"items": [{"content": text, "start_time": "1", "end_time": "2"}]} for text in ("to", "two")]
    parsed = parse({"results": {"items": [aws_item("to", 1)], "segments": [{"alternatives": lists}]}})
    assert outputs(parsed) == [("1", 1, "to"), ("1", 2, "two")]


def google_result(*words, **more):
    return {"alternatives": [{"words": list(words)}], **more}


@pytest.mark.parametrize(
    "times",
    [
        {"startTime": "0s", "endTime": "0.900s"},
        {"startTime": {}, "endTime": {"nanos": 900000000}},
        {"start_time": {"seconds": "0"}, "end_time": {"seconds": "0", "nanos": 900000000}},
        {"endOffset": "0.900s"},
    ],
)
def test_google_times(times):
    operation = {"name": "1", "done": True, "response": {"results": [google_result({"word": "a", **times})]}}
    assert timed(tokens(operation)) == [("a", 0, 0.9)]


def test_google_word_that_took_in_a_silence():
    assert timed(tokens({"results": [google_result({"word": "hi", "startTime": "1s", "endTime": "9s"})]})) == [
        ("hi", 7.7, 9)
    ]


def test_google_diarization_repeats_every_word():
    words = [{"word": text, "startTime": f"{at}s", "endTime": f"{at + 1}s"} for at, text in enumerate("ab")]
    tagged = [word | {"speakerTag": tag} for tag, word in enumerate(words, 1)]
    read = tokens({"results": [google_result(words[0]), google_result(words[1]), google_result(*tagged)]})
    assert [(token.text, token.speaker) for token in read] == [("a", "1"), ("b", "2")]


def test_google_channels_and_alternatives_without_words():
    first = google_result({"word": "to", "startTime": "1s", "endTime": "2s"}, channelTag=1, languageCode="en-us")
    first["alternatives"].append({"transcript": "two"})
    parsed = parse(
        {"results": [first, {"alternatives": [{"transcript": "b"}], "channelTag": 2, "resultEndTime": "4s"}]}
    )
    assert outputs(parsed) == [("1", 1, "to"), ("1", 2, "two"), ("2", 1, "b")]
    assert [timed(one.tokens) for one in parsed.transcripts[1:]] == [[("two", 1, 2)], [("b", 0, 4)]]
    assert parsed.transcripts[0].language == "en-us"


def test_azure_batch():
    best = {"display": "6", "words": [{"word": "six", "offsetInTicks": 5200000.0, "durationInTicks": 4800000.0}]}
    phrases = [{"recognitionStatus": "Success", "channel": 1, "speaker": 2, "nBest": [best]}]
    (transcript,) = parse({"recognizedPhrases": phrases, "combinedRecognizedPhrases": [{"lexical": "six"}]}).transcripts
    assert (transcript.channel, transcript.tokens[0].speaker, timed(transcript.tokens)) == (
        "2",
        "2",
        [("six", 0.52, 1)],
    )


def test_azure_real_time_keeps_the_service_s_order():
    n_best = [
        {"Confidence": p, "Lexical": text, "Display": "2", "Words": None} for p, text in [(0.8, "two"), (0.9, "to")]
    ]
    success = {"RecognitionStatus": "Success", "Offset": 10_000_000, "Duration": 5_000_000, "NBest": n_best}
    parsed = parse([{"RecognitionStatus": "InitialSilenceTimeout"}, success])
    assert [timed(one.tokens) for one in parsed.transcripts] == [[("two", 1, 1.5)], [("to", 1, 1.5)]]


def test_azure_fast_transcription():
    word = {"text": "Hi", "offsetMilliseconds": 1000, "durationMilliseconds": 500}
    assert timed(tokens({"combinedPhrases": [], "phrases": [{"text": "Hi", "words": [word]}]})) == [("Hi", 1, 1.5)]


def test_deepgram_utterances_are_not_read_again():
    words = [{"word": "hi", "punctuated_word": "Hi,", "start": 1, "end": 2, "speaker": 0}]
    channels = [{"alternatives": [{"words": []}]}, {"alternatives": [{"words": words}]}]
    assert outputs(parse({"results": {"channels": channels, "utterances": [{"words": words}]}})) == [
        ("1", 1, ""),
        ("2", 1, "Hi,"),
    ]


def test_deepgram_streams_skip_interim_results():
    channel = {"alternatives": [{"words": [{"word": "hi", "start": 1, "end": 2}]}]}
    assert said(tokens([{"is_final": final, "channel": channel} for final in (False, True)])) == "hi"


def test_assemblyai_keeps_no_signed_url():
    words = [{"text": "Hi", "start": 1000, "end": 1500, "speaker": "A", "channel": "2"}]
    url = "https://example.com/a.mp3?Signature=secret"
    parsed = parse({"status": "completed", "audio_url": url, "words": words, "utterances": [{"words": words}]})
    assert (outputs(parsed), timed(parsed.transcripts[0].tokens)) == ([("2", 1, "Hi")], [("Hi", 1, 1.5)])
    assert "secret" not in repr(parsed)


def test_rev_punctuation_and_unknowns_are_no_words():
    elements = [{"type": "text", "value": "Hi", "ts": 1, "end_ts": 2}, {"type": "punct", "value": " "}]
    elements.append({"type": "unknown", "value": "<inaudible>"})
    assert timed(tokens({"monologues": [{"speaker": 0, "elements": elements}]})) == [("Hi", 1, 2)]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (
            {"status": "error", "error": "No https://example.com/a?Signature=secret", "audio_url": "", "words": None},
            "No ",
        ),
        ({"status": "processing", "audio_url": "", "words": None}, "not finished"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "FAILED", "FailureReason": "Bad rate"}}, "failed.*Bad rate"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "COMPLETED", "TranscriptionJobName": "a"}}, "Download"),
        ({"name": "1", "done": True, "error": {"code": 3, "message": "Bad encoding"}}, "failed.*Bad encoding"),
        ({"name": "1", "metadata": {"@type": "speech"}}, "not finished"),
        ({"err_code": "INVALID_AUTH", "err_msg": "Bad key"}, "failed.*Bad key"),
        ({"status": "Failed", "properties": {"error": {"message": "Bad data"}}}, "failed.*Bad data"),
        ({"status": "failed", "failure_detail": "Bad media"}, "failed.*Bad media"),
        ({"RecognitionStatus": "NoMatch"}, "NoMatch"),
    ],
)
def test_a_reply_that_is_no_transcript_says_why(reply, message):
    with pytest.raises(InputError, match=message) as error:
        parse(reply)
    assert "secret" not in str(error.value)
