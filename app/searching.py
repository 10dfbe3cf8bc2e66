"""From terms to pages of hits. The command line and the routes both come through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from saidwhen.app.cluster import Cluster
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.shelf import Shelf
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.search.engine import Engine
from saidwhen.search.options import NO_FILTER, Filter, SearchOptions
from saidwhen.search.query import Lexicon, Query
from saidwhen.search.ranking import load_ranker
from saidwhen.search.results import Result


@dataclass(frozen=True)
class Page:
    offset: int = 0
    limit: int | None = None
    explained: bool = False
    with_timelines: bool = False

    def narrow(self, options: SearchOptions) -> SearchOptions:
        return replace(
            options, offset=self.offset, limit=self.limit, explain=self.explained, timeline=self.with_timelines
        )


@dataclass(frozen=True)
class Searcher:
    """The archive as it stood when this was opened."""

    engine: Engine
    lexicon: Lexicon = field(default_factory=dict)
    filter: Filter = NO_FILTER

    @classmethod
    def open(
        cls,
        database: Database,
        shelf: Shelf,
        recording: str | None = None,
        topic: str | None = None,
        model: Path | None = None,
    ) -> "Searcher":
        """`recording` and `topic` narrow the search. `model` is a file from `saidwhen train`."""
        engine, chosen = shelf.engine(), None
        if model:
            engine = Engine(engine.scopes, load_ranker(model))
        if recording is not None:
            with database.read() as connection:
                recordings.require(connection, recording)
            chosen = frozenset({recording})
        if topic is not None:
            from saidwhen.app.topics import recordings_about

            about = frozenset(recordings_about(database, shelf, topic))
            chosen = about if chosen is None else about & chosen
        return cls(engine, shelf.lexicon, Filter(chosen))

    def pronounce(self, term: str) -> Query:
        return Query.from_text(term, self.engine.languages or [Recipe.language], self.lexicon)

    def search(self, query: Query, options: SearchOptions, page: Page) -> Result:
        return self.engine.search(query, page.narrow(options), self.filter)

    def search_many(
        self, queries: Iterable[Query], options: SearchOptions, page: Page, cluster: Cluster | None = None
    ) -> Iterator[Result]:
        map_blocks = cluster.holding([scope.block for scope in self.engine.scopes]) if cluster else map
        return (self.engine.search(query, page.narrow(options), self.filter, map_blocks) for query in queries)
