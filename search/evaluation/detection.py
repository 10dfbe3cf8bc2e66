"""A hit, cut down to what evaluation needs."""

from typing import TYPE_CHECKING, NamedTuple

from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds

if TYPE_CHECKING:  # scoring a file of hits need not wait for Numba
    from saidwhen.search.results import Result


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


def detections(result: "Result") -> list[Detection]:
    return [
        Detection(result.query.text, hit.recording, hit.start, hit.end, hit.score, hit.accepted, hit.channel)
        for hit in result.iter_hits()
    ]
