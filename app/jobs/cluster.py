"""A Ray cluster as a place to run our tasks. Its workers need saidwhen installed, but not our files or database."""

import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from saidwhen.indexer.errors import InputError, missing_extra, quoted

# For a task whose worker or node dies. One that fails by itself is not tried again.
RETRIES = 5


class Cluster:
    def __init__(self, address: str) -> None:
        """Joins one that is running."""
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError as error:
            raise missing_extra("--ray", "ray") from error
        if address in ("", "local"):
            raise InputError(
                "--ray takes a running cluster's address, or `auto`. Without it, all local cores are used."
            )
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"There is no Ray cluster to join at {quoted(address)}: {error}") from error
        self._ray: Any = ray
        self._call = self._ray.remote(max_retries=RETRIES)(_call)
        self._sent: WeakKeyDictionary[object, object] = WeakKeyDictionary()
        self._lock = threading.Lock()
        self.cores = max(1, int(ray.cluster_resources().get("CPU", 1)))

    def submit(self, function: Callable[..., Any], item: object) -> Future[Any]:
        return self._call.remote(function, item).future()

    def map_blocks(self, function: Callable[..., Any], scopes: Iterable[Any]) -> Iterator[Any]:
        """A block is sent once. Ray keeps it in shared memory, and runs its tasks on a node that has it."""
        with self.explained():
            tasks = [self._call.remote(_in_scope, function, type(it), self._send(it.block), it.wanted) for it in scopes]
            return iter(self._ray.get(tasks))

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except self._ray.exceptions.RayError as error:
            raise InputError(f"The Ray cluster failed: {str(error).strip().splitlines()[-1]}") from error

    def close(self) -> None:
        self._ray.shutdown()

    def _send(self, block: object) -> object:
        with self._lock:
            if block not in self._sent:
                self._sent[block] = self._ray.put(block)
            return self._sent[block]


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


def _in_scope(function: Callable[..., Any], scope: type, block: object, wanted: object) -> Any:
    return function(scope(block, wanted))
