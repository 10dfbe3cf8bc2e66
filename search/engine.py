"""Searching a set of blocks."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np

from indexer.arrays import Ints
from search.distance import rank_by_distance
from search.hits import Ranked
from search.options import SearchOptions
from search.places import Places, Scope
from search.query import Query

# Below this, handing blocks to other threads costs more than it saves.
LEAST_PARALLEL_BINS = 2_000_000


@dataclass(frozen=True)
class Engine:
    """A fixed view of an archive. It is safe to share between threads."""

    scopes: Sequence[Scope]

    @cached_property
    def languages(self) -> set[str]:
        return {scope.block.language for scope in self.scopes}

    def narrowed(self, recordings: Collection[str]) -> "Engine":
        scopes = [
            Scope(block, wanted & np.array([member.recording in recordings for member in block.members]))
            for block, wanted in self.scopes
        ]
        return Engine([scope for scope in scopes if scope.wanted.any()])

    def search(self, query: Query, options: SearchOptions) -> Ranked:
        is_large = sum(scope.block.bins for scope in self.scopes) >= LEAST_PARALLEL_BINS
        return self._search(query, options, _threads().map if is_large else map)

    def search_many(self, queries: Iterable[Query], options: SearchOptions) -> Iterator[tuple[Query, Ranked]]:
        """In the order of the queries, which are spread over the cores."""
        remaining = iter(queries)
        while batch := list(islice(remaining, 64)):
            yield from _threads().map(lambda query: (query, self._search(query, options, map)), batch)

    def _search(self, query: Query, options: SearchOptions, each: Callable[..., Iterable[Places]]) -> Ranked:
        def in_block(scope: Scope) -> Places:
            readings = query.readings.get(scope.block.language)
            return rank_by_distance(scope, readings, options.weaker) if readings else Places.joined([])

        return self._in_order(list(each(in_block, self.scopes)))

    def _in_order(self, found: Sequence[Places]) -> Ranked:
        """By score, then by recording, channel and time, whichever blocks the recordings fell into."""
        blocks = [scope.block for scope in self.scopes]
        places = Places.joined(found)
        homes = np.repeat(np.arange(len(found)), [len(part.firsts) for part in found])
        ranks = [
            own[block.networks_of(part.firsts)] for own, block, part in zip(self._ranks, blocks, found, strict=True)
        ]
        order = np.lexsort([places.firsts, np.concatenate([*ranks, homes[:0]]), -places.scores])
        return Ranked(blocks, homes[order], places.take(order))

    @cached_property
    def _ranks(self) -> Sequence[Ints]:
        """Each network's place in the order of recordings and channels."""
        names = [member[:2] for scope in self.scopes for member in scope.block.members]
        ranks = np.empty(len(names), np.int64)
        ranks[sorted(range(len(names)), key=names.__getitem__)] = np.arange(len(names))
        return np.split(ranks, np.cumsum([len(scope.wanted) for scope in self.scopes]))[:-1]


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), "scan")
