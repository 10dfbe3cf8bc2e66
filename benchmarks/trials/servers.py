"""A service and a PostgreSQL cluster for the length of a trial."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.trials.watching import wait_until

SAIDWHEN = [sys.executable, "-m", "saidwhen"]
DATABASES = ("sqlite", "postgresql")
ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+")
START_SECONDS, STOP_SECONDS = 600, 40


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


def url_in(log: Path, is_alive: Callable[[], bool]) -> str:
    """Where a server says that it listens."""
    wait_until(lambda: ADDRESS.search(log.read_text()) or not is_alive(), START_SECONDS)
    assert is_alive(), log.read_text()
    return ADDRESS.findall(log.read_text())[0]


@contextmanager
def service(db: str, *options: str, launcher: Sequence[str] = (), **settings: object) -> Iterator[Service]:
    """`saidwhen serve`, once it is healthy. `launcher` is a command that starts Python, such as prlimit."""
    environment = os.environ | {f"SAIDWHEN_{name.upper()}": str(value) for name, value in settings.items()}
    command = [*launcher, *SAIDWHEN, "serve", "--db", db, "--port", "0", *options]
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("ab") as file:
        process = subprocess.Popen(command, env=environment, stderr=file)
        try:
            with client_for(url := url_in(log, lambda: process.poll() is None)) as client:
                assert wait_until(lambda: client.get("/health").is_success, START_SECONDS), log.read_text()
                yield Service(process, url, client, log)
        finally:
            process.terminate()
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def begin_request(running: Service, line: str, length: int) -> socket.socket:
    """Sends the headers, and none of the body."""
    connection = socket.create_connection(("127.0.0.1", httpx.URL(running.url).port), timeout=60)
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}"
    connection.sendall(f"{line} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    return connection


def send_request(running: Service, line: str, document: object = None) -> socket.socket:
    """Sends it all, and reads none of the reply."""
    body = b"" if document is None else json.dumps(document).encode()
    (connection := begin_request(running, line, len(body))).sendall(body)
    return connection


def with_descriptors(count: int) -> list[str]:
    """A launcher. The hard limit is lowered too, so that the program can't raise its own."""
    return ["prlimit", f"--nofile={count}:{count}"]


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


def each_database(names: Collection[str] = DATABASES) -> Iterator[tuple[str, str]]:
    """The name and location of a new SQLite file, and then of a new PostgreSQL database."""
    for name in names:
        with TemporaryDirectory() as folder:
            os.environ["SAIDWHEN_DATA"] = folder
            if name == "sqlite":
                yield "SQLite", f"{folder}/index.db"
            else:
                with cluster() as started:
                    yield "PostgreSQL", started.url
