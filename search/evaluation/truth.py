"""What was really said, and which speech is scored."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds

# Times are written to a few decimals, but a start plus a duration is not exact in binary.
ROUNDING: Seconds = 1e-6


class Occurrence(NamedTuple):
    """A place where a term was spoken."""

    recording: str
    start: Seconds
    end: Seconds
    channel: str = DEFAULT_CHANNEL


class Excerpt(NamedTuple):
    """A stretch of one channel that is scored."""

    recording: str
    start: Seconds
    end: Seconds
    channel: str


def channel_number(channel: str) -> int | None:
    """NIST's keyword files number the channels that a CTM may letter: A is 1. None for any other name."""
    if channel.isdecimal() and len(channel) < 10:
        return int(channel)
    if len(channel) == 1 and channel.isascii() and channel.isalpha():
        return ord(channel.upper()) - ord("A") + 1
    return None


def track(recording: str, channel: str) -> tuple[str, int | str]:
    """One channel of one recording, however the channel is written."""
    number = channel_number(channel)
    return recording, channel if number is None else number


class Excerpts:
    """Tells whether a place lies wholly inside one excerpt."""

    def __init__(self, excerpts: Iterable[Excerpt]) -> None:
        by_track = defaultdict(list)
        for excerpt in sorted(excerpts):
            by_track[track(excerpt.recording, excerpt.channel)].append(excerpt)
        self._starts = {key: [e.start for e in found] for key, found in by_track.items()}
        self._furthest_ends = {key: list(accumulate((e.end for e in found), max)) for key, found in by_track.items()}

    def channel_for(self, recording: str, indexed_channel: str) -> str:
        """The indexer numbers channels from 1, even where the files, and so the excerpts, number them from 0."""
        return str(int(indexed_channel) - 1) if (recording, 0) in self._starts else indexed_channel

    def hold(self, recording: str, channel: str, start: Seconds, end: Seconds) -> bool:
        key = track(recording, channel)
        begun = bisect_right(self._starts.get(key, ()), start + ROUNDING)
        return begun > 0 and end <= self._furthest_ends[key][begun - 1] + ROUNDING


@dataclass(frozen=True)
class Truth:
    """A term list, and every place in some recordings where its terms are spoken."""

    terms: Mapping[str, str]
    """Each listed term's class, such as iv or oov. It is empty for a term that has none."""
    occurrences: Mapping[str, Sequence[Occurrence]]
    seconds: Seconds
    recordings: frozenset[str]
    excerpts: Excerpts | None = None
    """Without excerpts, recordings are scored whole and their channels are not told apart."""

    @property
    def spoken_terms(self) -> list[str]:
        return [term for term in self.terms if self.occurrences.get(term)]


def to_number(text: str) -> float | None:
    """None for anything but a finite number."""
    try:
        return value if math.isfinite(value := float(text)) else None
    except ValueError:
        return None
