"""A Ray cluster as a place to run our tasks. Its workers need saidwhen installed, but not our files or database."""

import logging
import math
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from saidwhen.app.jobs.placement import Capacity
from saidwhen.indexer.errors import InputError, StorageError, missing_extra, quoted

# For a task whose worker or node dies. One that fails by itself is not tried again.
RETRIES = 5
LEAVING_SECONDS = 5


class Cluster:
    def __init__(self, address: str, outlive: bool = False) -> None:
        """Joins one that is running. Ray ends this process a minute after the cluster, unless it is to `outlive` it."""
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        if outlive:  # it is read as Ray is imported
            os.environ.setdefault("RAY_gcs_rpc_server_reconnect_timeout_s", str(10**9))
        try:
            import ray
        except ImportError as error:
            raise missing_extra("--ray", "ray") from error
        if address in ("", "local"):
            raise InputError(
                "--ray takes a running cluster's address, or `auto`. Without it, all local cores are used."
            )
        try:
            with _keeping_sigterm():
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"There is no Ray cluster to join at {quoted(address)}: {error}") from error
        self._ray: Any = ray
        # Ray has no public switch for its notices of lost workers, which it prints on standard output, among the hits.
        self._ray._private.worker._worker_logs_enabled = False
        self._call = self._ray.remote(max_retries=RETRIES)(_call)
        self._is_closed, self._users, self._used = False, 0, threading.Condition()
        self.cores = max(1, int(ray.cluster_resources().get("CPU", 1)))

    def nodes(self) -> dict[str, Capacity]:
        """Those that are alive and take work, by id."""
        with self.joined():
            alive = {node["NodeID"]: node["Resources"] for node in self._ray.nodes() if node["Alive"]}
        return {
            id: Capacity(math.ceil(has["CPU"]), has.get("memory", math.inf))
            for id, has in alive.items()
            if has.get("CPU")
        }

    def submit(self, function: Callable[..., Any], item: object) -> Future[Any]:
        with self.joined():
            return self._call.remote(function, item).future()

    @contextmanager
    def joined(self) -> Iterator[None]:
        """Around each call of Ray, which would start a cluster of its own if it were called after leaving this one."""
        with self._used:
            if self._is_closed or not self._ray.is_initialized():
                raise StorageError("saidwhen has left the Ray cluster.")
            self._users += 1
        try:
            yield
        finally:
            with self._used:
                self._users -= 1
                self._used.notify_all()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except self._ray.exceptions.RayError as error:
            raise InputError(f"The Ray cluster failed: {last_line(error)}") from error

    def close(self) -> None:
        """Ray then ends this process's tasks and actors, as it does if the process is killed."""
        with self._used:
            was_closed, self._is_closed = self._is_closed, True
            if not was_closed and self._used.wait_for(lambda: not self._users, LEAVING_SECONDS):
                with _keeping_sigterm():
                    self._ray.shutdown()


def last_line(error: BaseException) -> str:
    """Ray's messages begin with a traceback."""
    return (str(error).strip() or type(error).__name__).splitlines()[-1]


@contextmanager
def _keeping_sigterm() -> Iterator[None]:
    """Ray's handler exits at once, where a service would finish its requests first."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)
