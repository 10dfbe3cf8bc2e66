"""The rules that every reader's tokens obey."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from saidwhen.indexer.errors import InputError, TooLargeError, quoted
from saidwhen.indexer.model.transcript import Alternative, Seconds, Token, Transcript

# One segment's n-best list, best first.
Hypotheses = list[list[Token]]
Times = tuple[Seconds | None, Seconds | None]

MAX_TOKENS = 10_000_000
MAX_TOKEN_CHARACTERS = 100_000
MAX_SECONDS = 500 * 3600.0
MAX_ALTERNATIVES = 20
MAX_RANKS = 10
# No speech is slower or faster than this. So many tokens tell.
SLOWEST_WORD_SECONDS, FASTEST_WORDS_A_SECOND = 60, 30
LEAST_PACE_TOKENS, PACE_TOKENS = 5, 200

# Rounded posteriors, and Julius's sums of them, pass 1 by a little.
_LARGEST_PROBABILITY = 1.1
_EARLIEST_START = -1.0

MARKER_STARTS = "<[{%@!+*"
_MARKER = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|%[A-Za-z]+|@|![A-Z_]+|\+\+\w+\+\+|\*+[.,?!]?")
_SOUND = re.compile(r"\[[^\[\]]{0,80}\]:?|[♪♫]|>>+")
_CLOCK = re.compile(r"(?:(?:([0-9]{1,4}):)?([0-9]{1,4}):(?=[0-9]{1,2}\b))?([0-9]{1,6})(?:[.,:]([0-9]{1,9}))?")
_CHANNEL = re.compile(r"(?:ch(?:annel)?[_-]?)?([0-9]{1,4})")


class FormatError(ValueError):
    """What is wrong, but not yet where: `TextFile` or `Node` adds the file and the place."""


def is_marker(text: str) -> bool:
    """Whether a recognizer's word stands for silence, noise or a masked word: `<unk>`, `[noise]`, `%HESITATION`."""
    return _MARKER.fullmatch(text) is not None


def cue(text: str, start: Seconds | None, end: Seconds | None, **details: Any) -> list[Token]:
    """One token for a stretch of text that has times only at its ends, or none if nothing was said."""
    speech = " ".join(part for part in _SOUND.sub(" ", text).split() if not is_marker(part))
    if start is None:
        return [Token(part, **details) for part in speech.split()]
    return [Token(speech, start, end, **details)] if any(map(str.isalnum, speech)) else []


def word(text: str, start: Seconds | None, end: Seconds | None, **details: Any) -> list[Token]:
    """One token, or none for a marker."""
    text = text.strip()
    return [Token(text, start, end, **details)] if text and not is_marker(text) else []


def ranked(segments: Sequence[Hypotheses], **details: Any) -> list[Transcript]:
    """Whole transcripts from each segment's n-best list. Where a list is short, its best fills the lower ranks."""
    segments = [segment for segment in segments if segment]
    return [
        Transcript(
            tuple(token for segment in segments for token in segment[index if index < len(segment) else 0]),
            rank=index + 1,
            **details,
        )
        for index in range(min(max(map(len, segments), default=1), MAX_RANKS))
    ]


def number(text: str) -> float:
    """A finite number, with a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        raise FormatError(f"{quoted(text)} is not a number") from None
    if not math.isfinite(value):
        raise FormatError(f"{quoted(text)} is not a finite number")
    return value


def clock(text: str) -> Seconds:
    """`01:02:03,450`, `02:03.450` or `3.450`."""
    if not (match := _CLOCK.fullmatch(text)):
        raise FormatError(f"{quoted(text)} is not a time such as 00:01:02,500")
    hours, minutes, seconds, fraction = match.groups("0")
    return float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")


def to_clock(seconds: Seconds) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def span(start: Seconds | None, end: Seconds | None) -> Times:
    """Both times or neither, with a writer's small slips mended."""
    start, end = end if start is None else start, start if end is None else end
    if start is None or end is None:
        return None, None
    if not (_EARLIEST_START <= start <= MAX_SECONDS and _EARLIEST_START <= end <= MAX_SECONDS):
        raise FormatError(f"times must lie between 0 and {MAX_SECONDS:,.0f} seconds")
    start = start if start > 0 else 0.0
    return start, end if end > start else start


