"""The scan on one thread, against edlib and sassy on one recognizer's phonemes.

python -m benchmarks.scan [--hours 200] [--terms 120]
"""

import argparse
import time
from functools import partial
from statistics import geometric_mean

from benchmarks.common import print_table, seconds_of
from benchmarks.corpus import open_corpus
from benchmarks.peers import OneString
from benchmarks.queries import real_terms
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.network import FIRST_SYMBOL
from saidwhen.search.blocks.scanning import matches_in
from saidwhen.search.query import Query

LENGTHS = {"up to 5 phonemes": range(6), "6 to 11": range(6, 12), "12 or more": range(12, 1000), "all": range(1000)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=1000)
    parser.add_argument("--terms", type=int, default=120)
    chosen = parser.parse_args()
    scopes = open_corpus(chosen.hours)[0].snapshots.current().engine.scopes
    blocks = [scope.block for scope in scopes]
    peers, bins = OneString(blocks), sum(block.bins for block in blocks)

    def scan(phonemes: Phonemes, edits: int) -> object:
        return [matches_in(scope, scope.block.encode(phonemes), edits) for scope in scopes]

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


if __name__ == "__main__":
    main()
