"""Whole searches against edlib's bare scan and Tantivy's fuzzy search, with the default ranking and a page of 20 hits.

python -m benchmarks.speed [--hours 1000] [--queries 300] [--repeated]

Each query is timed the first time that its process sees it, after others have brought the blocks into memory.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import median, quantiles

from benchmarks.common import print_table, seconds_of
from benchmarks.corpus import open_corpus
from benchmarks.peers import OneString, Passages
from benchmarks.queries import WORD, everyday_queries, mixed_queries, warming_queries
from benchmarks.serving import serving, timing
from saidwhen import Archive

PAGE_HITS = 20
# edlib takes about as long for any query, so some of each class stand for the rest.
PEER_QUERIES = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--repeated", action="store_true", help="The real calls again and again.")
    chosen = parser.parse_args()
    with open_corpus(chosen.hours, chosen.repeated)[0] as archive:
        _against_edlib(archive, mixed_queries(chosen.queries))
        _against_tantivy(archive)


def _against_edlib(archive: Archive, queries: dict[str, str]) -> None:
    with serving(archive.database.name) as (client, _), timing(client) as time:
        ours = {term: time(term) for term in [*warming_queries(), *queries]}
    peer = OneString(archive.snapshots.current().engine.blocks.blocks)

    def edlib(term: str) -> float:
        phonemes = archive.pronounce(term).pronunciations()[0][1]
        return seconds_of(partial(peer.edlib, phonemes, len(phonemes) // 4))

    classes = {name: [term for term in queries if queries[term] == name] for name in sorted(set(queries.values()))}
    theirs: dict[str, float] = {}
    for terms in classes.values():
        times = list(map(edlib, terms[:PEER_QUERIES]))
        theirs |= {term: times[at % len(times)] for at, term in enumerate(terms)}
    rows = []
    for name, terms in (classes | {"all": list(queries)}).items():
        own, other = ([times[term] for term in terms] for times in (ours, theirs))
        rows.append([name, len(terms), *(it for figure in (median, _slow) for it in _pair(figure(own), figure(other)))])
    print_table(["`GET /search`", "Count", "Median, ms", "Times as fast as edlib", "95th percentile", "as edlib"], rows)
    print(f"edlib's median is {1000 * median(theirs.values()):.0f} ms.\n")


def _against_tantivy(archive: Archive) -> None:
    words, peer = (
        [it for it, name in everyday_queries().items() if name == WORD],
        Passages(archive.snapshots.current().engine.blocks.blocks),
    )
    methods: dict[str, Callable[[str], object]] = {
        "Tantivy": lambda term: peer.fuzzy(term, PAGE_HITS),
        "saidwhen": lambda term: archive.search(term, limit=PAGE_HITS).hits,
    }
    times = {}
    for name, method in methods.items():
        _times(method, warming_queries())
        times[name] = _times(method, words)
    rows = [
        [name, *(f"{1000 * it(own):.2f}" for it in (median, _slow)), f"{median(own) / median(times['Tantivy']):.1f}"]
        for name, own in times.items()
    ]
    print_table([f"{len(words)} ordinary words in Python", "Median, ms", "95th percentile", "Times as long"], rows)


def _times(method: Callable[[str], object], terms: Iterable[str]) -> list[float]:
    return [seconds_of(partial(method, term)) for term in terms]


def _slow(times: Sequence[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def _pair(ours: float, theirs: float) -> tuple[str, str]:
    return f"{1000 * ours:.1f}", f"{theirs / ours:.1f}"


if __name__ == "__main__":
    main()
