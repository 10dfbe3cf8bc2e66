"""Where work runs: in its caller, on threads, in worker processes or on a Ray cluster. No worker opens the database."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING, TypeVar

from saidwhen.app.jobs.tracking import Job, Jobs, Watcher
from saidwhen.indexer.errors import StorageError
from saidwhen.indexer.parallel import cores, end_with_parent

if TYPE_CHECKING:
    from saidwhen.app.jobs.cluster import Cluster
    from saidwhen.app.jobs.shares import Shares

Item = TypeVar("Item")
Value = TypeVar("Value")
TASKS_PER_WORKER = 4
# Queries go to threads in groups that take about this long, since each handover costs as much as a quick query.
GROUP_SECONDS, MOST_IN_A_GROUP = 0.05, 32
QUIET_SECONDS = 0.5

# A child must never collect its parent's garbage. That would copy every page that it is on, and freeing an FFmpeg
# filter waits for ever on threads that the child does not have.
if sys.platform == "linux":
    os.register_at_fork(after_in_child=gc.freeze)


class Executor:
    """Threads and processes start when they are first needed, and a worker that dies is replaced."""

    def __init__(
        self,
        workers: int = 0,
        ray: str | None = None,
        watcher: Watcher = nullcontext,
        background: Callable[[], object] | None = None,
    ) -> None:
        """`background` is for a service: every worker first calls it, and takes even a lone task off this process.

        A service only searches on its cluster. Its tasks would wait there for ever once no node is left.
        """
        self.jobs = Jobs(watcher)
        self.shares: Shares | None
        cluster, self.shares = (None, None) if ray is None else _join(ray, outlive=bool(background))
        self.cluster = None if background else cluster
        self._workers, self._background = workers, background
        self._width = max(cluster.cores if cluster else 1, cores())
        # Batches have threads of their own, so that a single search never queues behind one.
        self._batch_threads = futures.ThreadPoolExecutor(self._width, "batch")
        self._scan_threads = futures.ThreadPoolExecutor(cores(), "scan")
        self._last_searcher: object = None
        self._pool: futures.ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()
        self._lock, self._is_closed = threading.Lock(), False

    def map(self, function: Callable[[Item], Value], items: Iterable[Item], job: Job | None = None) -> Iterator[Value]:
        """Heavy work, in order. A `job` that is cancelled does not wait for it."""
        if self.cluster:
            with self.cluster.explained():
                yield from _map_ahead(
                    partial(self.cluster.submit, function), items, TASKS_PER_WORKER * self._width, job
                )
            return
        first = list(islice(remaining := iter(items), 2))
        if not self._workers or (min(self._workers, len(first)) < 2 and not self._background):
            yield from map(function, chain(first, remaining))
        else:
            ahead = TASKS_PER_WORKER * self._workers
            yield from _map_ahead(partial(self._submit, function), chain(first, remaining), ahead, job)

    @contextmanager
    def at_most(self, workers: int | None) -> Iterator["Executor"]:
        """Itself, or one with fewer workers and the same jobs, for work that needs much memory in each."""
        if self.cluster or workers is None or self._workers <= workers:
            yield self
            return
        with closing(Executor(workers)) as fewer:
            fewer.jobs = self.jobs
            yield fewer

    def run_here(self, function: Callable[..., Value], *arguments: object) -> Value:
        """One heavy task that needs this machine's files."""
        if self._workers and self._background:
            return _result(self._submit(function, *arguments))
        return function(*arguments)

    def map_queries(self, function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
        """On all cores while this is the only search going on, and else in its caller, so that it slows no other."""
        remaining, crowded_until, size = iter(items), 0.0, 1

        def is_alone() -> bool:
            nonlocal crowded_until
            if self._last_searcher is not remaining:
                self._last_searcher, crowded_until = remaining, time.monotonic() + QUIET_SECONDS
            return time.monotonic() >= crowded_until

        def run(group: list[Item]) -> list[Value]:
            nonlocal size
            began, values = time.monotonic(), list(map(function, group))
            fitting = int(len(group) * GROUP_SECONDS / (time.monotonic() - began + 1e-6))
            size = max(1, min(fitting, 2 * size, MOST_IN_A_GROUP))
            return values

        def submit(group: list[Item]) -> futures.Future[list[Value]]:
            return self._batch_threads.submit(run, group)

        self._last_searcher = remaining
        for item in remaining:
            yield function(item)
            groups = iter(lambda: list(islice(remaining, size * is_alone())), [])
            yield from chain.from_iterable(_map_ahead(submit, groups, self._width + 1))

    def note_search(self) -> None:
        self._last_searcher = None

    def map_blocks(self, function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
        return self._scan_threads.map(function, items)

    def close(self) -> None:
        """A task that is cut short has stored nothing."""
        with self._lock:
            self._is_closed = True
            for process in self._processes:
                process.kill()
        for pool in filter(None, [self._pool, self._batch_threads, self._scan_threads]):
            pool.shutdown(cancel_futures=True)
        if self.shares:
            self.shares.close()

    def _submit(self, function: Callable[..., Value], *arguments: object) -> futures.Future[Value]:
        with self._lock:
            if self._is_closed:
                raise StorageError("saidwhen is shutting down.")
            others = set(multiprocessing.active_children())
            try:
                future = (self._pool or self._new_pool()).submit(function, *arguments)
            except futures.BrokenExecutor:
                future = self._new_pool().submit(function, *arguments)
            self._processes |= set(multiprocessing.active_children()) - others  # a pool does not tell which are its own
            return future

    def _new_pool(self) -> futures.ProcessPoolExecutor:
        # A fork saves each worker a second of imports, but would copy any lock that another thread holds.
        method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
        context = multiprocessing.get_context(method)
        self._pool = futures.ProcessPoolExecutor(self._workers, context, _start_worker, (self._background,))
        self._processes = set()
        return self._pool


def _join(address: str, outlive: bool) -> tuple["Cluster", "Shares"]:
    from saidwhen.app.jobs.cluster import Cluster

    cluster = Cluster(address, outlive)  # first, since it says what to install if Ray is missing
    from saidwhen.app.jobs.shares import Shares

    return cluster, Shares(cluster)


def _map_ahead(
    submit: Callable[[Item], futures.Future[Value]], items: Iterable[Item], ahead: int, job: Job | None = None
) -> Iterator[Value]:
    """Unlike a pool's own `map`, this takes up only a few items ahead of the results that have been read."""
    remaining, running = iter(items), deque[futures.Future[Value]]()
    try:
        while True:
            running.extend(map(submit, islice(remaining, ahead - len(running))))
            if not running:
                return
            if job:
                futures.wait([running[0], job.cancelled], return_when=futures.FIRST_COMPLETED)
                job.check()
            yield _result(running.popleft())
    finally:
        for future in running:
            future.cancel()


def _result(future: futures.Future[Value]) -> Value:
    try:
        return future.result()
    except (futures.BrokenExecutor, futures.CancelledError) as error:
        raise StorageError(
            "The process that did this work was ended, perhaps for lack of memory. Nothing is half stored. Try again."
        ) from error


def _start_worker(background: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which may finish its requests first
    end_with_parent()
    if background:
        background()
