"""/lexicon"""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from saidwhen.app import lexicon
from saidwhen.app.routes import TheArchive

router = APIRouter(tags=["lexicon"])


class Pronunciations(BaseModel):
    language: str | None = Field(None, description="By default the recordings', if they share one.", examples=["en"])
    pronunciations: list[str] = Field(min_length=1, max_length=100, examples=[["SH AH V AO N"]])


class Entry(Pronunciations):
    term: str = Field(examples=["Siobhan"])


class Lexicon(BaseModel):
    entries: list[Entry]


@router.get("/lexicon")
def get_lexicon(archive: TheArchive) -> Lexicon:
    """The pronunciations that users have stored."""
    return Lexicon(entries=[Entry(**entry._asdict()) for entry in lexicon.entries(archive.database)])


@router.put("/lexicon/{term:path}")
def put_entry(archive: TheArchive, term: str, given: Pronunciations) -> Entry:
    """Store how a word or name is said. Every query that holds it is then searched in these ways too."""
    entry = lexicon.to_entry(term, given.pronunciations, given.language or lexicon.usual_language(archive.database))
    lexicon.store(archive.database, [entry])
    return Entry(**entry._asdict())


@router.delete("/lexicon/{term:path}", status_code=204)
def delete_entry(archive: TheArchive, term: str, language: str | None = None) -> None:
    """Forget a term's stored pronunciations."""
    lexicon.remove(archive.database, term, language or lexicon.usual_language(archive.database))
