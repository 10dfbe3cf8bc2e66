"""One node's share of the blocks: the Ray actor that holds it, and our end of the line to that."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import ray
from ray import cloudpickle
from ray.exceptions import GetTimeoutError, RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from saidwhen.app.jobs.cluster import Cluster, last_line
from saidwhen.app.jobs.placement import Capacity
from saidwhen.indexer.errors import StorageError

if TYPE_CHECKING:
    from saidwhen.search.blocks import Block, Scope

# Ray takes much longer to miss a node, and never misses a process that hangs. Work that only takes long is waited for.
SILENCE_SECONDS, STARTING_SILENCE_SECONDS = 5.0, 120.0
POLL_SECONDS = 0.25
# Pings have a thread of their own, so that they never queue behind searches.
PINGS = "pings"
SPARE_THREADS = 4
ALIGNMENT = 64


class WorkerError(Exception):
    """A worker is gone, or of no use."""


class CallError(WorkerError):
    """What a worker ran has raised, which may be the query's fault."""


class Findings(NamedTuple):
    values: dict[int, Any]
    """By the scopes' positions. A block that was dropped since the question was asked has none."""
    seconds: float


def to_bytes(value: object) -> bytes:
    """Left to Ray, every array would arrive read-only, and Numba would compile its kernels again for that."""
    return cloudpickle.dumps(value, protocol=5)


class Share:
    """The actor."""

    def __init__(self, cores: int) -> None:
        self._blocks: dict[int, Block] = {}
        self._threads = ThreadPoolExecutor(cores, "scan") if cores > 1 else None

    def start(self, wanted_version: str, warm_up: Callable[[], object] | None) -> None:
        if (installed := version("saidwhen")) != wanted_version:
            raise WorkerError(f"It has saidwhen {installed}, and not {wanted_version}.")
        if warm_up:
            warm_up()

    def ping(self) -> None:
        pass

    def hold(self, key: int, block: "Block") -> None:
        """A copy, so that no object store has to keep the block."""
        self._blocks[key] = replace(block, arrays={name: _frozen(array) for name, array in block.arrays.items()})

    def drop(self, keys: Sequence[int]) -> None:
        for key in keys:
            del self._blocks[key]

    def search(self, function: bytes, question: bytes) -> bytes:
        from saidwhen.search.blocks import Scope

        began, find, asked = time.perf_counter(), cloudpickle.loads(function), cloudpickle.loads(question)
        scopes = {at: Scope(block, wanted) for at, key, wanted in asked if (block := self._blocks.get(key))}
        values = (self._threads.map if self._threads and len(scopes) > 1 else map)(find, scopes.values())
        return to_bytes(Findings(dict(zip(scopes, values, strict=True)), time.perf_counter() - began))


class Worker:
    """Its methods raise WorkerError. A block goes by its `id`, which is not used again while it is in `held`."""

    def __init__(self, cluster: Cluster, node: str, capacity: Capacity) -> None:
        self._cluster, self.node, self.capacity = cluster, node, capacity
        self.held: set[Block] = set()
        self.began, self.is_ready, self.is_lost = time.monotonic(), False, False
        self._actor: Any = None

    def start(self, warm_up: Callable[[], object] | None) -> None:
        with self._calling():
            actor = ray.remote(concurrency_groups={PINGS: 1})(Share).options(  # type: ignore[call-overload]
                num_cpus=0,  # it is idle between searches, and would keep tasks off the CPUs that it reserved
                max_concurrency=self.capacity.cores + SPARE_THREADS,
                scheduling_strategy=NodeAffinitySchedulingStrategy(self.node, soft=False),
                enable_task_events=False,
            )
            self._actor = actor.remote(self.capacity.cores)
            self._result(self._actor.start.remote(version("saidwhen"), warm_up))
        self.is_ready = True

    def ping(self) -> None:
        with self._calling():
            self._result(self._ping())

    def hold(self, block: "Block") -> None:
        with self._calling():
            bare = replace(block, arrays=dict(block.arrays))  # without its cached properties
            self._result(self._actor.hold.remote(id(block), bare))
        self.held.add(block)

    def drop(self, blocks: Sequence["Block"]) -> None:
        with self._calling():
            self._result(self._actor.drop.remote(list(map(id, blocks))))
        self.held.difference_update(blocks)

    def ask(self, function: bytes, scopes: Mapping[int, "Scope"]) -> tuple[object, int]:
        """What `answer` takes, and the bytes sent."""
        question = to_bytes([(at, id(scope.block), scope.wanted) for at, scope in scopes.items()])
        with self._calling():
            return self._actor.search.remote(function, question), len(function) + len(question)

    def answer(self, asked: object) -> tuple[Findings, int]:
        """With the bytes received."""
        with self._calling():
            reply = self._result(asked)
        return cloudpickle.loads(reply), len(reply)

    def end(self) -> None:
        with suppress(WorkerError), self._calling():
            if self._actor:
                ray.kill(self._actor)

    def _ping(self) -> Any:
        return self._actor.ping.options(concurrency_group=PINGS).remote()

    def _result(self, call: Any) -> Any:
        ping, silence, patience = None, 0.0, SILENCE_SECONDS if self.is_ready else STARTING_SILENCE_SECONDS
        while not self.is_lost:
            with suppress(GetTimeoutError):
                return ray.get(call, timeout=POLL_SECONDS)
            if ping is None or ray.wait([ping], timeout=0)[0]:
                ping, silence = self._ping(), 0.0
            # Counted, not read off a clock, so that a pause of this process is not held against the worker.
            elif (silence := silence + POLL_SECONDS) >= patience:
                raise WorkerError(f"It has not answered for {silence:.0f} s.")
        raise WorkerError("It is lost.")

    @contextmanager
    def _calling(self) -> Iterator[None]:
        try:
            with self._cluster.joined():
                yield
        except RayTaskError as error:
            raise CallError(last_line(error)) from error
        except (RayError, StorageError) as error:
            raise WorkerError(last_line(error)) from error


def _frozen(array: np.ndarray) -> np.ndarray:
    """A copy that is aligned and read-only, as in a block's file."""
    room = np.empty(array.nbytes + ALIGNMENT, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % ALIGNMENT)
    copy[...] = array
    copy.flags.writeable = False
    return copy
