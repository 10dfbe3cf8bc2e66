"""AssemblyAI. Times are in milliseconds, and `utterances` repeats the words."""

from collections import defaultdict

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.timed_json import units_a_second
from saidwhen.indexer.formats.tokens import channel_numbers, cue, word
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Token, Transcript


def read(root: Node) -> list[Transcript]:
    channels: dict[str, list[Token]] = defaultdict(list)
    words = list(root["words"]) or [item for utterance in root["utterances"] for item in utterance["words"]]
    per_second = units_a_second(words, usual=1000)
    for item in words:
        channels[item["channel"].label() or DEFAULT_CHANNEL] += word(
            item["text"].text(),
            *item.times(per_second=per_second),
            confidence=item["confidence"].number(),
            speaker=item["speaker"].label(),
        )
    if not channels:
        channels[DEFAULT_CHANNEL] = cue(root["text"].text(), None, None)
    return [
        Transcript(tuple(channels[label]), channel=channel, language=root["language_code"].text())
        for label, channel in sorted(channel_numbers(channels).items())
    ]
