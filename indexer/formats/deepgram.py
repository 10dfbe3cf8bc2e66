"""Deepgram, pre-recorded or streamed. `utterances` and `paragraphs` only repeat the channels' words."""

from collections import defaultdict

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import Hypotheses, cue, ranked, word
from saidwhen.indexer.model.transcript import Token, Transcript


def read(root: Node) -> list[Transcript]:
    if isinstance(root.value, list) or not root["results"]:
        return _stream(list(root) if isinstance(root.value, list) else [root])
    transcripts = []
    for index, channel in enumerate(root["results"]["channels"], 1):
        transcripts += ranked([_hypotheses(channel)], channel=str(index), language=channel["detected_language"].text())
    return transcripts


def _stream(messages: list[Node]) -> list[Transcript]:
    channels: dict[int, list[Hypotheses]] = defaultdict(list)
    for message in messages:
        if isinstance(message["channel"].value, dict) and message["is_final"].value is not False:
            index = next((int(part.number() or 0) for part in message["channel_index"]), 0)
            channels[max(index, 0) + 1].append(_hypotheses(message["channel"]))
    return [transcript for index in sorted(channels) for transcript in ranked(channels[index], channel=str(index))]


def _hypotheses(channel: Node) -> Hypotheses:
    return [_tokens(alternative) for alternative in channel["alternatives"]]


def _tokens(alternative: Node) -> list[Token]:
    tokens = []
    for item in alternative["words"]:
        text = item.either("punctuated_word", "word").text()
        tokens += word(text, *item.times(), confidence=item["confidence"].number(), speaker=item["speaker"].label())
    return tokens or cue(alternative["transcript"].text(), None, None)
