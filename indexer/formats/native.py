"""saidwhen's own JSON: a recording with any number of recognizers' outputs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import (
    MAX_SECONDS,
    MAX_TOKEN_CHARACTERS,
    MAX_TOKENS,
    channel_numbers,
    finished,
    too_many_tokens,
)
from saidwhen.indexer.metadata import Metadata, to_metadata
from saidwhen.indexer.model.posteriors import WELL_FORMED
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Alternative, Kind, Token, Transcript

MAX_RANK = 10_000

_PLAIN_KEYS = frozenset({"text", "start", "end", "confidence"})
_DEFAULTS = {"recording": "", "language": "", "recognizer": "", "rank": 1, "channel": DEFAULT_CHANNEL, "kind": None}


def from_json(document: object, name: str) -> tuple[Transcript, ...]:
    return finished(read(Node(document, name)), name)


def to_json(transcripts: Sequence[Transcript]) -> dict[str, Any]:
    """The document that `from_json` reads back as these transcripts."""
    shared = {key: getattr(transcripts[0], key) if transcripts else "" for key in ("recording", "language")}
    shared = {key: value for key, value in shared.items() if value and all(getattr(t, key) for t in transcripts)}
    implied = _DEFAULTS | shared
    outputs = []
    for transcript in transcripts:
        output = {key: value for key in implied if (value := getattr(transcript, key)) != implied[key]}
        outputs.append(output | {"tokens": [_word_to_json(token) for token in transcript.tokens]})
    return shared | {"outputs": outputs}


def _word_to_json(word: Token | Alternative) -> dict[str, Any]:
    named = zip(word._fields, word, strict=True)
    fields: dict[str, Any] = {key: value for key, value in named if value is not None and value != ()}
    if "phonemes" in fields:
        fields["phonemes"] = list(word.phonemes or ())
    if isinstance(word, Token) and word.alternatives:
        fields["alternatives"] = [_word_to_json(rival) for rival in word.alternatives]
    return fields


def read(root: Node) -> list[Transcript]:
    if not root["outputs"]:
        raise root["outputs"].error("expected a list with one output or more")
    transcripts = [_output(output, root) for output in root["outputs"]]
    channels = channel_numbers({transcript.channel for transcript in transcripts} - {""}) | {"": DEFAULT_CHANNEL}
    return [replace(transcript, channel=channels[transcript.channel]) for transcript in transcripts]


def read_metadata(root: Node) -> Metadata:
    try:
        return {} if root["metadata"].value is None else to_metadata(root["metadata"].value)
    except InputError as error:
        raise root["metadata"].error(str(error)) from error


def _output(output: Node, root: Node) -> Transcript:
    tokens = output["tokens"]
    if not isinstance(tokens.value, list):
        raise tokens.error("expected a list")
    if len(tokens.value) > MAX_TOKENS:
        raise too_many_tokens(str(tokens.error("too long")))
    rank = output["rank"].value
    if rank is not None and (type(rank) is not int or not 1 <= rank <= MAX_RANK):
        raise output["rank"].error(f"expected a whole number from 1 (the best) to {MAX_RANK:,}")
    return Transcript(
        tuple(_plain_token(item) or _token(Node(item, index, tokens)) for index, item in enumerate(tokens.value)),
        recognizer=output["recognizer"].label() or "",
        kind=_kind(output["kind"]),
        rank=rank or 1,
        channel=output["channel"].label() or "",
        recording=output["recording"].label() or root["recording"].label() or "",
        language=(output["language"].text() or root["language"].text()).strip(),
    )


def _kind(node: Node) -> Kind | None:
    name = node.text().strip().lower().replace("_", "-")
    try:
        return Kind(name) if name else None
    except ValueError:
        raise node.error(f"expected one of {', '.join(Kind)}") from None


def _plain_token(item: Any) -> Token | None:
    """The usual token, several times as fast as `_token`, which takes every other and words the errors."""
    if type(item) is not dict or not item.keys() <= _PLAIN_KEYS:
        return None
    text, start, end, confidence = item.get("text"), item.get("start"), item.get("end"), item.get("confidence")
    if (
        type(text) is str
        and text.isprintable()
        and ((type(start) is type(end) is float and 0 <= start <= end <= MAX_SECONDS) or start is end is None)
        and (confidence is None or (type(confidence) is float and 0 <= confidence <= 1))
    ):
        return Token(text, start, end, confidence)
    return None


def _token(node: Node) -> Token:
    start, end = node["start"].number(), node["end"].number()
    for key, time in ("start", start), ("end", end):
        if time is not None and not 0 <= time <= MAX_SECONDS:
            raise node[key].error(f"expected seconds, from 0 to {MAX_SECONDS:,.0f}")
    if start is not None and end is not None and end < start:
        raise node["end"].error(f"the token ends at {end:g}, before its start at {start:g}")
    start, end = node.span(start, end)
    text, confidence, phonemes = _word(node)
    scores = node["acoustic_score"].number(), node["lm_score"].number()
    rivals = tuple(_word(rival) for rival in node["alternatives"])
    return Token(
        text,
        start,
        end,
        confidence,
        phonemes,
        *scores,
        rivals,
        node["speaker"].label(),
        _posteriors(node),
        node["looped"].value is True or None,
    )


def _posteriors(token: Node) -> str | None:
    text = token["posteriors"].text()
    if text and not (len(text) <= MAX_TOKEN_CHARACTERS and text.isprintable() and WELL_FORMED.fullmatch(text)):
        raise token["posteriors"].error("expected frames such as `k ae2 t_4 |`")
    return text or None


def _word(node: Node) -> Alternative:
    if node["text"].value is None:
        raise node["text"].error("missing: every token needs its text")
    phonemes = node["phonemes"]
    symbols = phonemes.text().split() if isinstance(phonemes.value, str) else [item.text() for item in phonemes]
    return Alternative(node["text"].text(), node["confidence"].number(), tuple(filter(None, symbols)) or None)
