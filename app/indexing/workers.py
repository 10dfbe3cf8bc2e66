"""Spreading work over the local cores."""

import gc
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

from saidwhen.indexer.parallel import cores, end_with_parent

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_in_processes(
    function: Callable[[Task], Result], tasks: Sequence[Task], is_busy: bool = False
) -> Iterator[Result]:
    """Results in the order of the tasks. The workers start at once. A caller that `is_busy` hands over even one."""
    workers = min(len(tasks), cores())
    if not tasks or min(len(tasks) + is_busy, cores()) < 2:
        return map(function, tasks)
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
    return map_ahead(pool, function, tasks, 2 * workers, finish=lambda: pool.shutdown(cancel_futures=True))


def map_ahead(
    executor: Executor,
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    ahead: int,
    finish: Callable[[], None] = lambda: None,
) -> Iterator[Result]:
    """Unlike `Executor.map`, this takes up only so many tasks ahead of the results that have been read."""
    remaining = iter(tasks)
    running = deque(executor.submit(function, task) for task in islice(remaining, ahead))

    def results() -> Iterator[Result]:
        try:
            while running:
                running.extend(executor.submit(function, task) for task in islice(remaining, 1))
                yield running.popleft().result()
        finally:
            finish()

    return results()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    gc.freeze()  # looking for cycles among the parent's objects would copy every page that they are on
