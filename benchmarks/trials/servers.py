"""A service and a PostgreSQL cluster for the length of a trial."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

START_SECONDS = 600


def client_for(url: str) -> httpx.Client:
    return httpx.Client(base_url=url, timeout=START_SECONDS, trust_env=False, verify=False)


@dataclass(frozen=True)
class Service:
    process: subprocess.Popen[bytes]
    url: str
    client: httpx.Client
    log: Path


def workers_of(parent: int) -> list[int]:
    """Linux only."""
    listing = subprocess.run(["ps", "-ww", "-o", "pid=,args=", "--ppid", str(parent)], capture_output=True, text=True)
    return [int(line.split()[0]) for line in listing.stdout.splitlines() if "spawn_main" in line]


@contextmanager
def service(db: str, *options: str, **settings: object) -> Iterator[Service]:
    """`saidwhen serve`, once it answers."""
    environment = os.environ | {f"SAIDWHEN_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "saidwhen", "serve", "--db", db, "--port", "0", *options]
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("ab") as file:
        process = subprocess.Popen(command, env=environment, stderr=file)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            with client_for(address[0]) as client:
                while not client.get("/health").is_success:
                    assert time.monotonic() < deadline, log.read_text()
                    time.sleep(0.05)
                yield Service(process, address[0], client, log)
        finally:
            process.terminate()
            process.wait()


@dataclass(frozen=True)
class Cluster:
    """Only a Unix socket in a private folder leads to it, so it needs no password."""

    folder: Path

    @property
    def url(self) -> str:
        return f"postgresql://postgres@/postgres?host={self.folder}"

    def run(self, program: str, *arguments: str) -> None:
        user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        command = [postgres_program(program) or program, *arguments]
        subprocess.run(command, user=user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-k {self.folder} -c listen_addresses=")

    def stop(self, mode: str = "fast") -> None:
        self.run("pg_ctl", "stop", "-D", "data", "-m", mode)


def postgres_program(name: str) -> str | None:
    """Debian keeps the server's programs off the PATH."""
    return shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)


def give_to_postgres(folder: Path) -> None:
    if os.geteuid() == 0:
        shutil.chown(folder, "postgres")


@contextmanager
def cluster() -> Iterator[Cluster]:
    with TemporaryDirectory() as folder:
        started = Cluster(Path(folder))
        give_to_postgres(started.folder)
        started.run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")
        started.start()
        try:
            yield started
        finally:
            started.stop("immediate")


def each_database() -> Iterator[tuple[str, str]]:
    """The name and location of a new SQLite file, and then of a new PostgreSQL database."""
    with TemporaryDirectory() as folder:
        os.environ["SAIDWHEN_DATA"] = folder
        yield "SQLite", f"{folder}/index.db"
        with cluster() as started:
            yield "PostgreSQL", started.url
