"""A warm `saidwhen serve` to measure."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlencode

import httpx
import orjson
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.common import saidwhen, seconds_of

PREFIX = "saidwhen_cluster_"


@contextmanager
def serving(
    db: str, *arguments: object, cores: int | None = None, program: Sequence[str] = ()
) -> Iterator[tuple[httpx.Client, int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    pinned = ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]
    command = [*pinned, *(program or saidwhen()), *map(str, ("serve", "--db", db, "--port", port, *arguments))]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        try:
            for _ in range(1200):
                try:
                    if client.get("/health").is_success:
                        break
                except httpx.ConnectError:
                    pass
                time.sleep(0.1)
            time.sleep(3)  # for its warm-up
            yield client, server.pid
        finally:
            server.terminate()


def search(client: httpx.Client, term: str, **choices: int | str) -> dict:
    return client.get("/search", params={"q": term, **choices}).raise_for_status().json()


@contextmanager
def timing(client: httpx.Client) -> Iterator[Callable[[str], float]]:
    """Times `GET /search` with the standard library's client, which adds least."""

    def search(term: str) -> None:
        connection.request("GET", f"/search?{urlencode({'q': term})}")
        reply = connection.getresponse()
        if "hits" not in orjson.loads(reply.read()):
            raise RuntimeError(f"The search for {term!r} failed with {reply.status}.")

    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as connection:
        yield lambda term: seconds_of(partial(search, term))


def cluster_metrics(client: httpx.Client) -> dict[str, float]:
    """By the rest of their names, which a node's id may follow."""
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = (it for family in families for it in family.samples if it.name.startswith(PREFIX))
    return {f"{it.name.removeprefix(PREFIX)} {it.labels.get('node', '')}".strip(): it.value for it in samples}
