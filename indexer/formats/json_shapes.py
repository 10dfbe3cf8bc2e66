"""The JSON formats that are lists of timed words or cues, told apart only by the names of their keys."""

from dataclasses import dataclass

NOWHERE = "\0"
"""A path that no document has."""


@dataclass(frozen=True)
class Shape:
    """Each field is a path for `Node.at`. What a word lacks, it takes from its segment."""

    name: str
    signs: tuple[str, ...]
    """The document has all of these."""
    segments: str
    """The list of turns, cues or words."""
    text: str
    start: str
    end: str = NOWHERE
    duration: str = NOWHERE
    words: str = NOWHERE
    """In a segment."""
    word_times: tuple[str, str] | None = None
    """Where a word's start and end have other keys than a segment's. They then count from the segment's start."""
    per_second: float | None = 1
    """None if the times themselves must tell."""
    speaker: str = NOWHERE
    confidence: str = NOWHERE
    channel: str = NOWHERE
    recording: str = NOWHERE
    language: str = NOWHERE
    """In the document."""
    unspoken: tuple[str, tuple[str, ...]] = (NOWHERE, ())
    """A word's kind, and the kinds that nobody said."""
    are_captions: bool = False


SHAPES = (
    Shape(
        "rev",
        ("monologues.0.elements",),
        "monologues",
        *("value", "ts", "end_ts"),
        words="elements",
        speaker="speaker",
        confidence="confidence",
        unspoken=("type", ("punct", "unknown")),
    ),
    Shape(
        "elevenlabs",
        ("words.0.type|transcripts.0.words", "language_code|transcripts.0.language_code"),
        "transcripts|words",
        *("text", "start", "end"),
        words="words",
        speaker="speaker_id",
        channel="channel_index",
        language="language_code|transcripts.0.language_code",
        unspoken=("type", ("spacing", "audio_event")),
    ),
    Shape(
        "speechmatics",
        ("results.0.start_time", "results.0.alternatives.0.content"),
        "results",
        *("alternatives.0.content", "start_time", "end_time"),
        speaker="alternatives.0.speaker",
        confidence="alternatives.0.confidence",
        channel="channel",
        language="results.0.alternatives.0.language|metadata.transcription_config.language",
        unspoken=("type", ("punctuation", "speaker_change")),
    ),
    Shape(
        "gladia",
        ("result.transcription.utterances|transcription.utterances",),
        "result.transcription.utterances|transcription.utterances",
        *("word|text", "start", "end"),
        words="words",
        speaker="speaker",
        confidence="confidence",
        channel="channel",
        language="result.transcription.languages.0|transcription.languages.0",
    ),
    Shape(
        "aws-call-analytics",
        ("Transcript.0.Content",),
        "Transcript",
        *("Content", "BeginOffsetMillis", "EndOffsetMillis"),
        words="Items",
        per_second=1000,
        speaker="ParticipantRole|ParticipantId",
        confidence="Confidence",
        language="LanguageCode",
        unspoken=("Type", ("punctuation",)),
    ),
    Shape(
        "podcast",
        ("segments.0.body",),
        "segments",
        *("body", "startTime", "endTime"),
        per_second=None,
        speaker="speaker",
    ),
    Shape(
        "youtube-json3",
        ("events.0.tStartMs",),
        "events",
        *("utf8", "tStartMs"),
        duration="dDurationMs",
        words="segs",
        word_times=("tOffsetMs", NOWHERE),
        per_second=1000,
        are_captions=True,
    ),
    Shape(
        "nemo",
        ("0.audio_filepath|audio_filepath", "0.pred_text|0.text|pred_text|text"),
        "",
        *("word|pred_text|text", "offset"),
        duration="duration",
        words="word",
        word_times=("start", "end"),
        recording="audio_filepath",
    ),
    Shape(
        "youtube-transcript-api",
        ("0.text|snippets.0.text", "0.start|snippets.0.start", "0.duration|snippets.0.duration"),
        "snippets|",
        *("text", "start"),
        duration="duration",
        per_second=None,
        language="language_code",
        are_captions=True,
    ),
)

# Any other list of timed texts, such as AssemblyAI's words or sentences saved alone, or a script's own.
ANY = Shape(
    "timed-json",
    (),
    "segments|sentences|paragraphs|utterances|transcript|transcription|captions|subtitles|cues|results|items|words|data|",
    text="word|text|content|transcript|sentence|body|value|token",
    start="start|start_time|startTime|start_ms|startMs|begin|from|offset|timestamp.0|timestamp|time",
    end="end|end_time|endTime|end_ms|endMs|stop|to|timestamp.1",
    duration="duration|dur",
    words="words",
    per_second=None,
    speaker="speaker|speaker_id|speaker_label|speaker_name|speakerName",
    confidence="confidence|probability",
    language="language|language_code",
)
BY_NAME = {shape.name: shape for shape in (*SHAPES, ANY)}
