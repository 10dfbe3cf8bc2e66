"""SRT and WebVTT, with the repeats of rolling and highlighted captions taken out."""

import html
import re
from dataclasses import dataclass, field
from itertools import pairwise

from saidwhen.indexer.errors import quoted
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, cue, in_time_order, span
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript

# YouTube holds a finished line for 10 ms, and gives a word no end but the start of the next, however late.
HOLD_SECONDS = 0.05
LONGEST_WORD_SECONDS = 1.0
MOST_ROLLING_LINES = 4

_TIMING = re.compile(r"\s*+(-?[0-9][^\s>]*?)\s*+--?>\s*+(\S*)")
_CLOCK = re.compile(r"(?:([0-9]{1,4}):)?([0-9]{1,3}):([0-9]{1,2})(?:[.,:]([0-9]{1,9}))?")
_OTHER_BLOCK = re.compile(r"NOTE(?:\s|$)|STYLE\s*$|REGION\s*$")
_WORD_TIME = re.compile(r"<((?:[0-9]+:)?[0-9]+:[0-9]+\.[0-9]+)>")
_MARKUP = re.compile(r"<rt>[^<]*(?:</rt>)?|</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>|^\[?((?i:speaker)[ _]?\w{1,3})\]?:")
_HIGHLIGHT = re.compile(r"<u>([^<]*)</u>")
_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
_DASH_OR_ASIDE = re.compile(r"^[-–—](?![0-9])\s*|^\([^()]*\)$")


@dataclass
class _Cue:
    start: Seconds
    end: Seconds
    line_number: int
    lines: list[str] = field(default_factory=list)


def clock(text: str) -> Seconds:
    """`01:02:03,450` or `02:03.450`."""
    match = _CLOCK.fullmatch(text)
    if not match:
        raise FormatError(f"{quoted(text)} is not a time such as 00:01:02,500")
    hours, minutes, seconds, fraction = match.groups("0")
    return float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")


def read(source: TextFile) -> list[Transcript]:
    is_vtt = source.text.lstrip().startswith("WEBVTT")
    cues = _cues(source, is_vtt)
    if not cues:
        raise FormatError("there are no cues here. Each needs a line like 00:00:01,000 --> 00:00:02,500")
    cues = _highlighted_words(cues)
    rolling = _is_rolling(cues)
    if rolling:
        cues = _new_lines(cues)
    word_timed = rolling and _WORD_TIME.search(source.text) is not None
    tokens = [token for one in source.visit((it.line_number, it) for it in cues) for token in _tokens(one, word_timed)]
    language = _LANGUAGE.search(source.text.partition("-->")[0]) if is_vtt else None
    return [Transcript(tuple(_without_overlaps(in_time_order(tokens))), language=language[1] if language else "")]


def _cues(source: TextFile, is_vtt: bool) -> list[_Cue]:
    """Cut at the timing lines: real files have blank lines inside cues, and none between them."""
    cues: list[_Cue] = []
    in_other_block = False
    previous = ""
    for line in source.lines():
        if (timing := _TIMING.match(line)) and ":" in timing[1]:
            if cues:
                _drop_identifier(cues[-1].lines, is_vtt)
            start, end = span(clock(timing[1]), clock(timing[2]))
            cues.append(_Cue(start or 0.0, end or 0.0, source.line_number))
            in_other_block = False
        elif "-->" in line and re.search("[0-9]:[0-9]", line) and not in_other_block:
            raise FormatError("a cue's times are written as 00:00:01,000 --> 00:00:02,500")
        elif line.strip() and (in_other_block or (is_vtt and not previous.strip() and _OTHER_BLOCK.match(line))):
            in_other_block = True
        else:
            in_other_block = False
            if cues:
                cues[-1].lines.append(line)
        previous = line
    for one in cues:
        one.lines = [line.strip() for line in one.lines if _plain(line)]
    return cues


