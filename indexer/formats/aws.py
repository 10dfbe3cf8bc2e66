"""AWS Transcribe. Numbers are strings, and the words come again by channel, by speaker and by segment."""

from collections import defaultdict
from collections.abc import Iterable

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import MAX_ALTERNATIVES, channel_numbers, cue, ranked, word
from saidwhen.indexer.model.transcript import Alternative, Token, Transcript

_Speakers = dict[float | None, str | None]


def read(root: Node) -> list[Transcript]:
    results = root["results"]
    languages = sorted(results["language_codes"], key=lambda it: -(it["duration_in_seconds"].number() or 0))
    language = (languages[0] if languages else results)["language_code"].text()
    speakers = {
        item["start_time"].number(): item["speaker_label"].label() or segment["speaker_label"].label()
        for segment in results["speaker_labels"]["segments"]
        for item in segment["items"]
    }
    channels: dict[str, list[Node]] = defaultdict(list)
    for channel in results["channel_labels"]["channels"]:
        channels[channel["channel_label"].text()] += channel["items"]
    if not channels:
        for item in results["items"]:
            if item["type"].value != "punctuation":
                channels[item["channel_label"].text()].append(item)
    if not channels:
        text = " ".join(part["transcript"].text() for part in results["transcripts"])
        return [Transcript(tuple(cue(text, None, None)), language=language)]
    transcripts = [
        Transcript(tuple(_tokens(channels[label], speakers)), channel=channel, language=language)
        for label, channel in channel_numbers(channels).items()
    ]
    if len(transcripts) == 1:
        lists = [
            [_tokens(one["items"], speakers) for one in segment["alternatives"]] for segment in results["segments"]
        ]
        transcripts += ranked(lists, channel=transcripts[0].channel, language=language)[1:]
    return transcripts


def _tokens(items: Iterable[Node], speakers: _Speakers) -> list[Token]:
    tokens = []
    for item in items:
        if item["type"].value == "punctuation":
            continue
        best, *others = list(item["alternatives"])[: MAX_ALTERNATIVES + 1] or [item]
        start, end = item.times("start_time", "end_time")
        tokens += word(
            best["content"].text(),
            start,
            end,
            confidence=best["confidence"].number(),
            alternatives=tuple(Alternative(other["content"].text(), other["confidence"].number()) for other in others),
            speaker=item["speaker_label"].label() or speakers.get(start),
        )
    return tokens
