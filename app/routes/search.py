"""/search"""

from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Query, Response
from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from app.routes import TheArchive
from app.searching import Page
from indexer.errors import InputError, TooLargeError
from indexer.recipe import Unit
from search.options import Ranking, SearchOptions

router = APIRouter(tags=["search"])

MAX_PAGE_HITS = 100_000


class Hit(BaseModel):
    recording: str = Field(examples=["call1"])
    start: float = Field(description="Seconds from the start of the recording.", examples=[61.42])
    end: float = Field(examples=[62.3])
    score: float = Field(description="From 0 to 1. Higher is better.", examples=[0.9])
    accepted: bool
    distance: float = Field(description="Edits to the nearest path, divided by the query's length.", examples=[0.1])
    unit: Unit
    channel: str = Field(examples=["1"])
    timed: bool = Field(description="False where no recognizer gave times, so that they are estimated.")
    context: str = Field(examples=["the road to took toy act took will close"])
    match: tuple[int, int] = Field(description="The code points of the context that matched.", examples=[(12, 29)])


class Pronunciation(BaseModel):
    language: str = Field(examples=["en"])
    phonemes: str = Field(examples=["T AH K T OY AE K T AH K"])


class Result(BaseModel):
    query: str = Field(examples=["Tuktoyaktuk"])
    pronunciations: list[Pronunciation]
    total: int = Field(description="The hits on all pages.", examples=[1])
    total_exact: bool
    hits: list[Hit]


class Results(BaseModel):
    results: list[Result]


class Choices(BaseModel):
    ranking: Ranking = SearchOptions.ranking
    all: bool = Field(False, description="Also list candidates that are not accepted.")
    limit: int = Field(20, ge=1, le=MAX_PAGE_HITS, description="Hits on a page.")
    offset: int = Field(0, ge=0, le=2**53)
    recording: str | None = Field(None, description="Search this recording only.")

    @property
    def options(self) -> SearchOptions:
        return SearchOptions(self.ranking, self.all)

    @property
    def page(self) -> Page:
        return Page(self.offset, self.limit)


class OneTerm(Choices):
    q: str = Field(description="A word, a phrase, or /phonemes/ between slashes.", examples=["Tuktoyaktuk"])


class ManyTerms(Choices):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"terms": ["Tuktoyaktuk", "Q3"]}]})

    terms: list[str] = Field(min_length=1, validation_alias=AliasChoices("terms", "queries"))


@router.get("/search", response_model=Result)
def search(archive: TheArchive, asked: Annotated[OneTerm, Query()]) -> Response:
    """Find where a term was spoken. The best hits come first."""
    searcher = archive.searcher(asked.recording)
    return _reply(searcher.search(searcher.pronounce(asked.q), asked.options, asked.page).to_json())


@router.post("/search", response_model=Results)
def search_many(archive: TheArchive, asked: ManyTerms) -> Response:
    """Search for many terms at once. Each gets a page of its own, in the order given."""
    if len(asked.terms) > (most := archive.settings.max_batch_terms):
        raise TooLargeError(f"The batch has {len(asked.terms):,} terms. The limit is {most:,}.")
    searcher = archive.searcher(asked.recording)
    queries = []
    for position, term in enumerate(asked.terms):
        try:
            queries.append(searcher.pronounce(term))
        except InputError as error:
            raise InputError(f"terms[{position}]: {error}") from error
    results = searcher.search_many(queries, asked.options, asked.page)
    return _reply({"results": [orjson.Fragment(orjson.dumps(result.to_json())) for result in results]})


def _reply(content: dict[str, Any]) -> Response:
    """Validating thousands of hits against the reply's model would take longer than finding them."""
    return Response(orjson.dumps(content), media_type="application/json")
