"""The one reader of the formats in json_shapes.py."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import PureWindowsPath

from saidwhen.indexer.formats.cues import LONGEST_WORD_SECONDS, Cue, to_tokens
from saidwhen.indexer.formats.json_shapes import ANY, SHAPES, Shape
from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import (
    PACE_TOKENS,
    SLOWEST_WORD_SECONDS,
    FormatError,
    channel_numbers,
    clock,
    count_words,
    cue,
    word,
)
from saidwhen.indexer.formats.word_pieces import joined
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds, Token, Transcript

WORD_SECONDS = 0.4


def shape_of(root: Node) -> Shape | None:
    return next((it for it in SHAPES if all(root.at(sign).value is not None for sign in it.signs)), None)


def holds_timed_texts(root: Node) -> bool:
    first = root.at(ANY.segments).at("0")
    return isinstance(first.at(ANY.text).value, str) and isinstance(first.at(ANY.start).value, int | float | str)


def units_a_second(segments: Sequence[Node], shape: Shape = ANY, usual: float = 1) -> float:
    """1,000 if no speech could be so slow in seconds, 1 if none could be so fast in milliseconds, or else `usual`."""
    sample = [it for it in islice(segments, PACE_TOKENS) if _number(it.at(shape.start)) is not None]
    starts, length, words = [it.at(shape.start).number() or 0.0 for it in sample], 0.0, 0
    for segment, start, following in zip(sample, starts, [*starts[1:], None], strict=False):
        end, duration = (_number(segment.at(it)) for it in (shape.end, shape.duration))
        end = end if end is not None else start + duration if duration is not None else following
        if end is not None and isinstance(text := segment.at(shape.text).value, str):
            length, words = length + end - start, words + count_words(text)
    return usual if length <= 0 else 1000 if length >= SLOWEST_WORD_SECONDS * words else 1


def read(root: Node, shape: Shape) -> list[Transcript]:
    segments = list(found) if isinstance((found := root.at(shape.segments)).value, list) else [found]
    per_second = shape.per_second or units_a_second(segments, shape)
    parts: dict[str, dict[str, list[Token]]] = defaultdict(lambda: defaultdict(list))
    speaker = None
    for segment in segments:
        # In a podcast's, a speaker holds until the next.
        speaker = segment.at(shape.speaker).label() or (speaker if shape.name == "podcast" else None)
        recording = PureWindowsPath(segment.at(shape.recording).text()).name
        channel = segment.at(shape.channel).label() or DEFAULT_CHANNEL
        parts[recording][channel] += _tokens(segment, shape, per_second, speaker)
    language = root.at(shape.language).value
    return [
        Transcript(
            tuple(_finished(channels[name], shape)),
            channel=channel,
            recording=recording,
            language=language if isinstance(language, str) and language.isprintable() else "",
        )
        for recording, channels in parts.items()
        for name, channel in sorted(channel_numbers(channels).items())
    ]


def _tokens(segment: Node, shape: Shape, per_second: float, speaker: str | None) -> list[Token]:
    start, end = _times(segment, shape.start, shape.end, shape.duration, per_second)
    listed = segment.at(shape.words)
    words = [it for it in listed if _is_spoken(it, shape)] if isinstance(listed.value, list) else []
    own = shape.word_times or (shape.start, shape.end)
    if not any(it.at(own[0]).value is not None for it in words):
        texts = [it.at(shape.text).text() for it in words] if shape.word_times else []
        text = segment.at(shape.text).value if _is_spoken(segment, shape) else ""
        text = segment.at(shape.text).text() if text else "".join(texts) if shape.are_captions else ""
        text = text or " ".join(it.at(shape.text).text() for it in words)
        if shape.are_captions and start is not None:
            return [Token(text, start, end)]
        return cue(text, start, end, confidence=segment.at(shape.confidence).number(), speaker=speaker)
    tokens = []
    for item in words:
        first, last = _times(item, *own, shape.duration, per_second)
        if shape.word_times:
            origin = start or 0.0
            first, last = item.span(origin + (first or 0.0), origin + (last or first or 0.0))
        details = {
            "confidence": item.at(shape.confidence).number(),
            "speaker": item.at(shape.speaker).label() or speaker,
        }
        tokens += word(item.at(shape.text).text(), first, last, **details)
    return tokens


def _is_spoken(item: Node, shape: Shape) -> bool:
    key, kinds = shape.unspoken
    return item.at(key).value not in kinds


def _times(node: Node, start: str, end: str, duration: str, per_second: float) -> tuple[Seconds | None, Seconds | None]:
    first, last, length = (seconds(node.at(path), per_second) for path in (start, end, duration))
    if first is None and length is not None:
        first = 0.0
    return node.span(first, last if last is not None or first is None or length is None else round(first + length, 3))


def seconds(node: Node, per_second: float) -> Seconds | None:
    if not (isinstance(node.value, str) and ":" in node.value):
        return node.number(per_second)
    try:
        return clock(node.value)
    except FormatError as error:
        raise node.error(str(error)) from None


def _number(node: Node) -> float | None:
    """None for a clock reading, whose unit is in no doubt."""
    is_digits = isinstance(node.value, str) and node.value.replace(".", "", 1).isdecimal()
    return node.number() if is_digits or isinstance(node.value, int | float) else None


def _finished(tokens: list[Token], shape: Shape) -> list[Token]:
    tokens = list(_with_ends(tokens))
    if shape.are_captions and all(it.start is not None for it in tokens):
        return to_tokens([Cue(it.start or 0.0, it.end or 0.0, it.text.split("\n")) for it in tokens])
    # Of a script without spaces, a service's word is a character or two.
    return joined(tokens, spaces_mark_words=False) if all(len(it.text) <= 2 for it in tokens[:20]) else tokens


def _with_ends(tokens: Sequence[Token]) -> Iterator[Token]:
    """What has only a start lasts until the next begins, but no longer than it can take to say."""
    for token, following in pairwise([*tokens, None]):
        if token and token.start is not None and token.start == token.end:
            words = count_words(token.text)
            room = WORD_SECONDS * words if not following or following.start is None else following.start - token.start
            token = token._replace(end=round(token.start + max(0, min(room, LONGEST_WORD_SECONDS * words)), 3))
        if token:
            yield token
