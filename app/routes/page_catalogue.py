"""/page/recordings and /page/languages: the lists that the page shows."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel
from sqlalchemy import func, select

from saidwhen.app.routes import TheArchive
from saidwhen.app.store.media import media
from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.app.store.schema import outputs, recordings
from saidwhen.indexer.languages.codes import LANGUAGES

router = APIRouter()

MOST_LISTED = 200


class Summary(BaseModel):
    id: str
    language: str
    seconds: float
    words: int
    recognizers: list[str]
    media: str | None


class Listing(BaseModel):
    total: int
    seconds: float
    recordings: list[Summary]


@router.get("/recordings")
def list_recordings(
    archive: TheArchive,
    containing: Annotated[str, Query(max_length=1000)] = "",
    ids: Annotated[list[str] | None, Query(alias="id", max_length=MOST_LISTED)] = None,
    limit: Annotated[int, Query(ge=0, le=MOST_LISTED)] = MOST_LISTED,
    offset: Annotated[int, Query(ge=0, le=2**53)] = 0,
) -> Listing:
    """The recordings with these ids, or with this text in their id, and the type of their media."""
    wanted = [recordings.c.id.icontains(UNSTORABLE.sub(" ", containing), autoescape=True)]
    if ids:
        wanted.append(recordings.c.id.in_([it for it in ids if not UNSTORABLE.search(it)]))
    columns = [recordings.c[name] for name in ("key", "id", "language", "seconds", "words")]
    listed = select(*columns, media.c.type.label("media")).outerjoin(media).where(*wanted).order_by(recordings.c.id)
    totals = select(func.count(), func.sum(recordings.c.seconds)).where(*wanted)
    with archive.database.read() as connection:
        total, seconds = connection.execute(totals).one()
        rows = connection.execute(listed.offset(offset).limit(limit)).mappings().all()
        heard_by: dict[int, set[str]] = {row["key"]: set() for row in rows}
        for output in connection.execute(select(outputs).where(outputs.c.recording.in_(list(heard_by)))):
            heard_by[output.recording].add(output.recognizer)
    summaries = [Summary(**row, recognizers=sorted(heard_by[row["key"]])) for row in rows]
    return Listing(total=total, seconds=seconds or 0, recordings=summaries)


@router.get("/languages")
def list_languages() -> dict[str, str]:
    """Each language's name, by its code."""
    return {code: about.names[0] for code, about in LANGUAGES.items()}
