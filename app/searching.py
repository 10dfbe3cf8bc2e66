"""From terms to pages of hits. The command line and the routes both come through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from app.store import recordings
from app.store.database import Database
from app.store.shelf import Shelf
from indexer.recipe import Recipe
from search.engine import Engine
from search.evaluation import Detection
from search.hits import Hit, Ranked
from search.options import SearchOptions
from search.query import Lexicon, Query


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
        if recording is not None:
            with database.read() as connection:
                recordings.require(connection, recording)
            engine = engine.narrowed({recording})
        if topic is not None:
            from app.topics import recordings_about

            engine = engine.narrowed(recordings_about(database, shelf, topic))
        return cls(engine, shelf.lexicon)

    def pronounce(self, term: str) -> Query:
        return Query.from_text(term, self.engine.languages or [Recipe.language], self.lexicon)

    def search(self, query: Query, options: SearchOptions, page: Page) -> Result:
        return _result(query, self.engine.search(query, options), page)

    def search_many(self, queries: Iterable[Query], options: SearchOptions, page: Page) -> Iterator[Result]:
        for query, ranked in self.engine.search_many(queries, options):
            yield _result(query, ranked, page)


def _result(query: Query, ranked: Ranked, page: Page) -> Result:
    return Result(query, len(ranked), ranked.hits(page.offset, page.limit))
