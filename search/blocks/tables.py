"""The plain arrays that chunks are packed from and unpacked to, beside the scan's Track."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import count_up_to, helper

# A bin's flags, beside the scan's BREAK. A syllable or word is spelled out over a group of bins, of which the first has
# GROUP_START. The two bits from UNIT_SHIFT are the unit, as a position in UNITS.
GROUP_START = 2
UNIT_SHIFT = 2


class Times(NamedTuple):
    """Of each bin, in ticks."""

    starts: Ints
    lengths: Ints

    def of(self, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
        """Spans' starts and ends. Where cues overlap, a span's last bin may be earlier than its first."""
        early, late = self.starts[firsts], self.starts[lasts]
        start = np.minimum(early, late)
        return start, np.maximum(start + 1, np.maximum(early + self.lengths[firsts], late + self.lengths[lasts]))


class WordTable(NamedTuple):
    """The words of each source, network after network and path after path. A run of chunks counts as a network."""

    path_offsets: Ints
    """Where each network's paths begin."""
    voters: Ints
    """How many of each network's paths are recognizers' best. They come first."""
    word_offsets: Ints
    """Where each path's words begin."""
    firsts: Ints
    spans: Ints
    """The last bin less the first."""
    confidences: Ints
    oov_scores: Ints
    """In percent, for the pivot's words."""
    entries: Ints
    """Positions in the block's vocabulary."""
    usual_confidences: Floats
    """Each path's mean confidence in percent, or -1."""
    usual_capitals: Floats
    """The share of each path's words that begin with a capital."""


@helper
def words_over(words: WordTable, path: int, first: int, last: int) -> tuple[int, int]:
    """The range of a path's words that overlap a span of bins."""
    low, high = words.word_offsets[path], words.word_offsets[path + 1]
    start = max(low, low + count_up_to(words.firsts[low:high], first) - 1)
    if start < high and words.firsts[start] + words.spans[start] < first:
        start += 1
    stop = start
    while stop < high and words.firsts[stop] <= last:
        stop += 1
    return start, stop


@helper
def pause_before(times: Times, place: int) -> int:
    return max(0, times.starts[place] - times.starts[place - 1] - times.lengths[place - 1])


@helper
def longest_pause(times: Times, first: int, last: int) -> int:
    pause = 0
    for place in range(first + 1, last + 1):
        pause = max(pause, pause_before(times, place))
    return pause
