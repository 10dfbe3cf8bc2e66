"""Short ways to read a small input, and to look at what came out."""

import json

from saidwhen.indexer import formats


def parse(content, name="talk", **side_files):
    data = (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    return formats.read(data, name, {key.replace("_txt", ".txt"): text.encode() for key, text in side_files.items()})


def tokens(content, name="talk", **side_files):
    return parse(content, name, **side_files).transcripts[0].tokens


def said(transcript_tokens):
    return " ".join(token.text for token in transcript_tokens if token.text)


def timed(transcript_tokens):
    return [
        (t.text, *(None if time is None else round(time, 3) for time in (t.start, t.end))) for t in transcript_tokens
    ]


def outputs(parsed):
    return [(one.channel, one.rank, said(one.tokens)) for one in parsed.transcripts]
