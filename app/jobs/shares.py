"""An archive's blocks, shared out among a cluster's nodes and searched there.

A search never waits for a block to travel. Whatever no worker answers for is searched here, from its file, which covers
a block that is new or of an older snapshot, a worker that is starting or lost, and a cluster with no workers.
"""

import atexit
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from threading import Condition, Event, Lock, Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from saidwhen.app.jobs.cluster import Cluster, last_line
from saidwhen.app.jobs.placement import Capacity, place
from saidwhen.app.jobs.worker import CallError, Worker, WorkerError, to_bytes
from saidwhen.indexer.parallel import Map

if TYPE_CHECKING:
    from saidwhen.search.blocks import Block, Scope

log = logging.getLogger(__name__)

# How often the nodes are listed, and an idle worker is asked if it is there.
CHECK_SECONDS = 1.0
# Until a lost worker's node gets another. It doubles while they don't last, since each is sent a share anew.
LEAST_PAUSE_SECONDS, MOST_PAUSE_SECONDS = 5.0, 300.0


class SharesReport(NamedTuple):
    held: dict[str, int]
    """The bytes that each ready worker answers for, by its node's id."""
    unshared: int
    """The bytes that none does."""
    counts: dict[str, float]
    """Since the start."""


class _Pause(NamedTuple):
    seconds: float = 0
    until: float = 0


