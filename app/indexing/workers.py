"""Spreading work over the local cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_in_processes(function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """Results in the order of the tasks, with only a few waiting at any time. The workers start at once."""
    workers = min(len(tasks), os.cpu_count() or 1)
    if workers < 2:
        return map(function, tasks)
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
    remaining = iter(tasks)
    running: deque[Future[Result]] = deque(pool.submit(function, task) for task in islice(remaining, 2 * workers))

    def results() -> Iterator[Result]:
        try:
            while running:
                running.extend(pool.submit(function, task) for task in islice(remaining, 1))
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    return results()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
