"""16 clients search while 2 index and delete: python -m benchmarks.trials.load ../shared/earnings21/dev"""

import random
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import httpx
import numpy as np

from benchmarks.trials.earnings import Call, read_calls, read_terms
from benchmarks.trials.servers import client_for, each_database, service

SEARCHERS, WRITERS = 16, 2
ROUNDS, PHASE_SECONDS = 3, 8


class Load:
    def __init__(self, urls: Sequence[str], calls: Sequence[Call], terms: Sequence[str], common: str) -> None:
        """`urls` are servers on one database. `common` is a term that every call holds."""
        self.urls, self.calls, self.terms, self.common = urls, calls, terms, common
        self.written = 0
        self._numbers = count()
        self._deleted: dict[str, float] = {}

    def phase(self, seconds: float, writers: int) -> list[float]:
        """Gives each search's time. The searches go on until the writers have finished their last round."""
        done, end = threading.Event(), time.monotonic() + seconds
        with ThreadPoolExecutor(SEARCHERS + writers) as threads:
            searching = [threads.submit(self._search, seed, done) for seed in range(SEARCHERS)]
            try:
                for writing in [threads.submit(self._write, seed, end) for seed in range(writers)]:
                    writing.result()
                time.sleep(max(0.0, end - time.monotonic()))
            finally:
                done.set()
            return [taken for it in searching for taken in it.result()]

    def _search(self, seed: int, done: threading.Event) -> list[float]:
        chance, times = random.Random(seed), []
        with client_for(self.urls[seed % len(self.urls)]) as client:
            while not done.is_set():
                began = time.monotonic()
                found = _found(client, q=chance.choice(self.terms))
                times.append(time.monotonic() - began)
                assert not [it for it in found if self._deleted.get(it, began) < began], "a deleted recording was found"
        return times

    def _write(self, seed: int, end: float) -> None:
        """What one server acknowledges, the next must show at once."""
        urls = [self.urls[(seed + step) % len(self.urls)] for step in (0, 1)]
        with client_for(urls[0]) as client, client_for(urls[1]) as other:
            while True:
                number = next(self._numbers)
                # Hits with equal scores are in the order of their ids, and this one comes first.
                recording = f"!{number}"
                files = dict(self.calls[number % len(self.calls)])
                client.post("/index", data={"recording": recording}, files=files).raise_for_status()
                assert recording in _found(other, q=self.common, ranking="distance", limit=1000), "a write was missed"
                client.delete(f"/recordings/{recording}").raise_for_status()
                self._deleted[recording] = time.monotonic()
                assert recording not in _found(other, q=self.common, ranking="distance"), "a delete was missed"
                self.written += 1
                if time.monotonic() > end:
                    return


def _found(client: httpx.Client, **asked: str | int) -> set[str]:
    return {hit["recording"] for hit in client.get("/search", params=asked).raise_for_status().json()["hits"]}


def main(split: Path) -> None:
    calls, terms = read_calls(split), read_terms(split)
    for name, db in each_database():
        with service(db) as running:
            for number, call in enumerate(calls):
                running.client.post("/index", data={"recording": f"call{number}"}, files=call).raise_for_status()
            load = Load([running.url], calls, terms, "conference")
            load.phase(0, WRITERS)  # starts the second worker
            load.written = 0
            times: dict[int, list[float]] = {0: [], WRITERS: []}
            for writers in list(times) * ROUNDS:  # in turns, so that other work on the machine hits both alike
                times[writers] += load.phase(PHASE_SECONDS, writers)
        quiet, busy = (np.percentile(taken, 95) * 1000 for taken in times.values())
        print(
            f"{name}: p95 {quiet:.0f} ms over {len(times[0]):,} searches alone, and {busy:.0f} ms over "
            f"{len(times[WRITERS]):,} while {load.written} calls were indexed and deleted: {busy / quiet:.2f} times",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
