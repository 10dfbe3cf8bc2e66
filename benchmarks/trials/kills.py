"""SIGKILL at random moments while clients index, attach media and delete: python -m benchmarks.trials.kills

Each server is `saidwhen serve` in a fork of this process, which has paid for the imports and the dictionaries once.
It has no workers, so that the kill hits the writer itself. A server that is started as usual is checked at the end.
"""

import argparse
import importlib
import io
import multiprocessing
import os
import pkgutil
import random
import runpy
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.trials.ledger import PHRASE, WORDS, Ledger
from benchmarks.trials.servers import DATABASES, START_SECONDS, client_for, each_database, service, url_in
from benchmarks.trials.watching import wait_until

CLIENTS = 3
LONGEST_DELAY = 0.1


def _saidwhen(*arguments: str) -> None:
    sys.argv = ["saidwhen", *arguments]
    try:
        runpy.run_module("saidwhen", run_name="__main__")
    except SystemExit as ended:
        assert not ended.code, f"saidwhen {arguments[0]} failed"


def _warm_up() -> None:
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for number in range(4):  # enough for a merge
            for recognizer in "ab":
                (path := Path(folder, recognizer, f"{number}.txt")).parent.mkdir(exist_ok=True)
                path.write_text(f"{PHRASE} {recognizer} {WORDS}")
                _saidwhen("index", str(path), "--db", f"{folder}/warm.db")
        _saidwhen("demo")
    modules = pkgutil.walk_packages(importlib.import_module("saidwhen.app").__path__, "saidwhen.app.")
    for name in [*(module.name for module in modules), "psycopg", "sqlalchemy.dialects.postgresql"]:
        with suppress(ImportError):  # it needs an extra
            importlib.import_module(name)
    assert wait_until(lambda: threading.active_count() == 1, 60), "a fork would copy locks that other threads hold"


def _serve(db: str, log: Path) -> None:
    os.environ["SAIDWHEN_INDEX_WORKERS"] = "0"
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), sys.stderr.fileno())
    _saidwhen("serve", "--db", db, "--port", "0")


def _kill_once(db: str, log: Path, ledger: Ledger, writes: int, delay: float) -> None:
    """The kill comes `delay` seconds after the server has acknowledged so many writes, however fast the machine is."""
    has_written, numbers = threading.Event(), count(1)

    def keep_writing(url: str) -> None:
        with client_for(url) as client, suppress(httpx.TransportError):
            while True:
                for reply in ledger.send(client):
                    assert reply.is_success, reply.text
                    if next(numbers) == writes:
                        has_written.set()

    log.write_text("")
    (server := multiprocessing.get_context("fork").Process(target=_serve, args=(db, log))).start()
    with ThreadPoolExecutor(CLIENTS) as threads:
        try:
            url = url_in(log, server.is_alive)
            clients = [threads.submit(keep_writing, url) for _ in range(CLIENTS)]
            wait_until(lambda: has_written.is_set() or any(it.done() for it in clients), START_SECONDS)
            time.sleep(delay)
            was_working = has_written.is_set() and server.is_alive()
        finally:
            server.kill()
            server.join()
    for it in clients:
        it.result()
    assert was_working and "Traceback" not in log.read_text(), log.read_text()


def trial(db: str, kills: int, most_writes: int) -> str:
    ledger, chance, began = Ledger(every_write=True), random.Random(0), time.monotonic()
    with TemporaryDirectory() as folder:
        for _ in range(kills):
            _kill_once(
                db, Path(folder, "log"), ledger, chance.randint(1, most_writes), chance.uniform(0, LONGEST_DELAY)
            )
    killing_seconds = time.monotonic() - began
    with service(db) as running:
        stored = ledger.check(running.client)
    if "://" not in db:
        with closing(sqlite3.connect(db)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return (
        f"{kills} kills in {killing_seconds:.0f} s. All {sum(ledger.acknowledged.values()):,} acknowledged writes to "
        f"{len(ledger.acknowledged):,} recordings hold, and the {stored:,} that are stored are whole and are found."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="on each database")
    parser.add_argument("--most-writes", type=int, default=20, help="that a server makes before its kill is timed")
    parser.add_argument("--database", choices=DATABASES, nargs="+", default=DATABASES)
    asked = parser.parse_args()
    _warm_up()
    for name, db in each_database(asked.database):
        print(f"{name}: {trial(db, asked.kills, asked.most_writes)}", flush=True)


if __name__ == "__main__":
    main()
