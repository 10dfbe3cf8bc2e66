"""The paper's ranking: the edit distance to any path through the network, divided by the query's length."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from saidwhen.indexer.alignment.units import split
from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.languages import Reading, get_language
from saidwhen.indexer.model.recipe import UNITS, Unit
from saidwhen.search.blocks import Scope
from saidwhen.search.blocks.coarse import coarseness, mixed_distances
from saidwhen.search.blocks.scanning import in_block, matches_in
from saidwhen.search.query import Query, phonemes_of, spelling_of
from saidwhen.search.ranking.places import EXACT, SOUND, Places
from saidwhen.search.ranking.text_matches import spelled_by_pivot

# The threshold with the best F on Earnings-21's train split, as `saidwhen evaluate --ranking distance` prints it.
ACCEPTED_DISTANCE = 0.154
WEAKEST_DISTANCE = 1 / 3
# Syllable accuracy over phoneme accuracy, which makes the two units' distances comparable.
# From the same split: python -m benchmarks.selection --train
ACCURACY_RATIO = 0.97


def rank_by_distance(query: Query, weaker: bool, scope: Scope) -> Places:
    found = _distances(scope, query.readings[scope.block.language], WEAKEST_DISTANCE if weaker else ACCEPTED_DISTANCE)
    firsts, lasts, distances = map(np.concatenate, zip(*found, strict=True))
    kinds = np.where(_is_spelled(scope, query, firsts, lasts), EXACT, SOUND).astype(np.int8)
    places = Places(firsts, lasts, 1 - distances, distances <= ACCEPTED_DISTANCE, distances, kinds).apart(distances)
    return places if weaker or places.accepted.all() else places.take(places.accepted)


def _is_spelled(scope: Scope, query: Query, firsts: Ints, lasts: Ints) -> Bools:
    """Whether the pivot spells the query at the middle of each span."""
    middles, is_spelled = (firsts + lasts) // 2, np.zeros(len(firsts), np.bool_)
    for spelling in set(map(spelling_of, query.readings[scope.block.language])) - {""} if len(firsts) else ():
        starts, ends = spelled_by_pivot(scope, spelling)
        is_spelled |= np.sort(starts).searchsorted(middles, "right") > np.sort(ends).searchsorted(middles)
    return is_spelled


def edits_within(distance: float, length: int) -> int:
    return int(distance * length + 1e-9)


def _distances(scope: Scope, readings: Sequence[Reading], limit: float) -> Iterator[tuple[Ints, Ints, Floats]]:
    block, wanted = scope
    finest, is_mixed, tracks = coarseness(block)
    language = get_language(block.language)
    for phonemes, reading in {phonemes_of(reading): reading for reading in reversed(readings)}.items():
        query = block.encode(phonemes)
        runs, track, found = matches_in(scope, query, edits_within(limit, len(phonemes)))
        if is_mixed and len(found.edits):
            distances = mixed_distances(track, query, _syllable_lengths(block.language, reading), found, ACCURACY_RATIO)
        else:
            distances = found.edits / len(phonemes)
        firsts, lasts, edits = in_block(runs, found)
        if tracks:
            # In a network of one coarse unit, only a term whose syllables split differently in running speech is
            # taken from the phonemes.
            units = finest[block.networks_of(firsts)]
            keep = (units == UNITS.index(Unit.PHONEME)) | ((units == UNITS.index(Unit.SYLLABLE)) & (edits == 0))
            firsts, lasts, distances = firsts[keep], lasts[keep], distances[keep]
        yield firsts, lasts, distances
    for unit, coarse in tracks.items():
        for reading in readings:
            symbols = [
                block.encode(name.split("_")) for word in reading for name in split(word.phonemes, unit, language)
            ]
            firsts, lasts, edited = coarse.find(symbols, edits_within(limit, len(symbols)), wanted)
            yield firsts, lasts, edited / len(symbols)


@lru_cache(4096)
def _syllable_lengths(code: str, reading: Reading) -> Ints:
    return np.array([len(syllable) for word in reading for syllable in get_language(code).syllables(word.phonemes)])