def channel_numbers(names: Iterable[str]) -> dict[str, str]:
    """Our name for each of one recording's channels, so that `A`, `1`, `ch_0` and `left` all meet as "1"."""
    plain = {name: name.strip().lower() for name in names}
    digits = {name: int(match[1]) for name, text in plain.items() if (match := _CHANNEL.fullmatch(text))}
    from_zero = 0 in digits.values() or any(plain[name].startswith("ch_") for name in digits)
    numbers = {name: value + from_zero for name, value in digits.items()}
    for name, text in plain.items():
        if text in ("l", "left", "r", "right"):
            numbers[name] = 1 if text[0] == "l" else 2
        elif len(text) == 1 and "a" <= text <= "h":
            numbers[name] = ord(text) - ord("a") + 1
    first_free = max(numbers.values(), default=0) + 1
    numbers |= {name: value for value, name in enumerate(sorted(plain.keys() - numbers.keys()), first_free)}
    return {name: str(value) for name, value in numbers.items()}


def best_of(rivals: Iterable[Token]) -> Token | None:
    """The likeliest word of a bin, with the others as its alternatives. Empty text means that nothing was said.

    Where nothing is likeliest the token's text is empty, so that its rivals stay in the network and off the best path.
    """
    ranked = sorted(rivals, key=lambda rival: -(rival.confidence or 0.0))[: MAX_ALTERNATIVES + 1]
    if not any(rival.text for rival in ranked):
        return None
    others = tuple(Alternative(rival.text, rival.confidence, rival.phonemes) for rival in ranked[1:])
    return ranked[0]._replace(alternatives=others)


def shifted(tokens: Iterable[Token], by: Seconds) -> list[Token]:
    return [it if it.start is None else it._replace(start=by + it.start, end=by + (it.end or 0.0)) for it in tokens]


def in_time_order(tokens: list[Token]) -> list[Token]:
    """Sorted by start, if every token has one."""
    return tokens if None in map(attrgetter("start"), tokens) else sorted(tokens, key=attrgetter("start"))


def check_pace(tokens: Sequence[Token], name: str) -> None:
    """Times in another unit than their format's would put every hit a thousand times too late or too early."""
    timed = [it for it in tokens[:PACE_TOKENS] if it.start is not None and it.end]
    paces = sorted(((it.end or 0) - (it.start or 0)) / count_words(it.text) for it in timed)
    if len(paces) >= LEAST_PACE_TOKENS and paces[len(paces) // 2] >= SLOWEST_WORD_SECONDS:
        raise InputError(f"{name}: a word would last {paces[len(paces) // 2]:,.0f} s. Are the times in milliseconds?")
    words, end = sum(count_words(it.text) for it in timed), max((it.end or 0 for it in timed), default=0)
    if len(timed) >= LEAST_PACE_TOKENS and words > FASTEST_WORDS_A_SECOND * end:
        raise InputError(f"{name}: {words:,} words would take {end:g} s. Are the times in the format's own unit?")


def count_words(text: str) -> int:
    """At least one. Where there are no spaces, by its length."""
    return max(1, text.strip().count(" ") + 1, len(text) // 12)


def too_many_tokens(name: str) -> TooLargeError:
    return TooLargeError(f"{name}: more than the limit of {MAX_TOKENS:,} tokens or lines. Split the file")


def finished(transcripts: Sequence[Transcript], name: str) -> tuple[Transcript, ...]:
    """A reader's transcripts, checked against the limits and cleared of times and confidences that mean nothing."""
    count = sum(len(transcript.tokens) for transcript in transcripts)
    if count == 0:
        raise InputError(f"{name}: there are no words in this file. Check that the recognizer heard any speech")
    if count > MAX_TOKENS:
        raise too_many_tokens(name)
    return tuple(replace(transcript, tokens=_finished_tokens(transcript.tokens, name)) for transcript in transcripts)


def _finished_tokens(tokens: tuple[Token, ...], name: str) -> tuple[Token, ...]:
    rivals = [rival for token in tokens for rival in token.alternatives]
    words: list[Token | Alternative] = [*tokens, *rivals]
    longest = max(map(attrgetter("text"), words), key=len, default="")
    if len(longest) > MAX_TOKEN_CHARACTERS:
        raise TooLargeError(
            f"{name}: a token is longer than the limit of {MAX_TOKEN_CHARACTERS:,} characters: {quoted(longest)}"
        )
    if not any(map(attrgetter("end"), tokens)) and any(token.end is not None for token in tokens):
        tokens = tuple(token._replace(start=None, end=None) for token in tokens)
    confidences = set(map(attrgetter("confidence"), words)) - {None}
    if not confidences or (min(confidences) >= 0 and 0 < max(confidences) <= 1):
        return tokens
    probabilities = min(confidences) >= 0 and 0 < max(confidences) <= _LARGEST_PROBABILITY

    def mended(confidence: float | None) -> float | None:
        return min(confidence, 1.0) if probabilities and confidence is not None else None

    return tuple(
        token._replace(
            confidence=mended(token.confidence),
            alternatives=tuple(rival._replace(confidence=mended(rival.confidence)) for rival in token.alternatives),
        )
        for token in tokens
    )
