"""Text with no times. Speakers' labels and clock readings at the start of a line are not speech."""

import re

from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import MAX_TOKENS, cue, too_many_tokens
from saidwhen.indexer.model.transcript import Token, Transcript

_CLOCK = r"[\[(]?[0-9]{1,2}(?::[0-9]{2}){1,2}(?:[.,][0-9]+)?[\])]?"
_LABELS = re.compile(
    rf"\s*+(?:{_CLOCK}(?:\s++|$))?(?:\[?(?P<speaker>speaker[ _]?(?:[0-9]+|[A-Z]\b))\]?(?::|\s++{_CLOCK}:?|\s*+$))?",
    re.IGNORECASE,
)


def read(source: TextFile) -> list[Transcript]:
    if source.text.count(" ") > MAX_TOKENS:
        raise too_many_tokens(source.name)
    tokens: list[Token] = []
    speaker = None
    for line in source.lines():
        if labels := _LABELS.match(line):
            speaker = labels["speaker"] or speaker
            line = line[labels.end() :]
        tokens += cue(line, None, None, speaker=speaker)
    return [Transcript(tuple(tokens))]
