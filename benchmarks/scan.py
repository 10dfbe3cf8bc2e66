"""The scan on one thread, against edlib and sassy on one recognizer's phonemes, and against memory's bandwidth.

python -m benchmarks.scan [--hours 200] [--terms 120]
"""

import argparse
import random
import time
from collections.abc import Sequence
from functools import partial
from statistics import geometric_mean

import edlib
import numpy as np
import sassy

from benchmarks.common import EARNINGS, print_table, seconds_of
from benchmarks.corpus import open_corpus
from saidwhen.indexer.files.tables import read_terms
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.network import FIRST_SYMBOL
from saidwhen.search.blocks import Block
from saidwhen.search.query import Query
from saidwhen.search.scan import find_matches
from saidwhen.search.scan.matches import count_ends

# sassy's ASCII alphabet ignores letter case, so the phonemes get characters that have no other case here.
CHARACTERS = np.frombuffer(b"???abcdefghijklmnopqrstuvwxyz0123456789#$%&*+-=", np.uint8)
LENGTHS = {"up to 5 phonemes": range(6), "6 to 11": range(6, 12), "12 or more": range(12, 1000), "all": range(1000)}


class OneString:
    """The reference recognizer's phonemes, as the peers take them."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._block = blocks[0]
        paths = [
            self._block.encode(block.symbols)[block.cells_of(network)[:, 0]].astype(np.uint8)
            for block in blocks
            for network in range(len(block.members))
        ]
        self.text = b"".join(CHARACTERS[path[path >= FIRST_SYMBOL]].tobytes() for path in paths)
        self._sassy = sassy.Searcher("ascii", rc=False)

    def edlib(self, phonemes: Phonemes, edits: int) -> object:
        return edlib.align(self._encode(phonemes), self.text, mode="HW", task="distance", k=edits)

    def sassy(self, phonemes: Phonemes, edits: int) -> object:
        return self._sassy.search(self._encode(phonemes), self.text, edits)

    def _encode(self, phonemes: Phonemes) -> bytes:
        return CHARACTERS[self._block.encode(phonemes)].tobytes()


def real_terms(count: int) -> list[str]:
    return random.Random(0).sample(read_terms(EARNINGS / "dev" / "terms.tsv"), count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=200)
    parser.add_argument("--terms", type=int, default=120)
    chosen = parser.parse_args()
    scopes = open_corpus(chosen.hours)[0].snapshots.current().engine.scopes
    blocks = [scope.block for scope in scopes]
    peers, bins = OneString(blocks), sum(block.bins for block in blocks)

    def scan(phonemes: Phonemes, edits: int) -> object:
        return [
            find_matches(block.track, block.planes, block.encode(phonemes), edits, wanted) for block, wanted in scopes
        ]

    def kernel(phonemes: Phonemes, edits: int) -> object:
        return [count_ends(block.planes, block.encode(phonemes), edits) for block in blocks]

    queries = [Query.from_text(term, ["en"]).pronunciations()[0][1] for term in real_terms(chosen.terms)]
    scan(tuple(blocks[0].symbols[FIRST_SYMBOL:]), 20)  # compiles, and maps every plane
    # Each is timed once, after the peers have pushed the planes out of the cache.
    timed = {
        phonemes: [
            seconds_of(partial(method, phonemes, len(phonemes) // 4), clock=time.thread_time)
            for method in (peers.edlib, peers.sassy, scan)
        ]
        for phonemes in queries
    }
    print(f"{chosen.hours} hours: {bins:,} bins of four recognizers, and {len(peers.text):,} phonemes for the peers\n")
    rows = []
    for name, lengths in LENGTHS.items():
        own = [times for phonemes, times in timed.items() if len(phonemes) in lengths]
        edlib_time, sassy_time, ours = map(geometric_mean, zip(*own, strict=True))
        rows.append(
            [name, len(own), f"{1e9 * ours / bins:.3f}", f"{edlib_time / ours:.1f}", f"{sassy_time / ours:.1f}"]
        )
    print_table(["Terms", "Count", "ns a bin", "Times as fast as edlib", "as sassy"], rows)

    read = sum((1 + len(set(it[-(2 * (len(it) // 4) + 7) :]))) * bins / 8 for it in queries)
    seconds = seconds_of(lambda: [kernel(it, len(it) // 4) for it in queries], clock=time.thread_time)
    large = np.ones(2**26, np.uint64)
    bandwidth = large.nbytes / seconds_of(large.max, 5, time.thread_time)
    print(f"The kernel alone reads {read / seconds / 1e9:.1f} GB/s, and a plain loop {bandwidth / 1e9:.1f} GB/s.")


if __name__ == "__main__":
    main()
