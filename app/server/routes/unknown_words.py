"""/unknown-words"""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from saidwhen.app.server.routes import TheArchive, page_url_of
from saidwhen.app.server.routes.lexicon import TermEntry
from saidwhen.search.unknown_words.listing import UnknownWord

router = APIRouter(tags=["lexicon"])


class Wanted(BaseModel):
    where: list[str] = Field([], description="Only recordings that meet all of these, such as `sector=Utilities`.")
    recording: list[str] = Field([], description="Only these recordings.")
    offset: int = Field(0, ge=0)
    limit: int = Field(50, ge=1, le=1000)
    places: int = Field(5, ge=0, le=100, description="How many of each word's places to list.")


class UnknownWordList(BaseModel):
    unknown_words: list[UnknownWord]


class RightSpelling(BaseModel, extra="forbid"):
    spelling: str = Field(examples=["COVID"])


@router.get("/unknown-words")
def get_unknown_words(archive: TheArchive, request: Request, wanted: Annotated[Wanted, Query()]) -> UnknownWordList:
    """Places that sound alike and are probably one misspelled word or name, from the most worth mending on."""
    choices: dict[str, Any] = wanted.model_dump() | {"recording": wanted.recording or None}
    page_url = page_url_of(request)
    return UnknownWordList(unknown_words=archive.unknown_words.find(**choices, page_url=page_url))


@router.put("/unknown-words/{id:path}")
def spell_unknown_word(archive: TheArchive, id: str, given: RightSpelling) -> TermEntry:
    """Give one its right spelling. Its pronunciations are added to the lexicon's entry for that term."""
    return TermEntry.model_validate(archive.unknown_words.spell(id, given.spelling), from_attributes=True)
