"""SIGKILL at random moments while recordings arrive for a watchlist: python -m benchmarks.trials.watchlist_kills

In each round two forks of this process index and reindex side by side, and both are killed. Every recording says each
watched term at a known time, so the hits that must be there follow from the recordings that were stored.
"""

import argparse
import io
import json
import multiprocessing
import os
import random
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from itertools import count
from multiprocessing.synchronize import Event
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.trials.kills import _saidwhen, _warm_up
from benchmarks.trials.servers import DATABASES, START_SECONDS, each_database

WRITERS, LONGEST_DELAY = 2, 0.25
STARTS = {"tariff": 2, "embargo": 7}
SAID = "the new tariff was followed by an embargo on steel"


def _keep_indexing(db: str, folder: Path, name: str, has_written: Event) -> None:
    os.dup2(log := os.open(folder / "log", os.O_WRONLY | os.O_APPEND | os.O_CREAT), sys.stdout.fileno())
    os.dup2(log, sys.stderr.fileno())
    for number in count():
        id = f"{name}-{number}"
        (path := folder / "asr" / f"{id}.ctm").write_text(
            "".join(f"{id} 1 {start} 1 {word}\n" for start, word in enumerate(SAID.split()))
        )
        _saidwhen("index", str(path), "--db", db)
        has_written.set()
        if number % 2:
            _saidwhen("reindex", id, "--selection", "none", "--db", db)


def _kill_once(db: str, folder: Path, round: int, chance: random.Random) -> None:
    context = multiprocessing.get_context("fork")
    events = [context.Event() for _ in range(WRITERS)]
    writers = [
        context.Process(target=_keep_indexing, args=(db, folder, f"call-{round}-{number}", event))
        for number, event in enumerate(events)
    ]
    for writer in writers:
        writer.start()
    try:
        assert all(it.wait(START_SECONDS) for it in events), (folder / "log").read_text()
        time.sleep(chance.uniform(0, LONGEST_DELAY))
        assert all(it.is_alive() for it in writers), (folder / "log").read_text()
    finally:
        for writer in writers:  # together, or the last would finish the other's work
            writer.kill()
        for writer in writers:
            writer.join()


def _printed(db: str, *arguments: str) -> Any:
    with redirect_stdout(io.StringIO()) as out:
        _saidwhen(*arguments, "--db", db, "--format", "json")
    return json.loads(out.getvalue())


def trial(db: str, kills: int) -> str:
    chance, began, rounds, behind = random.Random(0), time.monotonic(), -(-kills // WRITERS), 0
    _saidwhen("watch", "add", "trade", *STARTS, "--db", db)
    with TemporaryDirectory() as folder:
        Path(folder, "asr").mkdir()
        for round in range(rounds):
            _kill_once(db, Path(folder), round, chance)
            behind += _printed(db, "watch", "list")[0]["waiting"] > 0
        assert "Traceback" not in (log := Path(folder, "log").read_text()), log
    hits = _printed(db, "watch", "new", "trade")
    stored = [it["recording"] for it in _printed(db, "list")]
    expected = Counter((id, *planted) for id in stored for planted in STARTS.items())
    recorded = Counter((it["recording"], it["matched"], it["start"]) for it in hits)
    assert recorded == expected, f"lost: {expected - recorded}, doubled: {recorded - expected}"
    return (
        f"{rounds * WRITERS} kills in {time.monotonic() - began:.0f} s. {behind} of the {rounds} rounds left a "
        f"recording stored but not searched. The {len(hits):,} hits of {len(stored):,} recordings are each there once."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50, help="on each database")
    parser.add_argument("--database", choices=DATABASES, nargs="+", default=DATABASES)
    asked = parser.parse_args()
    _warm_up()
    for name, db in each_database(asked.database):
        print(f"{name}: {trial(db, asked.kills)}", flush=True)


if __name__ == "__main__":
    main()
