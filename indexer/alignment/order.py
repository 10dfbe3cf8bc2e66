"""The order in which paths are aligned. It follows from their content, never from names or arrival."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import combinations

import numpy as np

from saidwhen.indexer.alignment.anchors import gram_hashes
from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.pronounced import PhonemePath, Vocabulary

# Short grams tell sentences apart, and long ones hours.
GRAM_LENGTHS = (2, 8)


def in_order(paths: Sequence[PhonemePath], vocabulary: Vocabulary) -> list[PhonemePath]:
    """Best paths first, led by the word recognizer that agrees most with the others. One that only spells follows."""
    best = [path for path in paths if path.source.is_best_path]
    bags = {path: _bag(path.symbols) for path in best}
    agreements: dict[PhonemePath, list[float]] = {path: [] for path in paths}
    for one, other in combinations(best, 2):
        shared = _dice(bags[one], bags[other])
        agreements[one].append(shared)
        agreements[other].append(shared)
    texts = [f"{entry.text} {' '.join(entry.phonemes)}" for entry in vocabulary.entries]

    def key(path: PhonemePath) -> tuple[object, ...]:
        content = sha256("\n".join([texts[entry] for entry in path.entries.tolist()]).encode())
        content.update(np.concatenate([path.earliest, path.latest, path.confidences]).tobytes())
        source = path.source
        agreement = sum(sorted(agreements[path]))
        kind = list(Kind).index(source.kind), path.has_posteriors
        return source.rival, source.rank, kind, -agreement, -len(path.symbols), content.digest(), source.recognizer

    return sorted(paths, key=key)


def _bag(symbols: Ints) -> Ints:
    """The path's grams, each repeat made distinct, so that a set intersection counts them."""
    grams = np.sort(np.concatenate([gram_hashes(symbols, length) for length in GRAM_LENGTHS]))
    places = np.arange(len(grams), dtype=np.uint64)
    firsts = np.maximum.accumulate(places * (grams != np.roll(grams, 1)))
    return grams + (places - firsts)


def _dice(one: Ints, other: Ints) -> float:
    both = np.sort(np.concatenate([one, other]), kind="stable")  # which merges runs
    return 2 * np.count_nonzero(both[1:] == both[:-1]) / max(1, len(both))