class Shares:
    """Threads may share one. A thread watches the nodes, and one for each worker brings its share up to date."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._warm_up: Callable[[], object] | None = None
        self._sizes: dict[Block, int] = {}
        self._workers: dict[str, Worker] = {}
        self._pauses: dict[str, _Pause] = {}
        # Where a block belongs, and where searches find it. One that moves is searched in its old place meanwhile.
        self._homes: dict[Block, Worker] = {}
        self._holders: dict[Block, Worker] = {}
        self._changed, self._closed = Condition(), Event()
        self._counts: Counter[str] = Counter()
        self._counting = Lock()
        self.is_started = self._knows_nodes = False

    def start(self, warm_up: Callable[[], object] | None = None) -> None:
        """The first search does, so that a command that only writes starts no actor. Every worker calls `warm_up`."""
        with self._changed:
            if not self.is_started:
                self.is_started, self._warm_up = True, warm_up
                atexit.register(self.close)  # or the threads would go on after Ray's own exit
                Thread(target=self._watch_nodes, name="nodes", daemon=True).start()

    def follow(self, blocks: Iterable["Block"]) -> None:
        """These are now the archive's. The workers are sent the new ones, and drop all others."""
        with self._changed:
            self._sizes = {it: self._sizes.get(it) or sum(own.nbytes for own in it.arrays.values()) for it in blocks}
            self._plan()

    def settle(self, seconds: float) -> bool:
        """Wait until every worker is ready, and holds just its share."""

        def is_settled() -> bool:
            workers = self._workers.values()
            is_ready = self._knows_nodes and all(it.is_ready for it in workers) and self._holders == self._homes
            return self._closed.is_set() or (is_ready and sum(len(it.held) for it in workers) == len(self._homes))

        with self._changed:
            return self._changed.wait_for(is_settled, seconds)

    def map_blocks(self, function: Callable[[Any], Any], scopes: Iterable[Any], /, here: Map = map) -> Iterator[Any]:
        """One round trip to each worker, all at once."""
        if not self.is_started:
            self.start()
        began, scopes = time.perf_counter(), list(scopes)
        parts: dict[Worker, dict[int, Scope]] = defaultdict(dict)
        own: dict[int, Scope] = {}
        for at, scope in enumerate(scopes):
            (parts[holder] if (holder := self._holders.get(scope.block)) else own)[at] = scope
        asked, failed, seconds, sent, received = {}, {}, [], 0, 0
        pickled = to_bytes(function) if parts else b""
        for worker, part in parts.items():
            try:
                asked[worker], size = worker.ask(pickled, part)
                sent += size
            except WorkerError as error:
                self._lose(worker, error)
        values = dict(zip(own, here(function, own.values()), strict=True))
        for worker, call in asked.items():
            try:
                answer, size = worker.answer(call)
            except CallError as error:
                failed[worker] = str(error)
            except WorkerError as error:
                self._lose(worker, error)
            else:
                values |= answer.values
                seconds.append(answer.seconds)
                received += size
        left = {at: scope for at, scope in enumerate(scopes) if at not in values}
        values.update(zip(left, here(function, left.values()), strict=True))
        for worker, cause in failed.items():  # it has not raised here, so the query was not at fault
            self._lose(worker, cause)
        self._count(
            calls=1,
            call_seconds=time.perf_counter() - began,
            worker_seconds=sum(seconds),
            slowest_worker_seconds=max(seconds, default=0),
            sent_bytes=sent,
            received_bytes=received,
            blocks_searched=len(scopes),
            blocks_searched_here=len(own) + len(left),
        )
        return (values[at] for at in range(len(scopes)))

    def report(self) -> SharesReport:
        with self._changed, self._counting:
            held = {node: 0 for node, worker in self._workers.items() if worker.is_ready}
            for block, worker in self._holders.items():
                held[worker.node] += self._sizes[block]
            return SharesReport(held, sum(self._sizes.values()) - sum(held.values()), dict(self._counts))

    def close(self) -> None:
        atexit.unregister(self.close)
        with self._changed:
            self._closed.set()
            for worker in self._workers.values():
                worker.is_lost = True
            self._workers.clear()
            self._plan()
        self._cluster.close()

    def _count(self, **amounts: float) -> None:
        with self._counting:
            self._counts.update(amounts)

    def _plan(self) -> None:
        """Under the lock, after any change of the blocks or the workers."""
        self._holders = {block: it for block, it in self._holders.items() if block in self._sizes and not it.is_lost}
        before = {block: it.node for own in (self._holders, self._homes) for block, it in own.items() if not it.is_lost}
        # Room is kept for a node's first worker, or the quickest to start would be sent every block. A node that has
        # lost one may be dead, and not yet missed by Ray.
        trusted = {node: it.capacity for node, it in self._workers.items() if it.is_ready or node not in self._pauses}
        nodes = place(self._sizes, trusted, before)
        self._homes = {block: self._workers[node] for block, node in nodes.items()}
        self._changed.notify_all()

    def _watch_nodes(self) -> None:
        has_failed = False
        while not self._closed.is_set():
            try:
                self._staff(self._cluster.nodes())
                has_failed = False
            except Exception as error:  # if the thread ended, no node would get a worker again
                if not (has_failed or self._closed.is_set()):
                    log.warning("The Ray cluster's nodes could not be listed: %s", last_line(error))
                has_failed = True
            self._closed.wait(CHECK_SECONDS)

    def _staff(self, nodes: dict[str, Capacity]) -> None:
        with self._changed:
            for node in self._workers.keys() - nodes.keys():
                self._lose(self._workers[node], "Its node has left the cluster.")
            for node in self._pauses.keys() - nodes.keys():
                del self._pauses[node]
            paused = {node for node, pause in self._pauses.items() if pause.until > time.monotonic()}
            due = nodes.keys() - self._workers.keys() - paused
            if not self._closed.is_set() and (due or not self._knows_nodes):
                if not nodes:
                    log.warning("The Ray cluster has no node with a CPU, so the blocks are searched here for now.")
                for node in due:
                    self._workers[node] = Worker(self._cluster, node, nodes[node])
                    Thread(target=self._tend, args=[self._workers[node]], name="share", daemon=True).start()
                self._knows_nodes = True
                self._plan()

    def _tend(self, worker: Worker) -> None:
        try:
            worker.start(self._warm_up)
            log.info("A worker is ready on the node %.8s.", worker.node)
            with self._changed:
                self._plan()
            while not worker.is_lost:
                self._step(worker)
        except Exception as error:  # whatever it was, the share must not stay with a worker that nobody tends
            self._lose(worker, last_line(error))
        worker.end()

    def _step(self, worker: Worker) -> None:
        """Blocks go one at a time, so that this node's object store need not have room for more."""
        with self._changed:
            spare = [it for it in worker.held if worker not in (self._homes.get(it), self._holders.get(it))]
            lacking = (it for it, home in self._homes.items() if home is worker and self._holders.get(it) is not worker)
            due = None if spare else next(lacking, None)
            if not (spare or due):
                self._changed.wait(CHECK_SECONDS)
        if spare:
            worker.drop(spare)
        elif not due:
            worker.ping()
            return
        elif due not in worker.held:
            worker.hold(due)
            self._count(blocks_sent=1)
        with self._changed:
            if due and self._homes.get(due) is worker:
                self._holders[due] = worker
            self._changed.notify_all()

    def _lose(self, worker: Worker, cause: object) -> None:
        with self._changed:
            if worker.is_lost:
                return
            worker.is_lost, now = True, time.monotonic()
            last = self._pauses.get(worker.node, _Pause()).seconds if now - worker.began < MOST_PAUSE_SECONDS else 0
            pause = min(max(2 * last, LEAST_PAUSE_SECONDS), MOST_PAUSE_SECONDS)
            self._pauses[worker.node] = _Pause(pause, now + pause)
            del self._workers[worker.node]
            self._plan()
            self._count(workers_lost=1)
            left = sum(it.is_ready for it in self._workers.values())
            log.warning("The worker on the node %.8s is lost, which leaves %d: %s", worker.node, left, cause)
