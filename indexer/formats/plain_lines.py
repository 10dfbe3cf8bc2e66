"""A text's lines without Markdown, and with the rarer ways to write a time or a label put in the usual ones."""

import re
from collections.abc import Iterator

from saidwhen.indexer.formats.cues import without_readings
from saidwhen.indexer.formats.labels import is_name
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import to_clock
from saidwhen.indexer.patterns import pattern

CLOCK = r"[0-9]{1,3}:[0-5]?[0-9](?::[0-9]{2}){0,2}(?:[.,][0-9]{1,6})?"
TO = r"\s*+(?:-+>?|–|—|→|to)\s*+"

_MARKDOWN = pattern(
    r"!\[[^\[\]]{0,200}\]\([^()]*\)|(?<=\])\((?:https?:|#)[^()\s]*\)|\*\*|__|`|\\(?=[\[\]])|^\s*+(?:>(?!>)|[*+-](?=\s))\s*"
)
_EMPHASIS = pattern(r"(?<![\w*])([*_])(?=\S)([^*_]{1,80})(?<=\S)\1(?![\w*])")
_FRONT_MATTER = pattern(r"\A\s*---\n(?:[\w-]+:.*\n(?:[ -].*\n)*)+---\n")
_NOTICE = pattern(r"Transcribed by https?://otter\.ai|.{1,80} (?:started|stopped) transcription|[-=*_|: ]{3,}")
# What YouTube's panel has under each reading, for screen readers.
_SPELLED_TIME = pattern(r"(?:[0-9]+ (?:hour|minute|second)s?(?:, |$)){1,3}")

_SECONDS = r"([0-9]{1,6}(?:\.[0-9]+)?) ?s?"
# As faster-whisper's example prints them, and as Audacity exports labels.
_SECONDS_RANGE = pattern(
    rf"[\[(] *{_SECONDS}{TO}{_SECONDS} *[\])]|(?=[0-9]+(?:\.[0-9]|s)){_SECONDS}(?:\t|\s*-+>\s*| - ){_SECONDS}(?=[\s:])"
)
_UNITS = pattern(r"[\[(](?=[0-9])(?:([0-9]{1,3})h ?)?(?:([0-9]{1,3})m ?)?([0-9]{1,6}(?:\.[0-9]+)?)s[\])]")
_TIME_OF_DAY = pattern(r"\[([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))? ?([AP])M\]")
# Nobody says a time with its leading zeros.
_BARE = pattern(r"(?<=[^\W\d][ ]|[.?!] )(?<! to )(0[0-9]:[0-5][0-9]:[0-5][0-9])(?= (?!to )[^\W\d][^\[\]]{0,60}+(?!\]))")
_F4 = re.compile(r"#([0-9]{2}:[0-9]{2}:[0-9]{2})[-.]([0-9]{1,3})#")
_NAME = r"(?P<name>[^\[\]:\t|]{1,60}?)"
_TIME = rf"(?P<time>{CLOCK}(?:(?:{TO}|\t){CLOCK})?)"
_TIME_AND_NAME = [
    re.compile(it)
    for it in (
        rf"\[{_TIME}(?: [-–|])? {_NAME}\]:?",
        rf"\[{_NAME}(?: [-–|]|,)? {_TIME}\]:?",
        rf"\[?{_TIME}\]?\t{_NAME}\t",
    )
]


def lines(source: TextFile) -> Iterator[str]:
    skipped, previous = found[0].count("\n") if (found := _FRONT_MATTER.match(source.text)) else 0, ""
    for line in source.lines():
        line = without_readings(_EMPHASIS.sub(r"\2", _MARKDOWN.sub("", line))).strip()
        is_spelled_time = _SPELLED_TIME.fullmatch(line) and re.fullmatch(CLOCK, previous)
        if source.line_number > skipped and not _NOTICE.fullmatch(line) and not is_spelled_time:
            yield _as_usual(line)
        previous = line


def _as_usual(line: str) -> str:
    if line.startswith("|"):
        line = "\t".join(map(str.strip, line.strip("|").split("|")))
    if found := _SECONDS_RANGE.match(line):
        start, end = (float(it) for it in found.groups() if it)
        # Without a unit or a fraction, `(1990-1995)` is no time.
        if start <= end and re.search("[.s]", found[0]):
            line = f"[{to_clock(start)} - {to_clock(end)}]{line[found.end() :]}"
    elif found := _UNITS.match(line):
        hours, minutes, seconds = map(float, found.groups("0"))
        line = f"[{to_clock(3600 * hours + 60 * minutes + seconds)}]{line[found.end() :]}"
    elif found := _TIME_OF_DAY.match(line):
        hour = int(found[1]) % 12 + 12 * (found[4] == "P")
        line = f"[{hour}:{found[2]}:{found[3] or '00'}]{line[found.end() :]}"
    if ":" not in line:
        return line
    for form in _TIME_AND_NAME:
        if (found := form.match(line)) and is_name(found["name"]):
            times = found["time"].replace("\t", " - ")
            return f"{found['name']} [{times}] {line[found.end() :]}".strip()
    line = re.sub(rf"^({CLOCK})\t({CLOCK})\t", r"[\1 - \2] ", line)
    return _F4.sub(r"[\1.\2]", _BARE.sub(r"[\1]", line))
