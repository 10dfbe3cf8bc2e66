"""Features of where a candidate lies: how much the recognizers disagree there, its pace and its pauses."""

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import helper
from saidwhen.indexer.model.network import DROPPED
from saidwhen.search.blocks.tables import Times, longest_pause, pause_before
from saidwhen.search.ranking.features.names import UNKNOWN, Features
from saidwhen.search.ranking.weighted import DELETED, Fit, Window


@helper
def _dissent(window: Window, place: int) -> float:
    """The share of the other best paths that differ from the pivot in a bin."""
    differing = 0
    for voter in range(1, window.voters):
        differing += window.cells[place, voter] != window.cells[place, 0]
    return differing / max(1, window.voters - 1)


@helper
def describe_unrest(window: Window, fit: Fit, symbols: Ints, places: Ints, out: Features) -> None:
    low, high = fit.low, fit.high
    inside = beside = at_misses = 0.0
    silent = dropped = misses = 0
    for place in range(window.bins):
        if not low <= place <= high:
            beside += _dissent(window, place)
            continue
        inside += _dissent(window, place)
        for voter in range(window.voters):
            silent += window.cells[place, voter] < DROPPED
            dropped += window.cells[place, voter] == DROPPED
    for phoneme in range(len(symbols)):
        if places[phoneme] != DELETED and window.cells[places[phoneme], 0] != symbols[phoneme]:
            misses += 1
            at_misses += _dissent(window, places[phoneme])
    bins, is_alone = high + 1 - low, window.voters == 1
    out.voters = min(window.voters, 7)
    out.unrest = UNKNOWN if is_alone else inside / bins
    out.unrest_at_misses = UNKNOWN if is_alone or not misses else at_misses / misses
    out.unrest_beside = UNKNOWN if is_alone or bins == window.bins else beside / (window.bins - bins)
    out.silent_share, out.dropped_share = silent / (bins * window.voters), dropped / (bins * window.voters)


@helper
def describe_timing(times: Times, first: int, last: int, phonemes: int, bounds: Ints, out: Features) -> None:
    """`bounds` begins with the run's first bin and that of the next."""
    out.ticks_per_phoneme = min(30, (times.starts[last] + times.lengths[last] - times.starts[first]) / phonemes)
    out.longest_pause = min(100, longest_pause(times, first, last))
    out.pause_before = min(100, pause_before(times, first)) if first > bounds[0] else 100
    out.pause_after = min(100, pause_before(times, last + 1)) if last + 1 < bounds[1] else 100
