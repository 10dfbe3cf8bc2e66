"""Places that some way of looking has found. Of those that overlap, the cheapest becomes a candidate."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import allocating_helper, count_up_to, helper
from saidwhen.search.blocks.chunks import CHUNK_BINS, Chunks, Runs, shift_at
from saidwhen.search.blocks.tables import WordTable
from saidwhen.search.ranking.places import UNMEASURED

# What a place that is spelled costs, against any that only sounds alike. The pivot's spelling counts twice.
SPELLED = -1e6

# But for its cost and whether it has several words, as in Candidates.
PROPOSAL = np.dtype(
    [
        *((name, np.int64) for name in ("first", "last", "reading")),
        *((name, np.float64) for name in ("cost", "distance", "rival_odds")),
        ("text_match", np.int8),
        *((name, np.bool_) for name in ("is_form", "has_words")),
    ],
    align=True,
)
Proposal: TypeAlias = Any
"""One PROPOSAL. Compiled code has its fields as attributes."""
NO_PROPOSALS = np.empty(0, np.uint8)


class Proposals(NamedTuple):
    """In unpacked runs."""

    rows: np.ndarray
    """The last is spare, and takes those that are beaten or find no room."""
    count_of_rows: Ints
    """Its one item counts those that found no room too."""
    latest: Ints
    """For each bin, the row of the last that began there, or -1."""


@allocating_helper
def make_proposals(most: int, bins: int) -> Proposals:
    return Proposals(np.empty(most + 1, PROPOSAL), np.zeros(1, np.int64), np.full(bins, -1, np.int32))


@helper
def propose(proposals: Proposals, first: int, last: int, cost: float, reading: int) -> Proposal:
    """Returns it, for the other fields to be set."""
    row = spare = len(proposals.rows) - 1
    latest = proposals.latest[first]
    like = proposals.rows[latest]
    # The recognizers mostly agree, and one proposal will do for them all.
    if latest < 0 or like.last != last or like.reading != reading or like.cost > cost:
        row = min(proposals.count_of_rows[0], spare)
        proposals.count_of_rows[0] += 1
        proposals.latest[first] = row if row < spare else -1
    own = proposals.rows[row]
    own.first, own.last, own.cost, own.reading = first, last, cost, reading
    own.distance, own.rival_odds, own.text_match, own.is_form, own.has_words = UNMEASURED, 0, 0, False, False
    return own


@helper
def propose_span(proposals: Proposals, words: WordTable, low: int, high: int, cost: float, reading: int) -> Proposal:
    """From one word to another of its path."""
    own = propose(proposals, int(np.int64(words.firsts[low])), words.firsts[high] + words.spans[high], cost, reading)
    own.has_words = low < high
    return own


@helper
def drop_scattered(proposals: Proposals, chunks: Chunks, runs: Runs, window: int) -> None:
    """Words that lie in more than a window of chunks are found only if others happen to have those unpacked."""
    rows, firsts, kept = proposals.rows, chunks.first_bins, 0
    for row in range(proposals.count_of_rows[0]):
        own: Proposal = rows[row]
        if own.last - own.first > (window - 1) * CHUNK_BINS:
            shift = shift_at(own.first, runs.bin_offsets, runs.origins)
            if count_up_to(firsts, own.last + shift) - count_up_to(firsts, own.first + shift) >= window:
                continue
        rows[kept], kept = rows[row], kept + 1
    proposals.count_of_rows[0] = kept


@allocating_helper
def in_block_bins(proposals: Proposals, runs: Runs) -> Ints:
    """As bytes, which are quicker than records to return and to join."""
    rows = proposals.rows[: proposals.count_of_rows[0]].copy()
    for own in rows:
        shift = shift_at(own.first, runs.bin_offsets, runs.origins)
        own.first += shift
        own.last += shift
    return rows.view(np.uint8)
