"""Prose, Markdown and meetings' transcripts. Clock readings give times, labels give speakers, and neither is speech."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from saidwhen.indexer.formats import plain_lines
from saidwhen.indexer.formats.labels import USUAL_SHARE, Line, are_names_above, is_name, split_labels, split_turns
from saidwhen.indexer.formats.plain_lines import CLOCK, TO
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import MAX_TOKEN_CHARACTERS, MAX_TOKENS, clock, cue, shifted, span, too_many_tokens
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript
from saidwhen.indexer.patterns import pattern

# Speech is taken to last until the next reading, but no longer than slow speech would.
SLOW_CHARACTER_SECONDS, CHARACTER_SECONDS, FAST_CHARACTER_SECONDS = 0.1, 0.07, 0.04
TITLE_CHARACTERS = 500
# A transcript that begins later than this has times of day, as Zoom's saved captions do.
LATEST_START_SECONDS = 6 * 3600
# Chapters and verses look like `Name 3:16` too, but they don't start at the beginning.
LATEST_BARE_START_SECONDS = 120

_TIMES = rf"(?P<start>{CLOCK})(?:{TO}(?P<end>{CLOCK}))?"
_READING = rf"(?P<open>[\[(<#]\s?)?{_TIMES}(?(open)\s?[\])>#]|(?![0-9]|\s?[AaPp]\.?[Mm]\b))"
_READING_FIRST = pattern(rf"{_READING}(?(open)|(?=[\s:|]|$))\s*[-–—:|]?\s*")
_NAME_FIRST = pattern(
    rf"\[?(?P<name>[^\[\]:\t]{{1,60}}?)\]?(?P<gap>:?(?: [-–—|•@])?\s+|\s*(?=[\[(])){_READING}(?P<colon>:)?\s*"
)
_INLINE = pattern(
    r"(?=[\[(][0-9]{1,3}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{1,6})?[\])]|\[[0-9]{1,3}:[0-5][0-9](?:\.[0-9]{1,6})?\])"
)
# `(3:16)` is a reading only in a line that begins with one.
_IN_PARENTHESES = pattern(r"(?=\([0-9]{1,3}:[0-5][0-9](?::[0-9]{2})?\))")
_HEADING = pattern(r"#{1,6}\s+")


class _Reading(NamedTuple):
    start: Seconds
    end: Seconds | None
    speaker: str | None
    is_plain: bool
    """Whether it is set apart from the speech, so that it can't be a time of day that somebody named."""


class _Stretch(NamedTuple):
    """What follows one reading."""

    reading: _Reading | None
    lines: list[str]
    """An empty one parts two paragraphs."""


def read(source: TextFile) -> list[Transcript]:
    if source.text.count(" ") > MAX_TOKENS:
        raise too_many_tokens(source.name)
    preamble, *timed = stretches = _stretches(source)
    first = timed[0].reading if timed else None
    size, rest = (sum(len(line) for it in own for line in it.lines) for own in ([preamble], timed))
    if first and (
        (first.speaker and size < max(rest, TITLE_CHARACTERS)) or first.start < FAST_CHARACTER_SECONDS * size
    ):
        preamble.lines.clear()  # a title: nobody is named for it, or there was no time to say it
    paragraphs = [_paragraphs(it.lines) for it in stretches]
    labelled = iter(split_turns(split_labels([it for own in paragraphs for it in own], not _name_speakers(timed))))
    tokens, speaker = list[Token](), None
    for (reading, _), own, (following, _) in zip(stretches, paragraphs, [*timed, _Stretch(None, [])], strict=True):
        speaker, spoken = (reading and reading.speaker) or speaker, []
        for line in (line for _ in own for line in next(labelled)):
            speaker = line.speaker or speaker
            spoken += [Line(speaker, line.text)] if line.text else []
        tokens += _timed(spoken, reading, following) if timed else _untimed(spoken)
    return [Transcript(tuple(_from_the_first_reading(tokens, source)))]


def has_times(source: TextFile) -> bool:
    return len(_stretches(source)) > 1


def _stretches(source: TextFile) -> list[_Stretch]:
    """The first has what comes before any reading."""
    lines = _with_readings_set_apart(list(plain_lines.lines(source)))
    parts = [part for line in lines for part in _parts(line)]
    times = _times_among(parts)
    stretches = [_Stretch(None, [])]
    for at, (reading, rest, whole) in enumerate(parts):
        if at in times:
            stretches.append(_Stretch(reading, [rest]))
        elif not _HEADING.match(whole):
            stretches[-1].lines.append(whole)
    return _with_names_above(stretches)


def _with_readings_set_apart(lines: list[str]) -> list[str]:
    """`John 3:16 says` is speech, unless most lines begin so."""
    found = [
        it if (it := _NAME_FIRST.match(line)) and it["gap"] == " " and is_name(it["name"]) else None for line in lines
    ]
    if sum(map(bool, found)) < max(3, USUAL_SHARE * sum(map(bool, lines))):
        return lines
    return [f"{it['name']} {line[it.end('name') :]}" if it else line for line, it in zip(lines, found, strict=True)]


def _times_among(parts: Sequence[tuple[_Reading | None, str, str]]) -> set[int]:
    """Which parts' readings are times in the recording, and not something that was said."""
    found = [(at, reading) for at, (reading, _, _) in enumerate(parts) if reading]
    if len(found) == 1:
        _, rest, whole = parts[at := found[0][0]]
        if rest and not whole.startswith("[") and not found[0][1].speaker and any(it[2] for it in parts[:at]):
            return set()
    out_of_step = {
        at
        for (_, low), (at, own), (_, high) in zip(found, found[1:], found[2:], strict=False)
        if not own.is_plain and low.start <= high.start and not low.start <= own.start <= high.start
    }
    return {at for at, _ in found} - out_of_step if _are_times([it for _, it in found]) else set()


