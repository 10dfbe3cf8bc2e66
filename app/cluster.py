"""A Ray cluster as a place to run our tasks. Its workers need saidwhen installed, but not our files or database."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from saidwhen.indexer.errors import InputError, missing_extra, quoted

if TYPE_CHECKING:
    from saidwhen.indexer.parallel import Map
    from saidwhen.search.blocks import Block

# For a task whose worker or node dies. One that fails by itself is not tried again.
RETRIES = 5


class Cluster(Executor):
    def __init__(self, ray: Any) -> None:
        self._ray = ray
        self._call = ray.remote(max_retries=RETRIES)(_call)
        self.cores = max(1, int(ray.cluster_resources().get("CPU", 1)))

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = self._call.remote(function, *arguments, **keywords).future()
        return future

    def holding(self, blocks: Sequence[Block]) -> Map:
        """Put blocks in the cluster's store, and give a map over their scopes that runs there."""
        stored = {block: self._ray.put(block) for block in blocks}

        def map_blocks(function: Callable[[Any], Any], scopes: Iterable[Any]) -> Iterator[Any]:
            return iter(self._ray.get([self._call.remote(_on_block, function, stored[b], own) for b, own in scopes]))

        return map_blocks


def _on_block(function: Callable[[Any], Any], block: Block, wanted: Any) -> Any:
    from saidwhen.search.blocks import Scope

    return function(Scope(block, wanted))


def _call(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    return function(*arguments, **keywords)


@contextmanager
def connect(address: str | None) -> Iterator[Cluster | None]:
    """Join a running cluster. Without an address, gives None."""
    if address is None:
        yield None
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError as error:
        raise missing_extra("--ray", "ray") from error
    if address in ("", "local"):
        raise InputError("--ray takes a running cluster's address, or `auto`. Without it, all local cores are used.")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"There is no Ray cluster to join at {quoted(address)}: {error}") from error
    try:
        yield Cluster(ray)
    except ray.exceptions.RayError as error:
        raise InputError(f"The Ray cluster failed: {str(error).strip().splitlines()[-1]}") from error
    finally:
        ray.shutdown()
