"""Short ways to read a small input, and to look at what came out."""

import json

from saidwhen.indexer import formats


def parse(content, name="talk", **companions):
    data = (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    return formats.read(data, name, {key.replace("_txt", ".txt"): text.encode() for key, text in companions.items()})


def tokens(content, name="talk", **companions):
    return parse(content, name, **companions).transcripts[0].tokens


def said(transcript_tokens):
    return " ".join(token.text for token in transcript_tokens if token.text)


def timed(transcript_tokens):
    return [
        (t.text, *(None if time is None else round(time, 3) for time in (t.start, t.end))) for t in transcript_tokens
    ]


def outputs(parsed):
    return [(one.channel, one.rank, said(one.tokens)) for one in parsed.transcripts]
