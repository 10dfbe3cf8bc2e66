"""Many short recordings indexed beside a searching client: python -m benchmarks.trials.voicemails"""

import argparse
import os
import random
import resource
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from benchmarks.trials.ledger import PHRASE, WORDS
from benchmarks.trials.servers import DATABASES, SAIDWHEN, Service, client_for, each_database, service, with_descriptors
from benchmarks.trials.watching import block_files, cpu_seconds, is_idle, wait_until, watching_blocks

SEARCH = {"q": PHRASE, "ranking": "distance"}
PAUSE_SECONDS = 0.05
SENDERS = 4


def write_voicemails(folder: Path, count: int) -> list[Path]:
    """Each holds PHRASE once."""
    folder.mkdir()
    chance, paths = random.Random(0), [folder / f"message{number:06}.ctm" for number in range(count)]
    for path in paths:
        words = [*PHRASE.split(), *chance.choices(WORDS.split(), k=chance.randint(10, 50))]
        path.write_text("".join(f"{path.stem} 1 {at / 2} 0.5 {word}\n" for at, word in enumerate(words)))
    return paths


class Trial:
    def __init__(self, running: Service, db: str, launcher: Sequence[str]) -> None:
        self.running, self.db, self.launcher = running, db, launcher
        self.errors: Counter[str] = Counter()

    def load(self, paths: Sequence[Path], over_http: bool) -> None:
        data, done, began = Path(os.environ["SAIDWHEN_DATA"]), threading.Event(), time.monotonic()
        with watching_blocks(data) as seen, ThreadPoolExecutor(1 + SENDERS) as threads:
            searching = threads.submit(self._keep_searching, done)
            try:
                if over_http:
                    list(threads.map(self._send, paths))
                else:
                    self._run("index", str(paths[0].parent))
            finally:
                done.set()
            seconds, times = time.monotonic() - began, np.array(searching.result()) * 1000
            self._expect_found(len(paths))
            wait_until(lambda: is_idle(self.running.process.pid), 120)
        left = block_files(data)
        print(f"  indexed {len(paths):,} in {seconds:.0f} s")
        print(
            f"  {len(times):,} searches beside that: p95 {np.percentile(times, 95):.0f} ms, longest {max(times):.0f} ms"
        )
        print(f"  blocks at most: {seen.most_files} files, {seen.most_bytes / 1e6:.1f} MB")
        print(f"  blocks at the end: {len(left)} files, {sum(left.values()) / 1e6:.1f} MB")

    def delete(self, ids: Sequence[str], many: int) -> None:
        """From all over the archive, so that every block is touched."""
        first, second, *rest = random.Random(0).sample(ids, many + 2)
        print(f"  CPU to start a command and list the lexicon: {self._run('lexicon', 'list'):.2f} s")
        print(f"  CPU to delete one: {self._run('delete', first):.2f} s")
        print(f"  CPU to delete {many:,} at once: {self._run('delete', *rest):.2f} s")
        wait_until(lambda: is_idle(self.running.process.pid), 120)
        before = cpu_seconds(self.running.process.pid)
        self._note(self.running.client.delete(f"/recordings/{second}"))
        wait_until(lambda: is_idle(self.running.process.pid), 120)
        print(f"  CPU to delete one over HTTP: {cpu_seconds(self.running.process.pid) - before:.2f} s")
        self._expect_found(len(ids) - many - 2)

    def _run(self, *arguments: str) -> float:
        """Gives the command's CPU seconds."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        ran = subprocess.run([*self.launcher, *SAIDWHEN, *arguments, "--db", self.db], capture_output=True, text=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if ran.returncode:
            self.errors[f"saidwhen {arguments[0]}: status {ran.returncode}, {ran.stderr.strip()[-200:]}"] += 1
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def _send(self, path: Path) -> None:
        self._note(self.running.client.post("/index", files={"phone": (path.name, path.read_bytes())}))

    def _keep_searching(self, done: threading.Event) -> list[float]:
        times: list[float] = []
        with client_for(self.running.url) as client:
            while not (done.wait(PAUSE_SECONDS) and times):
                try:
                    self._note(reply := client.get("/search", params=SEARCH))
                    times.append(reply.elapsed.total_seconds())
                except httpx.TransportError as error:
                    self.errors[f"GET /search: {error!r}"] += 1
                    assert self.running.process.poll() is None, self.running.log.read_text()[-2000:]
        return times

    def _note(self, reply: httpx.Response) -> None:
        if not reply.is_success:
            self.errors[f"{reply.request.method} {reply.url.path}: {reply.status_code}, {reply.text[:200]}"] += 1

    def _expect_found(self, count: int) -> None:
        self._note(reply := self.running.client.get("/search", params=SEARCH | {"limit": 100_000}))
        if (found := len({hit["recording"] for hit in reply.json().get("hits", [])})) != count:
            self.errors[f"a search found {found:,} recordings of {count:,}"] += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recordings", type=int, default=20_000, help="up to 100,000")
    parser.add_argument("--descriptors", type=int, default=1024, help="for the server and for each command")
    parser.add_argument("--deleted", type=int, default=1000, help="how many one command deletes")
    parser.add_argument("--http", action="store_true", help="send each to POST /index, not all to `saidwhen index`")
    parser.add_argument("--database", choices=DATABASES, nargs="+", default=["sqlite"])
    asked = parser.parse_args()
    launcher, errors = with_descriptors(asked.descriptors), 0
    with TemporaryDirectory() as folder:
        paths = write_voicemails(Path(folder, "phone"), asked.recordings)
        for name, db in each_database(asked.database):
            print(f"{name}, {asked.descriptors:,} descriptors:", flush=True)
            with service(db, launcher=launcher) as running:
                trial = Trial(running, db, launcher)
                trial.load(paths, asked.http)
                trial.delete([path.stem for path in paths], min(asked.deleted, len(paths) // 2))
            print(f"  errors: {trial.errors.total()}", *(f"    {n} x {it}" for it, n in trial.errors.items()), sep="\n")
            errors += trial.errors.total()
    assert not errors


if __name__ == "__main__":
    main()
