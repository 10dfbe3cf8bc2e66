"""From terms and a user's choices to results."""

import logging
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, TypedDict

from saidwhen.app.archive.recordings import Recordings
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.snapshots import Snapshot, Snapshots
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.parallel import Map
from saidwhen.search.options import Filter, Ranking, SearchOptions
from saidwhen.search.query import Query
from saidwhen.search.results import Result

log = logging.getLogger(__name__)

# In a smaller archive, handing the blocks to threads takes longer than scanning them.
THREADED_BINS = 2_000_000
FIELDS = {
    "recording": ("id", str),
    "language": ("language", str),
    "seconds": ("seconds", float),
    "words": ("words", float),
}
COMPARISONS = {
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
CONDITION = re.compile(rf"(.+?)({'|'.join(COMPARISONS)})([^\0]*)")


class SearchChoices(TypedDict, total=False):
    ranking: Ranking | Literal["model", "distance"]
    all: bool
    offset: int
    limit: int | None
    explain: bool
    timeline: bool
    recording: str | Sequence[str]
    """Any of these."""
    topic: str | None
    where: Sequence[str]
    """All of these, each such as `language=en` or `seconds>60`."""


class Searcher:
    def __init__(
        self, database: Database, executor: Executor, snapshots: Snapshots, about: Callable[[str], frozenset[str]]
    ) -> None:
        """`about` gives the recordings that are about a topic."""
        self._database, self._executor, self._snapshots, self._about = database, executor, snapshots, about

    def search(self, term: str | Query, choices: SearchChoices) -> Result:
        self._executor.note_search()
        snapshot = self._snapshots.current()
        map_blocks = self._executor.map_blocks if snapshot.engine.bins >= THREADED_BINS else map
        return self._search(snapshot, *self._read(choices), map_blocks, term)

    def search_many(self, terms: Iterable[str | Query], choices: SearchChoices) -> Iterator[Result]:
        """The choices are checked at once, and the terms are searched as the results are read."""
        search = partial(self._search, self._snapshots.current(), *self._read(choices), map)
        return self._executor.map_queries(search, terms)

    def _search(
        self, snapshot: Snapshot, options: SearchOptions, filter: Filter, map_blocks: Map, term: str | Query
    ) -> Result:
        if not snapshot.is_intact():
            snapshot = self._snapshots.current()
        query = snapshot.pronounce(term) if isinstance(term, str) else term
        cluster = self._executor.cluster
        return snapshot.engine.search(query, options, filter, cluster.map_blocks if cluster else map_blocks)

    def _read(self, choices: SearchChoices) -> tuple[SearchOptions, Filter]:
        options: dict[str, Any] = dict(choices)
        named, topic, where = (options.pop(name, None) for name in ("recording", "topic", "where"))
        sets = [] if topic is None else [self._about(topic)]
        if named := [named] if isinstance(named, str) else named:
            sets.append(frozenset(Recordings(self._database).require(named)))
        if where:
            sets.append(self._meeting([where] if isinstance(where, str) else where))
        return SearchOptions(**options), Filter(frozenset.intersection(*sets) if sets else None)

    def _meeting(self, where: Sequence[str]) -> frozenset[str]:
        conditions = []
        for text in where:
            if not (match := CONDITION.fullmatch(text)):
                raise InputError(f"A condition is FIELD=VALUE, or has one of != < <= > >=, unlike {quoted(text)}.")
            field, comparison, value = map(str.strip, match.groups())
            if field not in FIELDS:
                log.warning("No recording has the field %s. The fields are %s.", quoted(field), ", ".join(FIELDS))
                return frozenset()
            column, kind = FIELDS[field]
            try:
                conditions.append((column, COMPARISONS[comparison], kind(value)))
            except ValueError:
                raise InputError(f"The field {field} holds a number, unlike {quoted(value)}.") from None
        with self._database.read() as connection:
            return frozenset(recordings.ids(connection, conditions))
