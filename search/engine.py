"""Searching a set of blocks."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.parallel import cores
from saidwhen.search.blocks import Block
from saidwhen.search.distance import rank_by_distance
from saidwhen.search.hits import Ranked
from saidwhen.search.options import Ranking, SearchOptions
from saidwhen.search.places import Found, Places, Scope
from saidwhen.search.query import Query
from saidwhen.search.ranking import Ranker, load_ranker
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.waves import rank_by_model
from saidwhen.search.rounds import Call, Job, Search, Spread, do_job, in_this_thread, run_together

# Below this, handing blocks to other threads costs more than it saves.
LEAST_PARALLEL_BINS = 2_000_000
QUERIES_AT_ONCE = 32


class Collected:
    """What is worked out once for all the searches of an archive as it stands."""

    def __init__(self, scopes: Sequence[Scope]) -> None:
        self.scopes = scopes
        codes = {scope.block.language for scope in scopes}
        self.budgets = {code: Budget([it for it in scopes if it.block.language == code]) for code in sorted(codes)}
        self.is_large = sum(scope.block.bins for scope in scopes) >= LEAST_PARALLEL_BINS

    @cached_property
    def ranks(self) -> dict[Block, Ints]:
        """Each network's place in the order of recordings and channels."""
        names = [member[:2] for scope in self.scopes for member in scope.block.members]
        ranks = np.empty(len(names), np.int64)
        ranks[sorted(range(len(names)), key=names.__getitem__)] = np.arange(len(names))
        parts = np.split(ranks, np.cumsum([len(scope.wanted) for scope in self.scopes]))
        return {scope.block: part for scope, part in zip(self.scopes, parts, strict=False)}


@dataclass(frozen=True)
class Engine:
    """A fixed view of an archive. It is safe to share between threads."""

    scopes: Sequence[Scope]
    """Where hits are listed from."""
    ranker: Ranker | None = None
    """By default the shipped one."""
    narrowed_from: Collected | None = None

    @cached_property
    def whole(self) -> Collected:
        return self.narrowed_from or Collected(self.scopes)

    @property
    def languages(self) -> Collection[str]:
        return self.whole.budgets.keys()

    def narrowed(self, recordings: Collection[str]) -> "Engine":
        scopes = [
            Scope(block, wanted & np.array([member.recording in recordings for member in block.members]))
            for block, wanted in self.scopes
        ]
        return replace(self, scopes=[scope for scope in scopes if scope.wanted.any()], narrowed_from=self.whole)

    def using(self, ranker: Ranker) -> "Engine":
        return replace(self, ranker=ranker, narrowed_from=self.whole)

    def search(self, query: Query, options: SearchOptions) -> Ranked:
        """The blocks are spread over the cores."""
        return self._search([query], options, _on_threads if self.whole.is_large else in_this_thread)[0][1]

    def search_many(
        self, queries: Iterable[Query], options: SearchOptions, cluster: Spread | None = None
    ) -> Iterator[tuple[Query, Ranked]]:
        """In the order of the queries. They go in groups, each of which reads a block while it is in the cache."""
        remaining, running = iter(queries), deque[Future[list[tuple[Query, Ranked]]]]()
        while True:
            if group := list(islice(remaining, QUERIES_AT_ONCE)):
                running.append(_threads("batch").submit(self._search, group, options, cluster or in_this_thread))
            if not running:
                return
            if not group or len(running) > cores():
                yield from running.popleft().result()

    def _search(self, queries: Sequence[Query], options: SearchOptions, spread: Spread) -> list[tuple[Query, Ranked]]:
        answers = run_together([self._start(query, options) for query in queries], spread)
        return [(query, self._in_order(found)) for query, found in zip(queries, answers, strict=True)]

    def _start(self, query: Query, options: SearchOptions) -> Search:
        scopes = [scope for scope in self.scopes if scope.block.language in query.readings]
        if options.ranking is Ranking.MODEL:
            return (yield from rank_by_model(self.whole.budgets, scopes, query, self.ranker or load_ranker(), options))
        parts = yield [
            Call(scope, partial(rank_by_distance, readings=query.readings[scope.block.language], weaker=options.weaker))
            for scope in scopes
        ]
        return Found([scope.block for scope in scopes], parts, [-part.scores for part in parts])

    def _in_order(self, found: Found) -> Ranked:
        """Equal hits go by recording, channel and time, whichever blocks the recordings fell into."""
        places = Places.joined(found.places)
        homes = np.repeat(np.arange(len(found.blocks)), [len(part.firsts) for part in found.places])
        ranks = [
            self.whole.ranks[block][block.networks_of(part.firsts)]
            for block, part in zip(found.blocks, found.places, strict=True)
            if len(part.firsts)
        ]
        if ranks:
            order = np.lexsort([places.firsts, np.concatenate(ranks), -places.scores, np.concatenate(found.order)])
            homes, places = homes[order], places.take(order)
        return Ranked(found.blocks, homes, places, found.unseen)


def _on_threads(blocks: Sequence[Block], jobs: Sequence[Job]) -> Iterable[list[Any]]:
    return _threads("scan").map(do_job, blocks, jobs)


@cache
def _threads(purpose: str) -> ThreadPoolExecutor:
    """Batches have threads of their own, so that a single search never queues behind one."""
    return ThreadPoolExecutor(cores(), purpose)
