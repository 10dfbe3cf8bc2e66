"""Captions' cues as tokens: without labels and asides, and with what rolls or is highlighted read once."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, pairwise

from saidwhen.indexer.formats.labels import Line, is_name, split_labels, split_turns
from saidwhen.indexer.formats.tokens import clock, cue, in_time_order, span
from saidwhen.indexer.model.transcript import Seconds, Token
from saidwhen.indexer.patterns import pattern

# YouTube holds a finished line for 10 ms, and gives a word no end but the start of the next, however late.
HOLD_SECONDS = 0.05
LONGEST_WORD_SECONDS = 1.0
MOST_ROLLING_LINES = 4

_WORD_TIME = pattern(r"<((?:[0-9]{1,3}:)?[0-9]{1,2}:[0-9]{2}\.[0-9]{1,6})>")
_RUBY = pattern(r"<r[tp]>[^<]*(?:</r[tp]>)?")
_TAG = pattern(r"(</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\})")
_CLOSING = pattern(r"\{\\(?:r\w*|[a-z]0|\d?c)\}")
_VOICE = pattern(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_STYLE = r"(?:</?(?:[ibu]|font|c)\b[^<>]{0,80}>|\{\\[^{}]{0,80}\})"
_STYLED_LABEL = pattern(rf"((?:{_STYLE}|[^:<{{]){{1,70}}+):(?:</\w+>)*+(?=\s|$)")
_LEADING_STYLES = pattern(rf"{_STYLE}*+(?=[-–—>&\[(（【])")
_READING = pattern(r"(?<=[\u3005\u4e00-\u9fff\uff10-\uff19\uff21-\uff3a])[(（《][\u3041-\u30ff ]{1,30}[)）》]")
# Beside speech, more than two words in parentheses were more likely said than heard.
_SOUND = r"\([^()\s]{1,20}(?: [^()\s]{1,20})?\)"
_ASIDE = pattern(rf"^[(（][^()（）]*[)）]$|^{_SOUND}\s|\s{_SOUND}$")


@dataclass
class Cue:
    start: Seconds
    end: Seconds
    lines: list[str] = field(default_factory=list)
    """With their markup."""
    speaker: str | None = None


def to_tokens(cues: Sequence[Cue]) -> list[Token]:
    cues = [replace(it, lines=list(_lines(it))) for it in sorted(cues, key=lambda it: it.start)]
    is_rolling = _is_rolling(cues)
    is_word_timed = is_rolling and any(_WORD_TIME.search(line) for it in cues for line in it.lines)
    turns = _highlighted_once(list(_by_speaker(_new_lines(cues) if is_rolling else cues)))
    return _without_overlaps(in_time_order([token for it in turns for token in _tokens(it, is_word_timed)]))


def without_readings(text: str) -> str:
    """Japanese has `灯台(とうだい)` for a word that is said once."""
    return text if text.isascii() else _READING.sub("", text)


def plain(line: str) -> str:
    return " ".join(_TAG.sub("", line).split())


def _lines(one: Cue) -> Iterator[str]:
    """Each voice begins a line of its own."""
    for line in one.lines:
        parts = re.split(r"(?=<v[\s.])", without_readings(_RUBY.sub("", line)))
        yield from (part.strip() for part in parts if plain(part) or _VOICE.match(part))


def _by_speaker(cues: Sequence[Cue]) -> Iterator[Cue]:
    """A cue's time is shared among those who speak in it. A label holds until the next, or a dash."""
    blocks = split_turns(split_labels([list(map(_with_plain_label, it.lines)) for it in cues]))
    labelled = [line.speaker for block in blocks for line in block if line.speaker]
    # Captions for the deaf name a speaker, in capitals, only where the picture does not show who it is.
    is_lasting = not all(map(str.isupper, labelled)) or any(line.speaker for block in blocks[:1] for line in block)
    speaker = None
    for one, block in zip(cues, blocks, strict=True):
        speaker, spoken = one.speaker or (speaker if is_lasting or not labelled else None), []
        for line in map(_voiced, block):
            speaker = line.speaker or (one.speaker if line.is_turn else speaker)
            if plain(text := _ASIDE.sub("", line.text)):
                spoken.append((speaker, text))
        turns = [(who, [text for _, text in own]) for who, own in groupby(spoken, lambda it: it[0])]
        sizes = list(accumulate((len(plain(" ".join(lines))) for _, lines in turns), initial=0))
        times = [round(one.start + (one.end - one.start) * it / max(1, sizes[-1]), 3) for it in sizes[1:-1]]
        for (who, lines), (start, end) in zip(turns, pairwise([one.start, *times, one.end]), strict=False):
            yield Cue(start, end, lines, who)
        speaker = None if one.speaker else speaker


