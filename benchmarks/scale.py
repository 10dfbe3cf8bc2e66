"""Whole searches over HTTP on large archives, with the default ranking and selection.

python -m benchmarks.scale [--hours 100 1000 10000] [--terms 200]

The archives are made on first use. Ten thousand hours take about 14 GB of disk.
"""

import argparse
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import httpx

from benchmarks.common import EARNINGS, THE_FOUR, print_table, run, saidwhen, seconds_of
from benchmarks.corpus import open_corpus
from benchmarks.scan import OneString, real_terms
from benchmarks.serving import serving
from saidwhen.indexer.files.tables import read_terms
from saidwhen.search.evaluation.truth import Occurrence
from saidwhen.search.query import Query

ADDED_CALL = "4360674"
COMMON_QUERIES = ("the", "thank you")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--terms", type=int, default=200)
    chosen = parser.parse_args()
    terms = real_terms(chosen.terms)
    columns = [_measure(hours, terms) for hours in chosen.hours]
    print_table(
        ["Hours", *(f"{it:,}" for it in chosen.hours)], [[name, *(it[name] for it in columns)] for name in columns[0]]
    )
    _compare(sorted(chosen.hours)[len(chosen.hours) // 2], terms)


def _measure(hours: int, terms: Sequence[str]) -> dict[str, str]:
    archive, planted = open_corpus(hours)
    db, size = archive.database.name, archive.recordings.size()
    first = min(run(saidwhen("search", terms[0], "--db", db, "--limit", 20)).seconds for _ in range(3))
    with serving(db) as (client, pid):
        idle = _memory(pid)
        _search(client, terms[0])
        one = _memory(pid)
        for term in terms:  # so that what is timed is in the page cache
            _search(client, term)
        times = _times(client, terms)
        many = _memory(pid)
        common = [seconds_of(partial(_search, client, term), 2) for term in COMMON_QUERIES]
        found = [
            any(_is_at(hit, place) for hit in hits)
            for term, places in planted.items()
            for hits in [_search(client, term, limit=100_000)["hits"]]
            for place in places
        ]
        adding = _seconds_to_add(client)
    return {
        "First answer of a new process, s": f"{first:.2f}",
        "`GET /search`, median, ms": f"{1000 * median(times):.1f}",
        "95th percentile, ms": f"{1000 * quantiles(times, n=20)[-1]:.1f}",
        "`the` and `thank you`, ms": " and ".join(f"{1000 * seconds:.0f}" for seconds in common),
        "Adding an hour until it is found, s": f"{adding:.2f}",
        f"Of {len(found)} planted terms, accepted": f"{sum(found) / len(found):.3f}",
        "Memory for one search, MB an hour": f"{(one['VmRSS'] - idle['VmRSS']) / hours:.3f}",
        f"After {len(terms)} terms: own memory": f"{(many['RssAnon'] - idle['RssAnon']) / hours:.3f}",
        "and mapped pages of the block files": f"{(many['RssFile'] - idle['RssFile']) / hours:.3f}",
        "Networks in the database, MB an hour": f"{size.bytes_on_disk['database'] / 1e6 / hours:.3f}",
        "Block files, MB an hour": f"{size.bytes_on_disk['blocks'] / 1e6 / hours:.3f}",
    }


def _compare(hours: int, terms: Sequence[str]) -> None:
    archive, _ = open_corpus(hours)
    peers = OneString([scope.block for scope in archive.snapshots.current().engine.scopes])
    queries = [Query.from_text(term, ["en"]).pronunciations()[0][1] for term in terms]
    edlib = [seconds_of(partial(peers.edlib, phonemes, len(phonemes) // 4)) for phonemes in queries]
    everything = read_terms(EARNINGS / "dev" / "terms.tsv")
    with serving(archive.database.name) as (client, _):
        batch = seconds_of(lambda: client.post("/search", json={"terms": everything}).raise_for_status(), 2)
        one_by_one = sum(_times(client, everything))
        two = _times(client, terms)
    with serving(archive.database.name, cores=1) as (client, _):
        _times(client, terms)
        one = _times(client, terms)
        batch_on_one = seconds_of(lambda: client.post("/search", json={"terms": everything}).raise_for_status())
    pairs = {
        "`GET /search` against edlib's bare scan, median": (median(two), median(edlib)),
        "The same, 95th percentile": (quantiles(two, n=20)[-1], quantiles(edlib, n=20)[-1]),
        f"{len(everything):,} terms as a batch, against one by one": (batch, one_by_one),
        "Two threads against one, for single searches": (sum(two) / len(terms), sum(one) / len(terms)),
        "Two threads against one, for the batch": (batch, batch_on_one),
    }
    rows = [
        [name, f"{1000 * ours:,.1f}", f"{1000 * other:,.1f}", f"{other / ours:.2f}"]
        for name, (ours, other) in pairs.items()
    ]
    print_table([f"On {hours:,} hours", "ms", "against", "Times as fast"], rows)


def _search(client: httpx.Client, term: str, **more: int | str) -> dict:
    return client.get("/search", params={"q": term, **more}).raise_for_status().json()


def _times(client: httpx.Client, terms: Sequence[str]) -> list[float]:
    return [seconds_of(partial(_search, client, term)) for term in terms]


def _is_at(hit: dict, place: Occurrence) -> bool:
    return hit["recording"] == place.recording and place.start <= (hit["start"] + hit["end"]) / 2 <= place.end


def _seconds_to_add(client: httpx.Client) -> float:
    paths = {name: next((EARNINGS / "dev" / name).glob(f"{ADDED_CALL}.*")) for name in THE_FOUR}
    files = {name: (path.name, path.read_bytes()) for name, path in paths.items()}
    times = []
    for _ in range(3):
        began = time.perf_counter()
        client.post("/index", data={"recording": "added"}, files=files).raise_for_status()
        if not _search(client, "ladies and gentlemen", recording="added")["hits"]:
            raise RuntimeError("The added recording is not found.")
        times.append(time.perf_counter() - began)
        client.delete("/recordings/added").raise_for_status()
    return min(times)


def _memory(pid: int) -> dict[str, float]:
    """Linux's counts for a process, in MB."""
    rows = (line.split() for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return {row[0].rstrip(":"): int(row[1]) / 1000 for row in rows if row[-1] == "kB"}


if __name__ == "__main__":
    main()
