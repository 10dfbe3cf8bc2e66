"""How long work is spread and followed. The caller decides where it runs, by the `map` that it passes."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

Progress = Callable[[int, int], object]
"""Called with the steps done and their total. It may raise, to stop the work."""


class Map(Protocol):
    """Like the builtin: lazy, and in order. The function and items may be pickled and sent to another machine."""

    def __call__(self, function: Callable[[Item], Value], items: Iterable[Item], /) -> Iterator[Value]: ...


def no_progress(done: int, total: int) -> None:
    pass


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """As itertools has it from Python 3.12 on."""
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def cores() -> int:
    """Those that this process may use, which `taskset` or a container may make fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def memory() -> int | None:
    """The machine's, in bytes, or its container's if that is less. None where the system does not say."""
    sizes = []
    with suppress(AttributeError, OSError, ValueError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
        sizes.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(sizes, default=None)


def end_with_parent() -> None:
    """Called in a pool's worker, which would otherwise wait for ever once its parent is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
