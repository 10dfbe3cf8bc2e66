"""NIST's STM: `recording channel speaker start end <labels> words` for each segment."""

import re
from collections import defaultdict

from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, channel_numbers, cue, in_time_order, number, span
from saidwhen.indexer.model.transcript import Token, Transcript

_NO_SPEECH = ("ignore_time_segment_in_scoring", "inter_segment_gap")
# Of `{ um / uh / @ }` the first stands for all, and `(uh)` may be left out but was said.
_ALTERNATES = re.compile(r"\{\s([^{}/]*)/[^{}]*\}")
_OPTIONAL = re.compile(r"\(([^()\s]*)\)")


def read(source: TextFile) -> list[Transcript]:
    recordings: dict[str, dict[str, list[Token]]] = defaultdict(lambda: defaultdict(list))
    for row in (it for it in source.rows() if not it[0].startswith(";;")):
        if len(row) < 5:
            raise FormatError("expected a recording, a channel, a speaker, a start, an end and the words")
        recording, channel, speaker, start, end, *words = row
        text = _OPTIONAL.sub(
            r"\1", _ALTERNATES.sub(r"\1", " ".join(it for it in words if it.lower() not in _NO_SPEECH))
        )
        recordings[recording][channel] += cue(text, *span(number(start), number(end)), speaker=speaker)
    return [
        Transcript(tuple(in_time_order(channels[name])), channel=channel, recording=recording)
        for recording, channels in recordings.items()
        for name, channel in channel_numbers(channels).items()
    ]
