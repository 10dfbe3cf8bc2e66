"""The paper's ranking: the edit distance to any path through the network, divided by the query's length."""

from collections.abc import Iterator, Sequence

import numpy as np

from indexer.alignment.units import split
from indexer.arrays import Floats, Ints
from indexer.languages import Reading, get_language
from indexer.recipe import UNITS, Unit
from search.blocks.block import UNIT_SHIFT
from search.blocks.coarse import coarse_tracks
from search.places import Places, Scope
from search.query import phonemes_of
from search.scan.matches import best_of, find_matches

# The threshold with the best F on Earnings-21's train split: python -m benchmarks.accuracy --split train
ACCEPTED_DISTANCE = 0.15
WEAKEST_DISTANCE = 1 / 3


def rank_by_distance(scope: Scope, readings: Sequence[Reading], weaker: bool) -> Places:
    found = list(_distances(scope, readings, WEAKEST_DISTANCE if weaker else ACCEPTED_DISTANCE))
    firsts, lasts, distances = found[0]
    if len(found) > 1:
        best = best_of(found)
        firsts, lasts, distances = (np.concatenate(parts)[best] for parts in zip(*found, strict=True))
    return Places(firsts, lasts, 1 - distances, distances <= ACCEPTED_DISTANCE, distances)


def edits_within(distance: float, length: int) -> int:
    return int(distance * length + 1e-9)


def _distances(scope: Scope, readings: Sequence[Reading], limit: float) -> Iterator[tuple[Ints, Ints, Floats]]:
    block, wanted = scope
    tracks = coarse_tracks(block)
    for phonemes in dict.fromkeys(map(phonemes_of, readings)):
        edits = edits_within(limit, len(phonemes))
        firsts, lasts, edited = find_matches(block.track, block.planes, block.encode(phonemes), edits, wanted)
        if tracks:
            # Inside a coarser unit the distance is that unit's. Only a term whose syllables split differently in
            # running speech is taken from the phonemes.
            units = block.track.flags[np.stack([firsts, (firsts + lasts) // 2, lasts])] >> UNIT_SHIFT
            keep = (units == UNITS.index(Unit.PHONEME)).any(axis=0)
            keep |= (edited == 0) & (units[0] == UNITS.index(Unit.SYLLABLE))
            firsts, lasts, edited = firsts[keep], lasts[keep], edited[keep]
        yield firsts, lasts, edited / len(phonemes)
    language = get_language(block.language)
    for unit, track in tracks.items():
        for reading in readings:
            symbols = [
                block.encode(name.split("_")) for word in reading for name in split(word.phonemes, unit, language)
            ]
            firsts, lasts, edited = track.find(symbols, edits_within(limit, len(symbols)), wanted)
            yield firsts, lasts, edited / len(symbols)
