"""A client's p95, idle and beside a greedy one: python -m benchmarks.trials.fairness ../shared/earnings21/dev

The client asks for the same terms each time, by GET and as one-term batches. After a 429 it tries again, and the wait
counts. It asks for one at a time, so a single long stall shows in the longest time and not in p95.
"""

import argparse
import random
import threading
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.trials.earnings import read_calls, read_terms
from benchmarks.trials.servers import DATABASES, Service, client_for, each_database, send_request, service
from benchmarks.trials.watching import cpu_seconds, is_idle, resident_bytes, wait_until

MOST_TIMES_IDLE = 3
PATIENCE_SECONDS = 60
MAX_QUERY_CHARACTERS = 1000
SEVENS = "7777777 "
# Repeated, they make queries with many phonemes, many words, many readings or many near matches.
COSTLY_PIECES = [SEVENS, "w ", "a ", "the ", "2020 ", "internationalization ", "thank you for the question and "]
EVERYTHING = {"all": True, "limit": 100_000}


def longest_legal(client: httpx.Client, piece: str) -> str:
    def is_refused(repeats: int) -> bool:
        return not client.get("/search", params={"q": piece * repeats}).is_success

    return piece * bisect_left(range(1, MAX_QUERY_CHARACTERS // len(piece) + 1), True, key=is_refused)


def cost(running: Service, query: str) -> tuple[float, int]:
    """CPU seconds, and the status."""
    before = cpu_seconds(running.process.pid)
    status = running.client.get("/search", params={"q": query, "all": True}).status_code
    return cpu_seconds(running.process.pid) - before, status


@contextmanager
def repeated(running: Service, method: str, **arguments: Any) -> Iterator[None]:
    """A client that sends a search again as soon as it has read the reply."""
    done = threading.Event()

    def keep_asking() -> None:
        with client_for(running.url) as client:
            while not done.is_set():
                with client.stream(method, "/search", **arguments) as reply:
                    assert reply.status_code in (200, 413), reply.read()
                    any(done.is_set() for _ in reply.iter_raw())

    with ThreadPoolExecutor(1) as thread:
        asking = thread.submit(keep_asking)
        try:
            time.sleep(0.2)
            yield
        finally:
            done.set()
        asking.result()


class Client:
    def __init__(self, running: Service, terms: Sequence[str]) -> None:
        self.running, self.terms = running, terms
        self.missed: list[str] = []
        self.times()  # each term's first search is slower
        self.idle = {method: np.percentile(own, 95) for method, own in self.times().items()}
        print("  idle:", *(f"{method} p95 {p95:.1f} ms" for method, p95 in self.idle.items()), sep="\n    ")

    def times(self) -> dict[str, list[float]]:
        """Milliseconds. The terms that remain are left out once it has run out of patience."""
        times: dict[str, list[float]] = {"GET": [], "POST": []}
        deadline = time.monotonic() + PATIENCE_SECONDS
        for term in self.terms:
            times["GET"].append(self._time("GET", params={"q": term}))
            times["POST"].append(self._time("POST", json={"terms": [term]}))
            if time.monotonic() > deadline:
                break
        return times

    def measure(self, situation: str) -> None:
        print(f"  {situation}:", flush=True)
        for method, own in self.times().items():
            p95 = np.percentile(own, 95, method="higher" if np.isinf(own).any() else "linear")
            ratio = p95 / self.idle[method]
            print(f"    {method} p95 {p95:.1f} ms, {ratio:.2f} times idle; longest {max(own):.0f} ms of {len(own)}")
            if ratio > MOST_TIMES_IDLE or np.isinf(own).any():
                self.missed.append(f"{method} {situation}")

    def _time(self, method: str, **arguments: Any) -> float:
        """Infinite if no answer came."""

        def is_answered() -> bool:
            reply = self.running.client.request(method, "/search", timeout=PATIENCE_SECONDS, **arguments)
            return reply.status_code != 429 and reply.raise_for_status().is_success

        began = time.monotonic()
        try:
            return (time.monotonic() - began) * 1000 if wait_until(is_answered, PATIENCE_SECONDS) else np.inf
        except httpx.TimeoutException:
            return np.inf


def trial(running: Service, asked: argparse.Namespace) -> list[str]:
    """Gives the situations in which the client was slowed too much."""
    pid, terms = running.process.pid, read_terms(asked.split)
    longest = {piece: longest_legal(running.client, piece) for piece in COSTLY_PIECES}  # free while there is no speech
    for number, call in enumerate(read_calls(asked.split)[: asked.calls]):
        running.client.post("/index", data={"recording": f"call{number}"}, files=call).raise_for_status()

    def settle() -> None:
        wait_until(lambda: is_idle(pid), PATIENCE_SECONDS)

    settle()
    client = Client(running, random.Random(0).sample(terms, asked.searches))
    costs = {piece: cost(running, query)[0] for piece, query in longest.items()}
    costliest = max(costs, key=costs.__getitem__)
    for name, query in [("the costliest legal query", longest[costliest]), ("the query of sevens", SEVENS * 125)]:
        seconds, status = cost(running, query)
        with repeated(running, "GET", params={"q": query, "all": True}):
            client.measure(f"beside {name} ({len(query)} characters of {query[:24]!r}: {status}, {seconds:.2f} CPU s)")
        settle()
    with repeated(running, "POST", json={"terms": terms[: asked.batch_terms]} | EVERYTHING):
        client.measure(f"beside a batch of {len(terms[: asked.batch_terms]):,} terms")
    settle()
    with ExitStack() as unread:
        for _ in range(asked.unread):
            unread.enter_context(send_request(running, "POST /search", {"terms": ["the", "and"] * 500} | EVERYTHING))
        client.measure(f"as {asked.unread} batches arrive whose replies are never read")
        settle()
        client.measure(f"once those have stalled, with {resident_bytes(pid) >> 20:,} MiB in use")
    return client.missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path)
    parser.add_argument("--calls", type=int, default=15)
    parser.add_argument("--searches", type=int, default=200, help="of each method, in each situation")
    parser.add_argument("--batch-terms", type=int, default=10_000, help="at most")
    parser.add_argument("--unread", type=int, default=64, help="SAIDWHEN_MAX_READS is set to the same")
    parser.add_argument("--database", choices=DATABASES, nargs="+", default=["sqlite"])
    asked, missed = parser.parse_args(), []
    for name, db in each_database(asked.database):
        print(f"{name}:", flush=True)
        with service(db, max_reads=asked.unread) as running:
            missed += trial(running, asked)
    assert not missed, f"p95 was over {MOST_TIMES_IDLE} times idle, or no answer came: {missed}"


if __name__ == "__main__":
    main()
