"""`saidwhen serve --ray` on two workers, against the same service alone. The cluster is the tests', on loopback.

python -m benchmarks.cluster [--hours 1000] [--terms 200]

Each worker has half of this machine's cores, so this shows what a cluster costs and which part of a search it divides,
and not what more machines gain. Linux only.
"""

import argparse
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean, median, quantiles
from typing import NamedTuple

import httpx

from benchmarks.common import print_table
from benchmarks.corpus import open_corpus
from benchmarks.queries import mixed_queries
from benchmarks.serving import cluster_metrics, search, serving
from benchmarks.trials.watching import wait_until
from saidwhen.indexer.parallel import cores
from tests.cluster.loopback import loopback_cluster

WORKERS = 2
PATIENCE_SECONDS = 1200


class Pass(NamedTuple):
    """One search for each term."""

    seconds: list[float]
    hits: list[object]
    loopback_bytes: float
    """For each search."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=1000)
    parser.add_argument("--terms", type=int, default=200)
    chosen = parser.parse_args()
    terms = list(mixed_queries(chosen.terms))
    with open_corpus(chosen.hours)[0] as archive:
        db, blocks = archive.database.name, len(archive.snapshots.current().engine.scopes)
    with serving(db) as (client, _):
        _search(client, terms)  # so that what is timed is in the page cache
        alone = _search(client, terms)
    with (
        loopback_cluster(*[max(1, cores() // WORKERS)] * WORKERS) as cluster,
        serving(db, "--ray", cluster.address) as (client, _),
    ):
        _wait_for_shares(client, WORKERS)
        _search(client, terms)
        before, spread, after = cluster_metrics(client), _search(client, terms), cluster_metrics(client)
        shares = {node: after[f"share_bytes {node}"] for node in cluster.nodes()}

        began = time.perf_counter()
        cluster.kill_node(max(shares, key=shares.__getitem__))
        first = _search(client, terms[:1])
        answered = time.perf_counter() - began
        _wait_for_shares(client, WORKERS - 1)
        healed = time.perf_counter() - began
        on_one = _search(client, terms)

    print(f"{chosen.hours:,} hours. Blocks: {blocks}. Shares, MB: {[round(it / 1e6) for it in shares.values()]}\n")
    passes = {"Alone": alone, "On two workers": spread, "On the one that is left": on_one}
    print_table(
        ["`GET /search`", "Median, ms", "95th percentile, ms", f"Of {len(terms)} terms, with the same hits"],
        [
            [name, _ms(median(it.seconds)), _ms(quantiles(it.seconds, n=20)[-1]), _same(it, alone)]
            for name, it in passes.items()
        ],
    )
    _print_parts({name: (after[name] - before[name]) / len(terms) for name in after}, spread, alone)
    rows = [["The first answer", f"{answered:.2f}"], ["The other worker holds every block", f"{healed:.2f}"]]
    print_table(["From killing the node with the larger share", "s"], rows)
    if not (spread.hits == on_one.hits == alone.hits and first.hits == alone.hits[:1]):
        sys.exit("The hits differ.")


def _print_parts(each: Mapping[str, float], spread: Pass, alone: Pass) -> None:
    whole, calls, slowest = mean(spread.seconds), each["call_seconds_total"], each["slowest_worker_seconds_total"]
    parts = {
        "In the server, with HTTP": whole - calls,
        "On the way, with pickling": calls - slowest,
        "In the slowest worker": slowest,
        "In all": whole,
        "The workers' time added up, which more of them divide": each["worker_seconds_total"],
        "Alone, in all": mean(alone.seconds),
    }
    rows = [[name, _ms(seconds), f"{seconds / whole:.0%}"] for name, seconds in parts.items()]
    print_table(["The mean search on two workers", "ms", "Share"], rows)
    amounts = {
        "Rounds of calls to the workers": each["calls_total"],
        "Blocks searched": each["blocks_searched_total"],
        "Of those, by the server": each["blocks_searched_here_total"],
        "Questions, kB": each["sent_bytes_total"] / 1000,
        "Answers, kB": each["received_bytes_total"] / 1000,
        "More on loopback than alone, with Ray's own traffic, kB": (spread.loopback_bytes - alone.loopback_bytes)
        / 1000,
    }
    print_table(["For each search", "Mean"], [[name, f"{amount:,.1f}"] for name, amount in amounts.items()])


def _search(client: httpx.Client, terms: Sequence[str]) -> Pass:
    seconds, hits, carried = [], [], _loopback_bytes()
    for term in terms:
        began = time.perf_counter()
        reply = search(client, term)
        seconds.append(time.perf_counter() - began)
        hits.append((reply["total"], [hit | {"link": ""} for hit in reply["hits"]]))  # a link has the port in it
    return Pass(seconds, hits, (_loopback_bytes() - carried) / len(terms))


def _wait_for_shares(client: httpx.Client, workers: int) -> None:
    def is_shared() -> bool:
        now = cluster_metrics(client)
        return now["workers"] == workers and not now["unshared_bytes"]

    if not wait_until(is_shared, PATIENCE_SECONDS):
        sys.exit("The workers did not get all the blocks. Perhaps they lack the memory.")


def _loopback_bytes() -> int:
    rows = (line.partition(":") for line in Path("/proc/net/dev").read_text().splitlines())
    return next(int(counts.split()[0]) for name, _, counts in rows if name.strip() == "lo")


def _same(one: Pass, other: Pass) -> int:
    return sum(ours == theirs for ours, theirs in zip(one.hits, other.hits, strict=True))


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.1f}"


if __name__ == "__main__":
    main()
