"""How searching over HTTP grows with the archive, with the default ranking and selection.

python -m benchmarks.scale [--hours 100 1000 10000] [--queries 300]

The archives are made on first use. Ten thousand hours take about 4 GB of disk.
"""

import argparse
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import httpx

from benchmarks.common import EARNINGS, THE_FOUR, print_table, run, saidwhen, seconds_of
from benchmarks.corpus import open_corpus
from benchmarks.queries import NAME, WORD, mixed_queries, warming_queries
from benchmarks.serving import search, serving, timing
from saidwhen.search.evaluation.truth import Occurrence

ADDED_CALL = "4360674"
COMMON_QUERIES = ("the", "thank you")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--queries", type=int, default=300)
    chosen = parser.parse_args()
    columns = [_measure(hours, mixed_queries(chosen.queries)) for hours in chosen.hours]
    print_table(
        ["Hours", *(f"{it:,}" for it in chosen.hours)], [[name, *(it[name] for it in columns)] for name in columns[0]]
    )


def _measure(hours: int, queries: Mapping[str, str]) -> dict[str, str]:
    archive, planted = open_corpus(hours)
    db, size = archive.database.name, archive.recordings.size()
    first = min(run(saidwhen("search", COMMON_QUERIES[-1], "--db", db, "--limit", 20)).seconds for _ in range(3))
    with serving(db) as (client, pid):
        idle = _memory(pid)
        with timing(client) as seconds_for:
            times = {term: seconds_for(term) for term in [*warming_queries(), *queries]}
        times = {term: times[term] for term in queries}
        many = _memory(pid)
        common = [seconds_of(partial(search, client, term), 2) for term in COMMON_QUERIES]
        found = [
            any(_is_at(hit, place) for hit in hits)
            for term, places in planted.items()
            for hits in [search(client, term, limit=100_000)["hits"]]
            for place in places
        ]
        adding = _seconds_to_add(client)
    return {
        "First answer of a new process, s": f"{first:.2f}",
        "`GET /search`, median, ms": f"{1000 * median(times.values()):.1f}",
        **{
            f"of {name}s alone": f"{1000 * median(times[it] for it in queries if queries[it] == name):.1f}"
            for name in (NAME, WORD)
        },
        "95th percentile, ms": f"{1000 * quantiles(times.values(), n=20)[-1]:.1f}",
        "`the` and `thank you`, ms": " and ".join(f"{1000 * seconds:.0f}" for seconds in common),
        "Adding an hour until it is found, s": f"{adding:.2f}",
        f"Of {len(found)} planted terms, accepted": f"{sum(found) / len(found):.3f}",
        "Memory after the searches, MB an hour: its own": f"{(many['RssAnon'] - idle['RssAnon']) / hours:.3f}",
        "and mapped pages of the block files": f"{(many['RssFile'] - idle['RssFile']) / hours:.3f}",
        "Networks in the database, MB an hour": f"{size.bytes_on_disk['database'] / 1e6 / hours:.3f}",
        "Block files, MB an hour": f"{size.bytes_on_disk['blocks'] / 1e6 / hours:.3f}",
        "and bytes a word": f"{size.bytes_on_disk['blocks'] / size.words:.1f}",
    }


def _is_at(hit: dict, place: Occurrence) -> bool:
    return hit["recording"] == place.recording and place.start <= (hit["start"] + hit["end"]) / 2 <= place.end


def _seconds_to_add(client: httpx.Client) -> float:
    paths = {name: next((EARNINGS / "dev" / name).glob(f"{ADDED_CALL}.*")) for name in THE_FOUR}
    files = {name: (path.name, path.read_bytes()) for name, path in paths.items()}
    times = []
    for _ in range(3):
        began = time.perf_counter()
        client.post("/index", data={"recording": "added"}, files=files).raise_for_status()
        if not search(client, "ladies and gentlemen", recording="added")["hits"]:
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
