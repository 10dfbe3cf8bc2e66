"""A hit, cut down to what evaluation needs."""

from typing import NamedTuple

from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds


class Detection(NamedTuple):
    """A claim that a term was spoken at a place. A higher score is a stronger claim."""

    term: str
    recording: str
    start: Seconds
    end: Seconds
    score: float
    accepted: bool
    channel: str = DEFAULT_CHANNEL


def channel_number(channel: str) -> int | None:
    """NIST's keyword files number the channels that a CTM may letter: A is 1. None for any other name."""
    if channel.isdecimal() and len(channel) < 10:
        return int(channel)
    if len(channel) == 1 and channel.isascii() and channel.isalpha():
        return ord(channel.upper()) - ord("A") + 1
    return None
