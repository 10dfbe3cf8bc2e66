"""A full disk, and PostgreSQL restarted under load: python -m benchmarks.trials.outages (as root, to mount a tmpfs)"""

import os
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.trials.ledger import MEDIA, PHRASE, Ledger
from benchmarks.trials.servers import Cluster, Service, cluster, give_to_postgres, service

SEARCH = {"q": PHRASE, "ranking": "distance"}
MOST_TRIES = 200
PATIENCE_SECONDS = 120


def full_disk(running: Service, full: Callable[[], AbstractContextManager[None]]) -> set[str]:
    """Gives the errors that the clients saw."""
    client, ledger = running.client, Ledger(words=2000)
    assert all(reply.is_success for _ in range(2) for reply in ledger.send(client))
    with full():
        replies = (reply for _ in range(MOST_TRIES) for reply in ledger.send(client))
        refusals = [next(reply for reply in replies if not reply.is_success), client.put("/media/call0", content=MEDIA)]
        assert [reply.status_code for reply in refusals] == [503, 503]
        assert client.get("/search", params=SEARCH).json()["total"] == len(ledger.acknowledged)
        assert client.get("/media/call0").status_code == 404
    assert all(reply.is_success for reply in ledger.send(client))
    assert ledger.check(client) == len(ledger.acknowledged)
    assert client.put("/media/call0", content=MEDIA).is_success
    assert "Traceback" not in running.log.read_text()
    return {reply.json()["detail"] for reply in refusals}


def restarts(running: Service, postgres: Cluster, modes: list[str]) -> tuple[Counter[int], set[str]]:
    """Four clients search and two index. Gives the statuses and the errors that they saw."""
    client, ledger, done = running.client, Ledger(), threading.Event()
    replies: list[httpx.Response] = []
    deadline = time.monotonic() + PATIENCE_SECONDS * len(modes)

    def keep_asking(writes: bool) -> None:
        while not done.wait(0.05) and time.monotonic() < deadline:
            replies.extend(list(ledger.send(client)) if writes else [client.get("/search", params=SEARCH)])

    def wait_for(status: int) -> None:
        """Until both a search and a write get it."""
        first = len(replies)
        while len({reply.request.method for reply in replies[first:] if reply.status_code == status}) < 2:
            assert time.monotonic() < deadline, f"no {status} came"
            time.sleep(0.05)

    with ThreadPoolExecutor(6) as threads:
        clients = [threads.submit(keep_asking, number < 2) for number in range(6)]
        try:
            for mode in modes:
                wait_for(200)
                postgres.stop(mode)
                try:
                    wait_for(503)
                    assert client.get("/health").status_code == 503
                    assert "saidwhen_database_up 0" in client.get("/metrics").text
                finally:
                    postgres.start()
            wait_for(200)
        finally:
            done.set()
    for it in clients:
        it.result()
    statuses = Counter(reply.status_code for reply in replies)
    assert set(statuses) == {200, 503}, statuses
    ledger.check(client)
    assert "Traceback" not in running.log.read_text()
    return statuses, {reply.json()["detail"] for reply in replies if not reply.is_success}


@contextmanager
def _small_disk() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", folder], check=True)


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    with suppress(OSError):
        (disk / "ballast").write_bytes(bytes(32 * 1024**2))
    try:
        yield
    finally:
        (disk / "ballast").unlink()


def main() -> None:
    with _small_disk() as disk, service(f"{disk}/index.db") as running:
        print("Full disk, SQLite:", *full_disk(running, partial(_filled, disk)), sep="\n  ")
    with _small_disk() as disk, cluster() as postgres:
        os.environ["SAIDWHEN_DATA"] = str(disk)
        (space := disk / "space").mkdir()
        give_to_postgres(space)
        for statement in (f"CREATE TABLESPACE small LOCATION '{space}'", "CREATE DATABASE small TABLESPACE small"):
            postgres.run("psql", "-h", str(postgres.folder), "-U", "postgres", "-c", statement)
        with service(postgres.url.replace("/postgres?", "/small?")) as running:
            print("Full disk, PostgreSQL:", *full_disk(running, partial(_filled, disk)), sep="\n  ")
    with cluster() as postgres:
        os.environ["SAIDWHEN_DATA"] = str(postgres.folder)
        with service(postgres.url) as running:
            statuses, errors = restarts(running, postgres, ["fast", "immediate"] * 3)
        print(f"PostgreSQL restarted 6 times: {dict(statuses)}", *sorted(errors), sep="\n  ")


if __name__ == "__main__":
    main()
