"""Running many searches in step, so that each block is visited once for them all, here or on another machine."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, NamedTuple

from saidwhen.indexer.arrays import Bools
from saidwhen.search.blocks import Block
from saidwhen.search.places import Found, Scope


class Call(NamedTuple):
    scope: Scope
    function: Callable[[Scope], Any]
    """Picklable, and free of any block."""


Search = Generator[Sequence[Call], list[Any], Found]
"""Yields the calls that it needs made, is sent their results, and returns its answer."""

Job = Sequence[tuple[Bools, Callable[[Scope], Any]]]
Spread = Callable[[Sequence[Block], Sequence[Job]], Iterable[list[Any]]]
"""Has `do_job` done for each block and its job, and gives the results in order."""


def do_job(block: Block, job: Job) -> list[Any]:
    return [function(Scope(block, wanted)) for wanted, function in job]


def in_this_thread(blocks: Sequence[Block], jobs: Sequence[Job]) -> Iterable[list[Any]]:
    return map(do_job, blocks, jobs)


def run_together(searches: Sequence[Search], spread: Spread) -> list[Found]:
    answers: dict[int, Found] = {}
    replies: dict[int, Any] = dict.fromkeys(range(len(searches)))
    while replies:
        asked = {}
        for number, reply in replies.items():
            try:
                asked[number] = searches[number].send(reply)
            except StopIteration as finished:
                answers[number] = finished.value
        jobs = defaultdict(list)
        for calls in asked.values():
            for (block, wanted), function in calls:
                jobs[block].append((wanted, function))
        results = dict(zip(jobs, map(iter, spread(list(jobs), list(jobs.values()))), strict=True))
        replies = {number: [next(results[call.scope.block]) for call in calls] for number, calls in asked.items()}
    return [answers[number] for number in range(len(searches))]
