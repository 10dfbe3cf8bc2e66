"""From terms to pages of hits. The command line and the routes both come through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from app.store import recordings
from app.store.database import Database
from app.store.shelf import Shelf
from indexer.recipe import Recipe
from search.engine import Engine
from search.evaluation import Detection
from search.hits import Hit, Ranked
from search.options import SearchOptions
from search.query import Query


@dataclass(frozen=True)
class Page:
    offset: int = 0
    limit: int | None = None


@dataclass(frozen=True)
class Result:
    query: Query
    total: int
    hits: list[Hit]

    def detections(self) -> list[Detection]:
        term = self.query.text
        return [
            Detection(term, hit.recording, hit.start, hit.end, hit.score, hit.accepted, hit.channel)
            for hit in self.hits
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "query": self.query.text,
            "pronunciations": [
                {"language": language, "phonemes": " ".join(phonemes)}
                for language, phonemes in self.query.pronunciations()
            ],
            "total": self.total,
            "total_exact": True,
            "hits": [hit._asdict() for hit in self.hits],
        }


@dataclass(frozen=True)
class Searcher:
    """The archive as it stood when this was opened."""

    engine: Engine

    @classmethod
    def open(cls, database: Database, shelf: Shelf, recording: str | None = None) -> "Searcher":
        if recording is None:
            return cls(shelf.engine())
        with database.read() as connection:
            recordings.require(connection, recording)
        return cls(shelf.engine().narrowed({recording}))

    def pronounce(self, term: str) -> Query:
        return Query.from_text(term, self.engine.languages or [Recipe.language])

    def search(self, query: Query, options: SearchOptions, page: Page) -> Result:
        return _result(query, self.engine.search(query, options), page)

    def search_many(self, queries: Iterable[Query], options: SearchOptions, page: Page) -> Iterator[Result]:
        for query, ranked in self.engine.search_many(queries, options):
            yield _result(query, ranked, page)


def _result(query: Query, ranked: Ranked, page: Page) -> Result:
    return Result(query, len(ranked), ranked.hits(page.offset, page.limit))
