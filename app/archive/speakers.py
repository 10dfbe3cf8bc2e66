"""A recording's speakers, with what it takes to tell who each one is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import TICKS_PER_SECOND, Network
from saidwhen.indexer.model.transcript import Seconds

FIRST_WORDS = 12


@dataclass(frozen=True)
class Speaker:
    label: str
    name: str | None
    seconds: Seconds
    """Of all their turns."""
    channel: str
    start: Seconds
    """Of their first turn."""
    first_words: str


def describe_speakers(networks: Sequence[Network], names: Mapping[str, str]) -> list[Speaker]:
    """In the order in which they first speak."""
    turns = defaultdict(list)
    for network in networks:
        words, own, separator = network.words, network.words.of(0), get_language(network.language).word_separator
        firsts, lasts = words.first_bins[own], words.last_bins[own]
        spoken = zip(network.speakers_at(firsts, lasts), firsts, lasts, words.entries[own], strict=True)
        for label, group in groupby(spoken, itemgetter(0)):
            _, starts, ends, entries = zip(*group, strict=True)
            start, end = (int(it) / TICKS_PER_SECOND for it in (network.starts[starts[0]], network.ends[ends[-1]]))
            text = separator.join(filter(None, (words.texts[it] for it in entries[:FIRST_WORDS])))
            turns[label].append((start, max(0, end - start), network.channel, text))
    found = [
        Speaker(label, names.get(label), round(sum(it[1] for it in own), 2), channel, start, text)
        for label, own in turns.items()
        for start, _, channel, text in [min(own)]
        if label
    ]
    return sorted(found, key=lambda it: it.start)
