"""/search"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from saidwhen.app.hit_report import hit_report
from saidwhen.app.hit_tables import count_table, hit_table
from saidwhen.app.server.routes import TheArchive, explain, page_url_of
from saidwhen.app.server.turns import Turns
from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.parallel import batched
from saidwhen.search.options import Ranking, SearchOptions
from saidwhen.search.results import Count, Hit, Result, Spelling, Timeline

router = APIRouter(tags=["search"])
router.include_router(explain.router)

MAX_PAGE_HITS = 100_000
MAX_EXPLAINED_HITS = 1000
PAGE_HITS = 20
TERMS_IN_A_TURN = 100


class QueryPronunciation(BaseModel):
    language: str = Field(examples=["en"])
    phonemes: str = Field(examples=["T AH K T OY AE K T AH K"])
    term: str = Field(description="The term of the query that is said so.", examples=["Tuktoyaktuk"])


class SearchReply(BaseModel):
    query: str = Field(examples=["Tuktoyaktuk"])
    understood: str = Field(description="The query, with the order of its operators made plain.")
    corrected: str | None = Field(description="What was searched for too, since the query seems mistyped.")
    pronunciations: list[QueryPronunciation]
    total: int = Field(description="The hits on all pages.", examples=[1])
    total_exact: bool = Field(description="False where the search stopped early, so that `total` is an estimate.")
    spellings: list[Spelling] = Field(description="How the hits of all pages are most often written.")
    near_misses: list[Spelling] = Field(description="The same for the places that came close.")
    hits: list[Hit]
    timeline: list[Timeline] | None = Field(None, description="With `timeline=true`: the recordings with most hits.")
    doubts: list[Hit] | None = Field(None, description="With `doubts=true`: the candidates most worth marking.")
    counts: list[Count] | None = Field(None, description="With `count_by`: the hits of all pages, counted exactly.")


class BatchReply(BaseModel):
    results: list[SearchReply]


class SearchParameters(BaseModel):
    ranking: Ranking = SearchOptions.ranking
    all: bool = Field(False, description="Also list candidates that are not accepted.")
    forms: bool = Field(True, description="Also find the term's inflections and compounds.")
    min_score: float | None = Field(None, ge=0, le=1, description="List what scores this or more, accepted or not.")
    limit: int | None = Field(None, ge=1, le=MAX_PAGE_HITS, description=f"On a page: {PAGE_HITS}. In a file: all.")
    offset: int = Field(0, ge=0, le=2**53)
    recording: list[str] = Field([], description="Search only these recordings.")
    speaker: list[str] = Field([], description="List only what these speakers said, by name or else by label.")
    where: list[str] = Field([], description="Conditions that a recording must all meet, such as `date>=2020-07`.")
    sort: str = Field(SearchOptions.sort, description="`score`, `time`, a field, or a field after `-` for the reverse.")
    count_by: str | None = Field(None, description="`recording`, `speaker`, `year`, `month` or a field.")
    topic: str | None = Field(None, description="Search only the recordings about a topic: `MODEL/TOPIC`, or its name.")
    explain: bool = Field(False, description="Add what each recognizer heard, and how the phonemes aligned.")
    doubts: bool = Field(False, description="Add the candidates whose marks would teach most.")
    timeline: bool = Field(False, description="Add where the hits of all pages lie.")

    def choices(self, request: Request, limit: int | None = PAGE_HITS) -> dict[str, Any]:
        if self.explain and (self.limit or 0) > MAX_EXPLAINED_HITS:
            raise TooLargeError(f"A page with explanations has at most {MAX_EXPLAINED_HITS:,} hits.")
        return {name: getattr(self, name) for name in SearchParameters.model_fields} | {
            "limit": self.limit or limit,
            "recording": self.recording or None,
            "speaker": self.speaker or None,
            "page_url": page_url_of(request),
        }


class OneTerm(SearchParameters):
    q: str = Field(
        description="A word, a phrase or /phonemes/, or several with OR, AND, NOT or NEAR.", examples=["Tuktoyaktuk"]
    )
    also: list[str] = Field([], description="Other ways to write or say the same term.")
    format: Literal["json", "csv", "html"] = "json"


class ManyTerms(SearchParameters):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"terms": ["Tuktoyaktuk", "Q3"]}]})

    terms: list[str] = Field(min_length=1, validation_alias=AliasChoices("terms", "queries"))

    @field_validator("recording", "speaker", "where", mode="before")
    @classmethod
    def _as_list(cls, value: object, info: ValidationInfo) -> object:
        if value == [] and info.field_name != "where":
            raise ValueError(f"an empty list names no {info.field_name}. Leave it out to search them all.")
        return [value] if isinstance(value, str) else [] if value is None else value


@router.get("/search", response_model=SearchReply, responses={200: {"content": {"text/csv": {}, "text/html": {}}}})
def search(archive: TheArchive, request: Request, asked: Annotated[OneTerm, Query()]) -> Response:
    """Find where a term was spoken. The best hits come first."""
    turns: Turns = request.app.state.turns
    if asked.format == "json":
        # Validating thousands of hits against the reply's model would take longer than finding them.
        result = archive.search(asked.q, also=asked.also, **asked.choices(request))
        return turns.reply(result.iter_json(), "application/json")
    choices = asked.model_copy(update={"explain": False}).choices(request, limit=None)
    result, is_counted = archive.search(asked.q, also=asked.also, **choices), asked.count_by is not None
    if asked.format == "html":
        report = map(str.encode, hit_report([result], choices | {"also": asked.also}, asked.q))
        return turns.reply(report, "text/html", {"Content-Disposition": 'attachment; filename="report.html"'})
    table = count_table([result], True, False) if is_counted else hit_table([result], True, result.query.has_operators)
    attachment = {"Content-Disposition": f'attachment; filename="{"counts" if is_counted else "hits"}.csv"'}
    # Without the byte-order mark, Excel would not read it as UTF-8.
    return turns.reply(chain([BOM_UTF8], map(str.encode, table)), "text/csv", attachment, streamed=not asked.limit)


@router.post("/search", response_model=BatchReply)
def search_many(archive: TheArchive, request: Request, asked: ManyTerms) -> Response:
    """Search for many plain terms at once. Each gets a page of its own, in the order given."""
    if len(asked.terms) > (most := request.app.state.settings.max_batch_terms):
        raise TooLargeError(f"The batch has {len(asked.terms):,} terms. The limit is {most:,}.")
    turns: Turns = request.app.state.turns
    queries, choices, snapshot = list[Any](), asked.choices(request), archive.snapshots.current()

    def pronounce(terms: list[str]) -> None:
        try:
            queries.extend(map(snapshot.pronounce, terms))
        except InputError as error:
            raise type(error)(f"terms[{len(queries)}]: {error}") from error

    if len(asked.terms) > TERMS_IN_A_TURN:
        for terms in batched(asked.terms, TERMS_IN_A_TURN):
            turns.take(partial(pronounce, terms))
    else:
        pronounce(asked.terms)
    parts = _to_json(archive.search_many(queries, **choices), len(queries))
    return turns.reply(
        parts,
        "application/json",
        is_long=len(queries) * choices["limit"] > TERMS_IN_A_TURN * PAGE_HITS and len(queries) > 1,
    )


def _to_json(results: Iterator[Result], count: int) -> Iterator[bytes]:
    yield b'{"results":['
    for position, result in enumerate(results, 1):
        yield from result.iter_json()
        if position < count:
            yield from (b",", b"")
    yield b"]}"
