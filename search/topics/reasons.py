"""A topic's most telling sequences, as the words in which they were heard."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Ints, owners, to_offsets
from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.blocks.context import CONTEXT_BINS, contexts
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Clues, Spotter

MOST_REASONS = 10
MOST_PLACES = 5
# Enough to find a topic's common sequences, however many examples it has.
MOST_BINS = 300_000
SEQUENCES_TRIED = 300
OCCURRENCES_READ = 20


class Place(NamedTuple):
    recording: str
    channel: str
    start: Seconds
    end: Seconds
    timed: bool
    words: str
    context: str


class Reason(NamedTuple):
    phonemes: str
    weight: float
    """Relative to the topic's first reason."""
    occurrences: int
    places: list[Place]
    """The first has the words in which the sequence was most often heard."""


def reasons(spotter: Spotter, topic: int, examples: Sequence[Speech]) -> list[Reason]:
    """Sequences rank by their weight, summed over the examples that have them. No word is given twice."""
    examples = examples[: 1 + int(np.searchsorted(np.cumsum([speech.bins for speech in examples]), MOST_BINS))]
    if not examples:
        return []
    clues = [spotter.clues(speech, topic) for speech in examples]
    offsets = to_offsets([len(own.keys) for own in clues])
    holders = owners(offsets)
    _, sequences = np.unique(np.concatenate([own.keys for own in clues]), return_inverse=True)
    _, once = np.unique(sequences * len(examples) + holders, return_index=True)
    totals = np.bincount(sequences[once], np.concatenate([own.weights for own in clues])[once])
    lengths = np.zeros(len(totals), np.int64)
    lengths[sequences] = np.concatenate([own.lasts - own.firsts for own in clues])

    found: list[Reason] = []
    shown: set[str] = set()
    for sequence in np.lexsort((-lengths, -totals))[:SEQUENCES_TRIED]:
        every = np.flatnonzero(sequences == sequence)
        read = every[:: -(-len(every) // OCCURRENCES_READ)]
        located = [
            pair
            for holder in np.unique(holders[read])
            for pair in _places(examples[holder], clues[holder], read[holders[read] == holder] - offsets[holder])
        ]
        uses = Counter(_bare(place.words) for _, place in located)
        located.sort(key=lambda pair: -uses[_bare(pair[1].words)])
        words = set(_bare(located[0][1].words).split())
        if not words & shown:
            places = [place for _, place in located[:MOST_PLACES]]
            found.append(Reason(located[0][0], float(totals[sequence] / totals.max()), len(every), places))
            # A short word is as likely to be a neighbour as the reason.
            shown |= {word for word in words if len(word) > 3} or words
        if len(found) == MOST_REASONS:
            break
    return found


def _bare(words: str) -> str:
    return "".join(letter for letter in words.casefold() if letter.isalnum() or letter == " ")


def _places(speech: Speech, clues: Clues, chosen: Ints) -> Iterator[tuple[str, Place]]:
    block, path = speech.block, clues.path
    firsts, lasts = path.bins[clues.firsts[chosen]], path.bins[clues.lasts[chosen]]
    unpacked = block.around(firsts, lasts, CONTEXT_BINS)
    starts, ends = ((ticks / TICKS_PER_SECOND).tolist() for ticks in unpacked.ticks())
    for clue, network, start, end, (text, match) in zip(
        chosen, block.networks_of(firsts), starts, ends, contexts(unpacked), strict=True
    ):
        member = block.members[network]
        phonemes = " ".join(speech.spell(path.codes[clues.firsts[clue] : clues.lasts[clue] + 1]))
        words = text[slice(*match)].strip(" .,;:!?") or f"/{phonemes}/"
        yield phonemes, Place(speech.recording, member.channel, start, end, member.timed, words, text)
