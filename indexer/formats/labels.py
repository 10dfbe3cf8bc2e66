"""Speakers' labels at the start of a line, which nobody said."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from saidwhen.indexer.model.transcript import Token
from saidwhen.indexer.patterns import pattern

MOST_NAME_WORDS, MOST_NAME_CHARACTERS, MOST_UNCASED_CHARACTERS = 5, 60, 20
# So many of a file's cues or paragraphs begin with a name and a colon only where those are labels.
NAMED_SHARE = 1 / 3
# And so many with any few words and a colon, or with a name on a line of its own.
USUAL_SHARE = 2 / 3

_ANONYMOUS = r"(?i:(?:unknown |unidentified )?(?:speaker|spk)[ _-]?)(?:[0-9]{1,3}|[A-Z]\b|\?)"
# These are labels wherever they stand.
_CERTAIN = pattern(
    rf"[\[(]({_ANONYMOUS})[\])][:：]?|({_ANONYMOUS})\s*(?:[:：]|$)|\[([^\[\]]{{1,60}})\][:：]|[（【]([^（）【】]{{1,20}})[）】](?=.)"
)
_PREFIX = pattern(rf"([^:：\n]{{1,{MOST_NAME_CHARACTERS}}}?)\s{{0,9}}(?::(?:\s+|$|(?=[^\W\d_]))|：\s*)")
_AFTER_SENTENCE = pattern(rf"(?<=[.?!…]) ([^:.?!]{{1,{MOST_NAME_CHARACTERS}}}): ")
_DASHED = pattern(rf"(.{{1,{MOST_NAME_CHARACTERS}}}?) [-–—] +")
_TURN = pattern(r"(?:>>+|(?:&gt;){2,}|[-–—](?![0-9]))\s*")
_AFFILIATION = pattern(r"\s*(?:\([^()]*\)|\[[^\[\]]*\]|\|.*)$")
_NAME_WORD = pattern(r"#?[0-9]+|[^\W\d_][^\s!?;\"“”。、，]*")
_PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "el", "la", "le", "van", "von"}
)
# How speech begins that would pass for a label by its looks and by coming again: `Yes`, `Note:`, `He said:`.
_SPEECH = pattern(
    r"(?i)(?:yes|yeah|no|nope|ok|okay|oh|well|right|sure|hello|hi|hey|bye|sorry|please|look|listen|remember|note|warning"
    r"|important|example|tip|first|second|third|next|finally|also|again|so|now|ja|nein|oui|non|sí|да|нет|はい|ええ|うん)\W*$"
    r"|(?:(?:i|you|she|we|they|it|this|that|here|there|what)(?:['’]\w+)?|and|but|for|dear|thanks?|good|welcome|step|chapter"
    r"|rule|number|episode|part)\s+\w|.* (?:said|says|asked|wrote|is|was)$|.+[说說问問]$"
)


class Line(NamedTuple):
    speaker: str | None
    """Whose label it begins with."""
    text: str
    is_turn: bool = False
    """Whether a dash or `>>` says that somebody else speaks."""


def is_name(text: str) -> bool:
    """As `Dr. Ann de Vries (Acme)`, `Speaker 2` and `佐藤` are."""
    words = _AFFILIATION.sub("", text).split() if len(text) <= MOST_NAME_CHARACTERS else []
    if not 0 < len(words) <= MOST_NAME_WORDS or not words[0][0].isalpha():
        return False
    if _SPEECH.match(text):
        return False
    if not all(_NAME_WORD.fullmatch(word) and (not word[0].islower() or word in _PARTICLES) for word in words):
        return False
    if text.upper() == text.lower() and (len(text) > MOST_UNCASED_CHARACTERS or len(words) > 3):
        return False
    return not words[-1].endswith(",") and not any(word.endswith(".") and len(word) > 5 for word in words)


def split_labels(blocks: Sequence[Sequence[str]], may_be_headed: bool = True) -> list[list[Line]]:
    """A block is a cue or a paragraph. Whether `Note: ...` is a label depends on the rest of the file."""
    lines = [[_certain(text.strip()) for text in block] for block in blocks]
    prefixes = _prefixes(lines, _PREFIX)
    labels = _labels_among([[found and found[1] for found in block] for block in prefixes if block])
    if not labels:
        prefixes = _prefixes(lines, _DASHED)
        names = [block[0][1] for block in prefixes if block and block[0] and is_name(block[0][1])]
        labels = (
            set(names) if len(names) >= max(3, USUAL_SHARE * len(lines)) and len(set(names)) < len(names) else set()
        )
    lines = [
        [
            Line(found[1], line.text[found.end() :]) if found and found[1] in labels else line
            for line, found in zip(block, own, strict=True)
        ]
        for block, own in zip(lines, prefixes, strict=True)
    ]
    return _with_names_above(lines) if may_be_headed else lines


def split_turns(blocks: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """A label that is known from the start of a line may also follow a sentence."""
    known = {line.speaker for block in blocks for line in block}
    return [[part for line in block for part in _turns(line, known)] for block in blocks]


def _turns(line: Line, known: Container[str | None]) -> Iterator[Line]:
    text, done = line.text, 0
    for found in _AFTER_SENTENCE.finditer(text):
        if found[1] in known:
            yield line._replace(text=text[done : found.start()])
            line, done = Line(found[1], ""), found.end()
    yield line._replace(text=text[done:])


def _with_names_above(blocks: list[list[Line]]) -> list[list[Line]]:
    names = [block[0].text for block in blocks if _is_headed(block)]
    labelled = sum(bool(line.speaker) for block in blocks for line in block)
    if labelled >= len(names) or not are_names_above(names, sum(map(bool, blocks)) - labelled):
        return blocks
    known = {name for name, count in Counter(names).items() if count > 1}
    return [
        [
            Line(line.text, "") if (not at and _is_headed(block)) or (line.text in known and not line.speaker) else line
            for at, line in enumerate(block)
        ]
        for block in blocks
    ]


def without_labels(tokens: Sequence[Token]) -> Sequence[Token]:
    """Segments that a script has put their speakers' names into."""
    if 2 * sum(" " in it.text for it in tokens) <= len(tokens) or any(it.speaker for it in tokens):
        return tokens
    lines = [line for (line,) in split_labels([[it.text] for it in tokens])]
    # A recognizer makes up a label now and then, and that must not name all that follows.
    if sum(bool(it.speaker) for it in lines) < NAMED_SHARE * len(lines):
        return tokens
    spoken, speaker = [], None
    for token, line in zip(tokens, lines, strict=True):
        speaker = line.speaker or speaker
        spoken += [token._replace(text=line.text, speaker=speaker)] if line.text else []
    return spoken


