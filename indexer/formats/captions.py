"""SRT, WebVTT and SBV, which have a line of times above each cue. No library keeps voices and words' times."""

import re

from saidwhen.indexer.formats.cues import Cue, to_tokens
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, clock, span
from saidwhen.indexer.model.transcript import Seconds, Transcript
from saidwhen.indexer.patterns import pattern

SBV_TIMING = r"[ \t]*([0-9]+:[0-9]+:[0-9]+\.[0-9]+),([0-9]+:[0-9]+:[0-9]+\.[0-9]+)[ \t]*$"
EXPECTED = "a cue's times are written as 00:00:01,000 --> 00:00:02,500"

_TIMING = pattern(rf"\s*+(-?[0-9][^\s>]*?)\s*+--?>\s*+(\S*)|{SBV_TIMING}")
_OTHER_BLOCK = pattern(r"NOTE(?:\s|$)|STYLE\s*$|REGION\s*$")
_LANGUAGE = pattern(r"^Language: *(\S+)", re.MULTILINE)
# Teams wrote 90 ms as `.90`.
_UNPADDED = pattern(r"[0-9]+:[0-9]:[0-9]+\.[0-9]{1,3} --> ")


def read(source: TextFile) -> list[Transcript]:
    is_vtt = source.text.lstrip().startswith("WEBVTT")
    if not (cues := _cues(source, is_vtt)):
        raise source.first_skip() or FormatError(f"there are no cues here: {EXPECTED}")
    language = _LANGUAGE.search(source.text.partition("-->")[0]) if is_vtt else None
    return [Transcript(tuple(to_tokens(cues)), language=language[1] if language else "")]


def _cues(source: TextFile, is_vtt: bool) -> list[Cue]:
    """Cut at the timing lines: real files have blank lines inside cues, and none between them."""
    cues, lines, is_unpadded = [], list[str](), _UNPADDED.search(source.text[:1000]) is not None
    in_other_block, previous = False, ""
    for line in source.lines():
        timing = _TIMING.match(line)
        timing = timing if timing and re.search("[:.,]", timing[1] or timing[3]) else None
        if timing or ("-->" in line and re.search("[0-9]:[0-9]", line) and not in_other_block):
            _drop_identifier(lines, is_vtt)
            lines, in_other_block = [], False
            try:
                if not timing:
                    raise FormatError(EXPECTED)
                start, end = span(*(_seconds(it, is_unpadded) for it in timing.groups() if it is not None))
                cues.append(Cue(start or 0.0, end or 0.0, lines))
            except FormatError as error:
                source.skip("this cue", error)
        elif line.strip() and (in_other_block or (is_vtt and not previous.strip() and _OTHER_BLOCK.match(line))):
            in_other_block = True
        else:
            in_other_block = False
            lines += line.split("[br]")
        previous = line
    return cues


def _seconds(text: str, is_unpadded: bool) -> Seconds:
    whole, point, fraction = text.partition(".")
    return clock(f"{whole}.{fraction.zfill(3)}" if is_unpadded and point else text)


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
