"""/search"""

from collections.abc import Iterator
from typing import Annotated, Literal

import orjson
from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from saidwhen.app.hit_tables import to_csv
from saidwhen.app.routes import TheArchive, explain
from saidwhen.app.searching import Page
from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.model.recipe import Unit
from saidwhen.search.options import Ranking, SearchOptions
from saidwhen.search.results import Explanation

router = APIRouter(tags=["search"])
router.include_router(explain.router)

MAX_PAGE_HITS = 100_000
MAX_EXPLAINED_HITS = 1000
PIECE_BYTES = 1 << 18


class Hit(BaseModel):
    recording: str = Field(examples=["call1"])
    start: float = Field(description="Seconds from the start of the recording.", examples=[61.42])
    end: float = Field(examples=[62.3])
    score: float = Field(description="The probability that it was spoken here, or 1 - distance.", examples=[0.9])
    accepted: bool
    distance: float = Field(description="Edits to the nearest path, divided by the query's length.", examples=[0.1])
    unit: Unit
    channel: str = Field(examples=["1"])
    timed: bool = Field(description="False where no recognizer gave times, so that they are estimated.")
    context: str = Field(examples=["the road to took toy act took will close"])
    match: tuple[int, int] = Field(description="The code points of the context that matched.", examples=[(12, 29)])
    explanation: Explanation | None = Field(None, description="With `explain=true`.")


class Pronunciation(BaseModel):
    language: str = Field(examples=["en"])
    phonemes: str = Field(examples=["T AH K T OY AE K T AH K"])


class Timeline(BaseModel):
    recording: str
    seconds: float = Field(description="The recording's length.")
    hits: int
    starts: list[float] = Field(description="Of its best hits.")


class Result(BaseModel):
    query: str = Field(examples=["Tuktoyaktuk"])
    pronunciations: list[Pronunciation]
    total: int = Field(description="The hits on all pages.", examples=[1])
    total_exact: bool = Field(description="False where the search stopped early, so that `total` is an estimate.")
    hits: list[Hit]
    timeline: list[Timeline] | None = Field(None, description="With `timeline=true`: the recordings with most hits.")


class Results(BaseModel):
    results: list[Result]


class Choices(BaseModel):
    ranking: Ranking = SearchOptions.ranking
    all: bool = Field(False, description="Also list candidates that are not accepted.")
    limit: int = Field(20, ge=1, le=MAX_PAGE_HITS, description="Hits on a page.")
    offset: int = Field(0, ge=0, le=2**53)
    recording: str | None = Field(None, description="Search this recording only.")
    topic: str | None = Field(None, description="Search only the recordings about a topic: `MODEL/TOPIC`, or its name.")
    explain: bool = Field(False, description="Add what each recognizer heard, and how the phonemes aligned.")
    timeline: bool = Field(False, description="Add where the hits of all pages lie.")

    @property
    def options(self) -> SearchOptions:
        return SearchOptions(self.ranking, self.all)

    @property
    def page(self) -> Page:
        if self.explain and self.limit > MAX_EXPLAINED_HITS:
            raise TooLargeError(f"A page with explanations has at most {MAX_EXPLAINED_HITS:,} hits.")
        return Page(self.offset, self.limit, self.explain, self.timeline)


class OneTerm(Choices):
    q: str = Field(description="A word, a phrase, or /phonemes/ between slashes.", examples=["Tuktoyaktuk"])
    format: Literal["json", "csv"] = "json"


class ManyTerms(Choices):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"terms": ["Tuktoyaktuk", "Q3"]}]})

    terms: list[str] = Field(min_length=1, validation_alias=AliasChoices("terms", "queries"))


@router.get("/search", response_model=Result, responses={200: {"content": {"text/csv": {}}}})
def search(archive: TheArchive, asked: Annotated[OneTerm, Query()]) -> Response:
    """Find where a term was spoken. The best hits come first."""
    searcher = archive.searcher(asked.recording, asked.topic)
    result = searcher.search(searcher.pronounce(asked.q), asked.options, asked.page)
    if asked.format == "csv":
        # Without the byte-order mark, Excel would not read it as UTF-8.
        table = "".join(to_csv([result])).encode("utf-8-sig")
        return Response(
            table, media_type="text/csv", headers={"Content-Disposition": 'attachment; filename="hits.csv"'}
        )
    # Validating thousands of hits against the reply's model would take longer than finding them.
    return Response(orjson.dumps(result.to_json()), media_type="application/json")


@router.post("/search", response_model=Results)
def search_many(archive: TheArchive, asked: ManyTerms) -> Response:
    """Search for many terms at once. Each gets a page of its own, in the order given."""
    if len(asked.terms) > (most := archive.settings.max_batch_terms):
        raise TooLargeError(f"The batch has {len(asked.terms):,} terms. The limit is {most:,}.")
    searcher, page = archive.searcher(asked.recording, asked.topic), asked.page
    queries = []
    for position, term in enumerate(asked.terms):
        try:
            queries.append(searcher.pronounce(term))
        except InputError as error:
            raise type(error)(f"terms[{position}]: {error}") from error

    def pieces() -> Iterator[bytes]:
        """Streamed, so that memory does not grow with the batch."""
        piece = bytearray(b'{"results":[')
        for position, result in enumerate(searcher.search_many(queries, asked.options, page)):
            piece += b"," * bool(position) + orjson.dumps(result.to_json())
            if len(piece) >= PIECE_BYTES:
                yield bytes(piece)
                piece.clear()
        yield bytes(piece + b"]}")

    return StreamingResponse(pieces(), media_type="application/json")