def _prefixes(blocks: Sequence[Sequence[Line]], form: re.Pattern[str]) -> list[list[re.Match[str] | None]]:
    return [[None if line.speaker else form.match(line.text) for line in block] for block in blocks]


def _certain(text: str) -> Line:
    turn = _TURN.match(text)
    text = text[turn.end() :] if turn else text
    if found := _CERTAIN.match(text):
        return Line(next(filter(None, found.groups())).strip(), text[found.end() :].strip())
    return Line(None, text, bool(turn))


def _labels_among(blocks: Sequence[Sequence[str | None]]) -> set[str]:
    counts = Counter(prefix for block in blocks for prefix in block if prefix)
    counts = Counter(
        {it: count for it, count in counts.items() if not _SPEECH.match(it) or (count > 1 and _is_full(it))}
    )
    names = {prefix: count for prefix, count in counts.items() if is_name(prefix)}
    recurring = [prefix for prefix, count in counts.items() if count > 1]
    # People call themselves anything in a meeting, but what comes once and reads like a sentence is one.
    short = {
        it for it in counts if len(it.split()) <= (MOST_NAME_WORDS if counts[it] > 1 or not it[0].isupper() else 1)
    }
    if recurring and sum(block[0] in short for block in blocks) >= USUAL_SHARE * len(blocks):
        return short | names.keys()
    recurring, total = [it for it in recurring if it in names], sum(names.values())
    is_frequent = total >= NAMED_SHARE * len(blocks) and (total > 1 or all(" " in it for it in names))
    opens = bool(names) and (first := blocks[0][0] or "") in names and (total > 1 or " " in first)
    if is_frequent or opens or len(recurring) > 1 or (recurring and " " in recurring[0]):
        return set(names)
    return {name for name in names if name.isupper() and len(name) > 2}


def _is_headed(block: Sequence[Line]) -> bool:
    if len(block) < 2 or block[0].speaker or not is_name(name := block[0].text):
        return False
    return not name.endswith(".") and not (name.isupper() and block[1].text.isupper())


def _is_full(name: str) -> bool:
    return " " in name and (name.istitle() or name.isupper())


def are_names_above(names: Sequence[str], blocks: int) -> bool:
    """Whether these lines, which look like names and each head one of so many blocks, are labels."""
    counts = Counter(names)
    is_usual = len(names) >= max(2, USUAL_SHARE * blocks) or sum(count > 2 for count in counts.values()) > 1
    # A turn may have many paragraphs.
    is_usual |= len(counts) > 1 and len(names) >= blocks / 10 and any(counts[it] > 1 for it in filter(_is_full, counts))
    # Any short line may look like a name, but only names come again and again.
    return is_usual and (all(map(_is_full, counts)) or 3 * len(counts) <= 2 * len(names))