def _drop_identifier(lines: list[str], is_vtt: bool) -> None:
    """Take the next cue's number or name off the end of this cue's text."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if not filled:
        return
    last = filled[-1]
    adjoins, after_blank = last == len(lines) - 1, last > 0 and not lines[last - 1].strip()
    if lines[last].strip().isdecimal():
        is_identifier = (adjoins and (after_blank or not is_vtt)) or (after_blank and len(filled) > 1)
    else:
        is_identifier = is_vtt and adjoins and after_blank and (len(filled) > 1 or not lines[last - 1])
    if is_identifier:
        del lines[last:]


def _plain(line: str) -> str:
    return " ".join(_MARKUP.sub("", line).split())


def _highlighted_words(cues: list[_Cue]) -> list[_Cue]:
    """Whisper's `--highlight_words` repeats a caption for each of its words, with that word underlined."""
    if not any("<u>" in line for one in cues for line in one.lines):
        return cues
    texts = [_plain(" ".join(one.lines)) for one in cues]
    if 2 * sum(first == second for first, second in pairwise(texts)) < len(cues) - 1 or len(cues) < 2:
        return cues
    for one in cues:
        one.lines = _HIGHLIGHT.findall(" ".join(one.lines))
    return cues


def _repeated_lines(earlier: _Cue, later: _Cue) -> int:
    """How many of a cue's first lines were the last lines of the cue before."""
    old = [_plain(line) for line in earlier.lines[-MOST_ROLLING_LINES:]]
    new = [_plain(line) for line in later.lines[:MOST_ROLLING_LINES]]
    holds = len(later.lines) == 1 or later.end - later.start <= HOLD_SECONDS
    most = min(len(old), len(new), len(later.lines) - (not holds))
    return next((count for count in range(most, 0, -1) if old[-count:] == new[:count]), 0)


def _is_rolling(cues: list[_Cue]) -> bool:
    """Someone who says the same thing twice is not enough: lines must scroll up, and in most cues that could."""
    could = [
        (a, b) for a, b in pairwise(cues) if a.lines and b.lines and (b.lines[1:] or b.end - b.start <= HOLD_SECONDS)
    ]
    return 2 * sum(_repeated_lines(earlier, later) > 0 for earlier, later in could) > len(could)


def _new_lines(cues: list[_Cue]) -> list[_Cue]:
    fresh = cues[:1]
    for earlier, later in pairwise(cues):
        repeated = _repeated_lines(earlier, later)
        lines = [line for index, line in enumerate(later.lines) if index >= repeated or _WORD_TIME.search(line)]
        fresh.append(_Cue(later.start, later.end, later.line_number, lines))
    return fresh


def _tokens(one: _Cue, word_timed: bool) -> list[Token]:
    voices = [voice for line in one.lines for voice in _VOICE.findall(line)]
    speaker = "".join(voices[0]).strip() if len(set(voices)) == 1 else None
    text = " ".join(_DASH_OR_ASIDE.sub("", _VOICE.sub("", line).strip()) for line in one.lines)
    parts = _WORD_TIME.split(text)
    starts = [one.start, *(max(span(clock(time), None)[0] or 0.0, one.start) for time in parts[1::2])]
    tokens = []
    for part, start, end in zip(parts[::2], starts, [*starts[1:], one.end], strict=True):
        speech = html.unescape(_MARKUP.sub("", part))
        if (word_timed or len(parts) > 1) and len(speech.split()) == 1:
            end = min(end, start + LONGEST_WORD_SECONDS)
        tokens += cue(speech, start, max(start, end), speaker=speaker)
    return tokens


def _without_overlaps(tokens: list[Token]) -> list[Token]:
    """Where captions as a rule stay up during the next one, their speech ends when the next begins."""
    overlaps = [(a.start or 0) < (b.start or 0) < (a.end or 0) for a, b in pairwise(tokens)]
    if 2 * sum(overlaps) <= len(overlaps) or len(overlaps) < 2:
        return tokens
    pairs = zip(pairwise(tokens), overlaps, strict=True)
    return [*(a._replace(end=b.start) if overlap else a for (a, b), overlap in pairs), tokens[-1]]