def _are_times(readings: Sequence[_Reading]) -> bool:
    if not readings or any(it.is_plain for it in readings):
        return bool(readings)
    names = [it.speaker for it in readings if it.speaker]
    if names and len(set(names)) == len(names) and readings[0].start > LATEST_BARE_START_SECONDS:
        return False
    return 2 * sum(one.start <= other.start for one, other in pairwise(readings)) > max(1, len(readings) - 1)


def _from_the_first_reading(tokens: list[Token], source: TextFile) -> list[Token]:
    starts = [it.start for it in tokens if it.start is not None]
    if not starts or (first := min(starts)) < LATEST_START_SECONDS:
        return tokens
    source.skipped.append("the hours before its first clock reading, which is taken for the time of day when it began")
    return shifted(tokens, -first)


def _parts(line: str) -> Iterator[tuple[_Reading | None, str, str]]:
    """Each part's reading, what follows that, and the part whole. A reading in brackets may stand anywhere."""
    if ":" not in line:
        yield None, line, line
        return
    reading, rest = _reading(_HEADING.sub("", line, 1) if _HEADING.match(line) else line)
    first, *others = (_IN_PARENTHESES if _IN_PARENTHESES.match(line) else _INLINE).split(rest)
    yield (
        reading,
        "" if _HEADING.match(line) and not is_name(first) else first.strip(),
        line if reading else first.strip(),
    )
    for part in others:
        yield *_reading(part.strip()), part


def _reading(text: str) -> tuple[_Reading | None, str]:
    found, name = _READING_FIRST.match(text), None
    if not found and (found := _NAME_FIRST.match(text)):
        name, is_apart = found["name"].strip(), len(found["gap"]) > 1 or found["gap"] == "\t" or found["open"]
        is_last = found.end() == len(text)
        is_label = is_name(name) or (is_apart and is_last and len(name.split()) <= 3)
        found = found if is_label and (is_last or is_apart or found["colon"]) else None
    if not found:
        return None, text
    start, end = span(clock(found["start"]), clock(found["end"] or found["start"]))
    is_spaced = name and len(found["gap"]) > 1 and (found["gap"] != ": " or found.end() == len(text))
    is_plain = bool(found["open"] or found["start"].count(":") > 1 or is_spaced)
    return _Reading(start or 0.0, end if found["end"] else None, name, is_plain), text[found.end() :]


def _name_speakers(timed: Sequence[_Stretch]) -> bool:
    return 2 * sum(bool(it.reading and it.reading.speaker) for it in timed) > len(timed)


def _with_names_above(stretches: list[_Stretch]) -> list[_Stretch]:
    """Where as a rule a name has a line of its own just above or below a reading, it is that reading's speaker."""
    timed, filled = stretches[1:], [[at for at, line in enumerate(it.lines) if line] for it in stretches]
    below = [(it, own[0]) if len(own) > 1 else None for it, own in zip(timed, filled[1:], strict=True)]
    above = [
        (it, own[-1]) if len(own) > bool(it.reading) else None for it, own in zip(stretches, filled[:-1], strict=False)
    ]
    for places in () if _name_speakers(timed) else (above, below):
        names = [place[0].lines[place[1]] if place else "" for place in places]
        names = [name.rstrip(":") if is_name(name.rstrip(":")) and not name.endswith(".") else "" for name in names]
        if are_names_above([name for name in names if name], len(timed)):
            for number, (place, name) in enumerate(zip(places, names, strict=True), 1):
                if place and name and (reading := stretches[number].reading):
                    place[0].lines[place[1]] = ""
                    stretches[number] = _Stretch(reading._replace(speaker=name), stretches[number].lines)
            break
    return stretches


def _paragraphs(lines: Sequence[str]) -> list[list[str]]:
    """Without empty lines between them, each line is one. A name that stands alone goes with the line after it."""
    blocks = [list(own) for is_filled, own in groupby(lines, bool) if is_filled]
    paragraphs: list[list[str]] = []
    for block in blocks if len(blocks) > 1 else ([line] for line in lines if line):
        if paragraphs and len(paragraphs[-1]) == 1 and is_name(paragraphs[-1][0]) and not is_name(block[0]):
            paragraphs[-1] += block
        else:
            paragraphs.append(block)
    return paragraphs


def _untimed(lines: Sequence[Line]) -> list[Token]:
    return [token for line in lines for token in cue(line.text, None, None, speaker=line.speaker)]


def _timed(lines: Sequence[Line], reading: _Reading | None, following: _Reading | None) -> list[Token]:
    """Its lines share the time by their lengths."""
    if not lines or max(len(line.text) for line in lines) > MAX_TOKEN_CHARACTERS:
        return _untimed(lines)
    sizes, start = list(accumulate((len(line.text) for line in lines), initial=0)), reading.start if reading else 0.0
    if reading and reading.end:
        seconds = reading.end - start
    elif following and following.start >= start:
        seconds = min(max(following.start - start, 1.0), 1 + SLOW_CHARACTER_SECONDS * sizes[-1])
    else:
        seconds = CHARACTER_SECONDS * sizes[-1]
    times = pairwise(round(start + seconds * size / sizes[-1], 3) for size in sizes)
    return [
        it for line, own in zip(lines, times, strict=True) for it in cue(line.text, *span(*own), speaker=line.speaker)
    ]
