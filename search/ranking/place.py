"""Features of where a candidate lies: how much the recognizers disagree there, its pace and its pauses."""

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import helper
from saidwhen.indexer.model.network import DROPPED
from saidwhen.search.blocks.block import Times
from saidwhen.search.context import pause_before
from saidwhen.search.ranking.heard import UNKNOWN
from saidwhen.search.ranking.weighted import (
    DELETED,
    Window,
)
from saidwhen.search.scan.matches import Track

PLACE_FEATURES = (
    *("voters", "usual_unrest", "unrest", "unrest_at_misses", "unrest_beside", "silent_share", "dropped_share"),
    *("ticks_per_phoneme", "longest_pause", "pause_before", "pause_after"),
)


@helper
def _dissent(window: Window, place: int) -> float:
    """The share of the other best paths that differ from the reference in a bin."""
    differing = 0
    for voter in range(1, window.voters):
        differing += window.cells[place, voter] != window.cells[place, 0]
    return differing / max(1, window.voters - 1)


@helper
def describe_place(
    window: Window,
    low: int,
    high: int,
    symbols: Ints,
    places: Ints,
    track: Track,
    times: Times,
    network: int,
    usual_unrest: float,
    out: Floats,
) -> None:
    inside = beside = at_misses = 0.0
    silent = dropped = misses = pause = 0
    for place in range(len(window.cells)):
        if not low <= place <= high:
            beside += _dissent(window, place)
            continue
        inside += _dissent(window, place)
        for voter in range(window.voters):
            silent += window.cells[place, voter] < DROPPED
            dropped += window.cells[place, voter] == DROPPED
        if place > low:
            pause = max(pause, pause_before(times, window.origin + place))
    for phoneme in range(len(symbols)):
        if places[phoneme] != DELETED and window.cells[places[phoneme], 0] != symbols[phoneme]:
            misses += 1
            at_misses += _dissent(window, places[phoneme])
    bins, first, last = high + 1 - low, window.origin + low, window.origin + high
    is_alone = window.voters == 1
    out[0] = min(window.voters, 7)
    out[1] = UNKNOWN if is_alone else usual_unrest
    out[2] = UNKNOWN if is_alone else inside / bins
    out[3] = UNKNOWN if is_alone or not misses else at_misses / misses
    out[4] = UNKNOWN if is_alone or bins == len(window.cells) else beside / (len(window.cells) - bins)
    out[5], out[6] = silent / (bins * window.voters), dropped / (bins * window.voters)
    out[7] = min(30, (times.starts[last] + times.lengths[last] - times.starts[first]) / len(symbols))
    out[8] = min(100, pause)
    out[9] = min(100, pause_before(times, first)) if first > track.bin_offsets[network] else 100
    out[10] = min(100, pause_before(times, last + 1)) if last + 1 < track.bin_offsets[network + 1] else 100
