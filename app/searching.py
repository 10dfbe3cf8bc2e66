"""From terms to pages of hits. The command line and the routes both come through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from saidwhen.app.cluster import Cluster
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.shelf import Shelf
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.search.engine import Engine
from saidwhen.search.evaluation import Detection
from saidwhen.search.explanation import Explanation, explain
from saidwhen.search.hits import Hit, Ranked, Timeline
from saidwhen.search.options import SearchOptions
from saidwhen.search.query import Lexicon, Query
from saidwhen.search.ranking import load_ranker


@dataclass(frozen=True)
class Page:
    offset: int = 0
    limit: int | None = None
    explained: bool = False
    with_timelines: bool = False

    def narrow(self, options: SearchOptions) -> SearchOptions:
        return options if self.limit is None else replace(options, needed=self.offset + self.limit)


@dataclass(frozen=True)
class Result:
    query: Query
    total: int
    total_exact: bool
    hits: list[Hit]
    explanations: list[Explanation] | None = None
    timelines: list[Timeline] | None = None

    def detections(self) -> list[Detection]:
        term = self.query.text
        return [
            Detection(term, hit.recording, hit.start, hit.end, hit.score, hit.accepted, hit.channel)
            for hit in self.hits
        ]

    def to_json(self) -> dict[str, Any]:
        """For orjson, which writes dataclasses."""
        hits = [hit._asdict() for hit in self.hits]
        for hit, explanation in zip(hits, self.explanations or [], strict=False):
            hit["explanation"] = explanation
        more = {} if self.timelines is None else {"timeline": [line._asdict() for line in self.timelines]}
        return {
            "query": self.query.text,
            "pronunciations": [
                {"language": language, "phonemes": " ".join(phonemes)}
                for language, phonemes in self.query.pronunciations()
            ],
            "total": self.total,
            "total_exact": self.total_exact,
            "hits": hits,
        } | more


@dataclass(frozen=True)
class Searcher:
    """The archive as it stood when this was opened."""

    engine: Engine
    lexicon: Lexicon = field(default_factory=dict)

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
        engine = shelf.engine()
        if model:
            engine = engine.using(load_ranker(model))
        if recording is not None:
            with database.read() as connection:
                recordings.require(connection, recording)
            engine = engine.narrowed({recording})
        if topic is not None:
            from saidwhen.app.topics import recordings_about

            engine = engine.narrowed(recordings_about(database, shelf, topic))
        return cls(engine, shelf.lexicon)

    def pronounce(self, term: str) -> Query:
        return Query.from_text(term, self.engine.languages or [Recipe.language], self.lexicon)

    def search(self, query: Query, options: SearchOptions, page: Page) -> Result:
        return self._result(query, self.engine.search(query, page.narrow(options)), page)

    def search_many(
        self, queries: Iterable[Query], options: SearchOptions, page: Page, cluster: Cluster | None = None
    ) -> Iterator[Result]:
        spread = cluster.holding([scope.block for scope in self.engine.whole.scopes]) if cluster else None
        for query, ranked in self.engine.search_many(queries, page.narrow(options), spread):
            yield self._result(query, ranked, page)

    def _result(self, query: Query, ranked: Ranked, page: Page) -> Result:
        hits = ranked.hits(page.offset, page.limit)
        explanations = None
        if page.explained:
            explanations = [explain(self.engine, query, hit.recording, hit.channel, hit.start, hit.end) for hit in hits]
        timelines = ranked.timelines() if page.with_timelines else None
        return Result(query, len(ranked) + ranked.unseen, not ranked.unseen, hits, explanations, timelines)
