"""A Ray cluster as a place to run our tasks. Its workers need saidwhen installed, but not our files or database."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from saidwhen.indexer.errors import InputError, missing_extra, quoted

if TYPE_CHECKING:
    from saidwhen.search.blocks import Block
    from saidwhen.search.rounds import Job, Spread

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

    def holding(self, blocks: Sequence[Block]) -> Spread:
        """Deal blocks out to workers that keep them, and give a way to have jobs done on them there."""
        ray, count = self._ray, min(self.cores, len(blocks))
        by_size = sorted(blocks, key=lambda block: -block.bins)
        places = {block: divmod(number, count) for number, block in enumerate(by_size)}
        holder = ray.remote(max_restarts=RETRIES, max_task_retries=RETRIES, scheduling_strategy="SPREAD")(_Holder)
        # A restarted worker fetches its blocks again, so their references must live as long as the workers.
        shares = [ray.put(by_size[worker::count]) for worker in range(count)]
        workers = [(holder.remote(share), share) for share in shares]

        def spread(blocks: Sequence[Block], jobs: Sequence[Job]) -> list[list[Any]]:
            asked: dict[int, dict[int, Job]] = {}
            for block, job in zip(blocks, jobs, strict=True):
                position, worker = places[block]
                asked.setdefault(worker, {})[position] = job
            replies = ray.get([workers[worker][0].do.remote(own) for worker, own in asked.items()])
            done = dict(zip(asked, replies, strict=True))
            return [done[places[block][1]][places[block][0]] for block in blocks]

        return spread


class _Holder:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks

    def do(self, jobs: dict[int, Job]) -> dict[int, list[Any]]:
        from saidwhen.search.rounds import do_job

        return {position: do_job(self._blocks[position], job) for position, job in jobs.items()}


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
