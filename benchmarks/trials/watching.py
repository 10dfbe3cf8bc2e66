"""What can be seen of the program from outside: its processes (on Linux) and its block files."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

POLL_SECONDS = 0.02
QUIET_SECONDS, QUIET_SHARE = 2, 0.02


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def _status_of_family(pid: int) -> dict[int, list[str]]:
    """The fields of /proc/PID/stat from the state on, for a process and its descendants."""
    everyone = {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            everyone[int(path.name)] = (path / "stat").read_text().rpartition(")")[2].split()
    members = [pid] if pid in everyone else []
    for parent in members:
        members.extend(child for child, fields in everyone.items() if int(fields[1]) == parent)
    return {member: everyone[member] for member in members}


def family(pid: int) -> list[int]:
    return list(_status_of_family(pid))


def cpu_seconds(pid: int) -> float:
    """With its descendants', living or ended."""
    return sum(int(ticks) for own in _status_of_family(pid).values() for ticks in own[11:15]) / os.sysconf("SC_CLK_TCK")


def resident_bytes(pid: int) -> int:
    return sum(int(fields[21]) for fields in _status_of_family(pid).values()) * os.sysconf("SC_PAGE_SIZE")


def is_idle(pid: int) -> bool:
    before = cpu_seconds(pid)
    time.sleep(QUIET_SECONDS)
    return cpu_seconds(pid) - before <= QUIET_SHARE * QUIET_SECONDS


def block_files(folder: Path) -> dict[str, int]:
    """The size of each that lies anywhere under the folder, by its name."""
    sizes = {}
    for path in folder.rglob("*.block"):
        with suppress(FileNotFoundError):
            sizes[path.name] = path.stat().st_size
    return sizes


@dataclass
class BlocksSeen:
    most_files: int = 0
    most_bytes: int = 0
    names: set[str] = field(default_factory=set)


@contextmanager
def watching_blocks(folder: Path) -> Iterator[BlocksSeen]:
    seen, done = BlocksSeen(), threading.Event()

    def look() -> None:
        sizes = block_files(folder)
        seen.most_files, seen.most_bytes = max(seen.most_files, len(sizes)), max(seen.most_bytes, sum(sizes.values()))
        seen.names.update(sizes)

    def keep_looking() -> None:
        while not done.wait(POLL_SECONDS):
            look()

    (thread := threading.Thread(target=keep_looking)).start()
    try:
        yield seen
    finally:
        done.set()
        thread.join()
        look()
