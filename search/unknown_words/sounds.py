"""The suspects of one language, pooled by their phonemes, and which of those sound alike."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist

from saidwhen.indexer.arrays import Bools, Floats, Ints, Numbering, to_offsets
from saidwhen.indexer.languages import Phonemes, fold, get_language
from saidwhen.search.blocks import Block, BlockSet
from saidwhen.search.unknown_words.suspects import Suspects

# Only so many of the likeliest sounds are compared, each seed with all, so that the work has a bound.
MOST_SEEDS, MOST_SOUNDS, MOST_NEIGHBOURS = 2000, 15_000, 30
SEEDS_AT_ONCE = 200
MOST_PHONEME_EDITS = 0.6


class Sounds(NamedTuple):
    """The likeliest come first. Their places follow, sound after sound, with bins numbered as in the BlockSet."""

    language: str
    phonemes: Sequence[Phonemes]
    letters: Sequence[str]
    offsets: Ints
    firsts: Ints
    lasts: Ints
    chances: Floats
    neighbours: Ints
    summaries: Floats
    recordings: Ints


def sounds_in(
    blocks: BlockSet, networks: Bools, language: str, suspects_of: Callable[[Block], Suspects | None]
) -> Sounds | None:
    numbers, letters, parts, origin = Numbering[Phonemes](), dict[Phonemes, str](), [], 0
    chosen = {scope.block for scope in blocks.scopes_of(networks) if scope.block.language == language}
    for block in blocks.blocks:
        if block in chosen and (own := suspects_of(block)) is not None:
            for text, phonemes in own.wordings:
                letters.setdefault(phonemes, fold(text))
            kinds = np.array([numbers[it.phonemes] for it in own.wordings], np.int64)[own.kinds]
            part = kinds, own.firsts + origin, own.lasts + origin, own.chances, own.neighbours, own.summaries
            is_wanted = networks[blocks.networks_of(own.firsts + origin)]
            parts.append([it[is_wanted] for it in part])
        origin += block.bins
    if not sum(len(part[0]) for part in parts):
        return None
    kinds, firsts, lasts, chances, neighbours, summaries = map(np.concatenate, zip(*parts, strict=True))
    said, totals = list(numbers), np.bincount(kinds, chances).tolist()
    present = np.unique(kinds).tolist()
    ranked = sorted(present, key=lambda kind: (-round(totals[kind], 6), said[kind]))[:MOST_SOUNDS]
    ranks = np.full(len(said), len(ranked))
    ranks[ranked] = np.arange(len(ranked))
    offsets = to_offsets(np.bincount(ranks[kinds])[: len(ranked)])
    kept = np.argsort(ranks[kinds], kind="stable")[: offsets[-1]]
    places = [it[kept] for it in (firsts, lasts, chances, neighbours, summaries)]
    likeliest, recordings = [said[it] for it in ranked], blocks.recordings_of(firsts[kept])
    return Sounds._make([language, likeliest, [letters[it] for it in likeliest], offsets, *places, recordings])


def neighbourhoods(sounds: Sounds) -> Iterator[tuple[Ints, Floats]]:
    """For each seed, itself and the nearest of the less likely sounds, and their distances.

    A distance is the mean of three shares of edits: in phonemes, in phonemes with all vowels alike, and in letters.
    """
    codes, is_vowel = Numbering[str](), get_language(sounds.language).is_vowel
    full = ["".join(chr(codes[it]) for it in own) for own in sounds.phonemes]
    rough = ["".join(chr(codes["" if is_vowel(it) else it]) for it in own) for own in sounds.phonemes]
    edits, seeds = Levenshtein.normalized_distance, full[:MOST_SEEDS]
    for start in range(0, len(seeds), SEEDS_AT_ONCE):
        table = cdist(seeds[start : start + SEEDS_AT_ONCE], full, scorer=edits)
        for seed, row in enumerate(table, start):
            near = seed + np.flatnonzero(row[seed:] <= MOST_PHONEME_EDITS)
            others = (
                cpdist([it[seed]] * len(near), [it[n] for n in near.tolist()], scorer=edits)
                for it in (rough, sounds.letters)
            )
            distances = (row[near] + sum(others)) / 3
            order = np.argsort(distances, kind="stable")[:MOST_NEIGHBOURS]
            yield near[order], distances[order]
