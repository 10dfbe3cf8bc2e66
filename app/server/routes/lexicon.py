"""/lexicon"""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from saidwhen.app.server.routes import TheArchive
from saidwhen.indexer.languages import language_code

router = APIRouter(tags=["lexicon"])


class TermEntry(BaseModel, extra="forbid"):
    term: str | None = Field(None, description="In a request, the URL's counts.", examples=["Siobhan"])
    language: str | None = Field(None, description="By default the recordings', if they share one.", examples=["en"])
    pronunciations: list[str] = Field(min_length=1, max_length=100, examples=[["SH AH V AO N"]])


class TermEntries(BaseModel):
    entries: list[TermEntry]


@router.get("/lexicon")
def get_lexicon(archive: TheArchive, term: str | None = None, language: str | None = None) -> TermEntries:
    """The pronunciations that users have stored: all, or the entry that storing `term` would replace."""
    if term is not None:
        entries = list(filter(None, [archive.lexicon.get(term, language)]))
    else:
        entries = [it for it in archive.lexicon if not language or it.language == language_code(language)]
    return TermEntries(entries=[TermEntry.model_validate(entry, from_attributes=True) for entry in entries])


@router.put("/lexicon/{term:path}")
def put_entry(archive: TheArchive, term: str, given: TermEntry) -> TermEntry:
    """Store how a word or name is said. Every query that holds it is then searched in these ways too."""
    entry = archive.lexicon.add(term, *given.pronunciations, language=given.language)
    return TermEntry.model_validate(entry, from_attributes=True)


@router.delete("/lexicon/{term:path}", status_code=204)
def delete_entry(archive: TheArchive, term: str, language: str | None = None) -> None:
    """Forget a term's stored pronunciations."""
    archive.lexicon.remove(term, language)