def _with_plain_label(line: str) -> str:
    if (found := _STYLED_LABEL.match(line)) and is_name(name := plain(found[1])):
        return f"{name}:{line[found.end() :]}"
    return line[found.end() :] if ":" in line and (found := _LEADING_STYLES.match(line)) else line


def _voiced(line: Line) -> Line:
    voice = _VOICE.search(line.text)
    return Line(html.unescape(voice[1]).strip(), _VOICE.sub("", line.text)) if voice else line


def _highlighted_once(cues: list[Cue]) -> list[Cue]:
    """A caption may come again for each of its words, with that word marked by any tag."""
    if not any("<" in line or "{" in line for it in cues for line in it.lines):
        return cues
    runs = (list(run) for _, run in groupby(cues, lambda it: plain(" ".join(it.lines))))
    return [it for run in runs for it in (_highlights(run) if len({tuple(it.lines) for it in run}) > 1 else run)]


def _highlights(run: list[Cue]) -> list[Cue]:
    styled = [_styled(" ".join(it.lines)) for it in run]
    # Where the text is first marked in part, what comes first is the highlight.
    partly = next((own for own in styled if len({style for _, style in own}) > 1), None)
    if partly is None:
        return run
    letters = [letter for letter, _ in partly]
    highlight, found, done, before = next(style for _, style in partly if style), list[Cue](), 0, range(0)
    for one, own in zip(run, styled, strict=True):
        places = [place for place, (_, style) in enumerate(own) if style == highlight]
        marked = range(places[0], places[-1] + 1) if places else before
        done = 0 if marked.stop < done and marked != before else done
        if marked.stop > done:
            found.append(replace(one, lines=["".join(letters[done : marked.stop])]))
        done, before = max(done, marked.stop), marked
    found[-1].lines[0] += "".join(letters[done:])
    return found


def _styled(text: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each letter, with any space before it, and the tags that it stands in."""
    styled, space, tags = [], "", list[str]()
    for position, part in enumerate(_TAG.split(text)):
        if position % 2 and part.startswith("{"):
            tags = [] if _CLOSING.fullmatch(part) else [part]
        elif position % 2:
            tags = tags[:-1] if part.startswith("</") else tags if _WORD_TIME.match(part) else [*tags, part]
        for letter in part if not position % 2 else "":
            if not letter.isspace():
                styled.append((space + letter, tuple(tags)))
            space = " " * letter.isspace()
    return styled


def _repeated_lines(earlier: Cue, later: Cue) -> int:
    """How many of a cue's first lines were the last lines of the cue before."""
    old = [plain(line) for line in earlier.lines[-MOST_ROLLING_LINES:]]
    new = [plain(line) for line in later.lines[:MOST_ROLLING_LINES]]
    holds = len(later.lines) == 1 or later.end - later.start <= HOLD_SECONDS
    most = min(len(old), len(new), len(later.lines) - (not holds))
    return next((count for count in range(most, 0, -1) if old[-count:] == new[:count]), 0)


def _is_rolling(cues: list[Cue]) -> bool:
    """Someone who says the same thing twice is not enough: lines must scroll up, and in most cues that could."""
    could = [
        (a, b) for a, b in pairwise(cues) if a.lines and b.lines and (b.lines[1:] or b.end - b.start <= HOLD_SECONDS)
    ]
    return 2 * sum(_repeated_lines(earlier, later) > 0 for earlier, later in could) > len(could)


def _new_lines(cues: list[Cue]) -> list[Cue]:
    fresh = cues[:1]
    for earlier, later in pairwise(cues):
        repeated = _repeated_lines(earlier, later)
        lines = [line for index, line in enumerate(later.lines) if index >= repeated or _WORD_TIME.search(line)]
        fresh.append(replace(later, lines=lines))
    return fresh


def _tokens(one: Cue, is_word_timed: bool) -> list[Token]:
    parts = _WORD_TIME.split(" ".join(one.lines))
    starts = [one.start, *(max(span(clock(time), None)[0] or 0.0, one.start) for time in parts[1::2])]
    tokens = []
    for part, start, end in zip(parts[::2], starts, [*starts[1:], one.end], strict=True):
        speech = html.unescape(_TAG.sub("", part))
        if (is_word_timed or len(parts) > 1) and len(speech.split()) == 1:
            end = min(end, start + LONGEST_WORD_SECONDS)
        tokens += cue(speech, start, max(start, end), speaker=one.speaker)
    return tokens


def _without_overlaps(tokens: list[Token]) -> list[Token]:
    """Where captions as a rule stay up during the next one, their speech ends when the next begins."""
    overlaps = [(a.start or 0) < (b.start or 0) < (a.end or 0) for a, b in pairwise(tokens)]
    if 2 * sum(overlaps) <= len(overlaps) or len(overlaps) < 2:
        return tokens
    pairs = zip(pairwise(tokens), overlaps, strict=True)
    return [*(a._replace(end=b.start) if overlap else a for (a, b), overlap in pairs), tokens[-1]]
