"""The page at /, its files under /static, and the routes that only it needs."""

import mimetypes
from pathlib import Path, PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from saidwhen.app.archive.recordings import RecordingList
from saidwhen.app.archive.speakers import Speaker
from saidwhen.app.server.routes import TheArchive, page_facets, page_words
from saidwhen.indexer.files import names
from saidwhen.indexer.files.finding import Placement, place
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.languages.codes import LANGUAGES
from saidwhen.indexer.languages.examples import phoneme_examples
from saidwhen.indexer.metadata import RECORDING

router = APIRouter(include_in_schema=False)
router.include_router(page_words.router, prefix="/page")
router.include_router(page_facets.router, prefix="/page")

MOST_LISTED = 200
MOST_FILES = 100_000
DOCUMENTS = (".docx", ".md", ".markdown")
WEB = Path(__file__).parents[2] / "web"
_static = StaticFiles(directory=WEB)

# Windows may call scripts text/plain, and browsers run no module of that type.
mimetypes.add_type("text/javascript", ".js")


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return await static_file(request, "index.html")


@router.get("/static/{name:path}")
async def static_file(request: Request, name: str) -> Response:
    response = await _static.get_response(name, request.scope)
    # Checked on every visit, so that an upgrade never mixes old modules with new ones.
    response.headers["Cache-Control"] = "no-cache"
    return response


@router.get("/page/recordings")
def list_recordings(
    archive: TheArchive,
    containing: Annotated[str, Query(max_length=1000)] = "",
    ids: Annotated[list[str], Query(alias="id", max_length=MOST_LISTED)] = [],  # noqa: B006
    limit: Annotated[int, Query(ge=0, le=MOST_LISTED)] = MOST_LISTED,
    offset: Annotated[int, Query(ge=0, le=2**53)] = 0,
    where: Annotated[list[str], Query()] = [],  # noqa: B006
    sort: str = RECORDING,
) -> RecordingList:
    """The recordings with these ids, or with this text in their id or title."""
    return archive.recordings.page(offset, limit, containing, ids, where=where, sort=sort)


@router.get("/page/fields")
def list_fields(archive: TheArchive) -> list[str]:
    return archive.recordings.fields()


@router.get("/page/speakers/{id:path}")
def list_speakers(archive: TheArchive, id: str) -> list[Speaker]:
    return archive.recordings.speakers(id)


@router.get("/page/phonemes")
def list_phonemes(archive: TheArchive, language: str = "") -> dict[str, str]:
    """Each with a word that has it. By default those of one of the recordings' languages."""
    return phoneme_examples(get_language(language or min(archive.recordings.languages(), default="en")).code)


@router.get("/page/languages")
def list_languages() -> dict[str, str]:
    """Each language's name, by its code."""
    return {code: about.names[0] for code, about in LANGUAGES.items()}


class Drop(BaseModel):
    paths: list[Annotated[str, Field(min_length=1, max_length=4096)]] = Field(max_length=MOST_FILES)


@router.post("/page/drops")
def place_files(drop: Drop) -> list[Placement]:
    """What each path seems to be, by the rules for names that `saidwhen index` follows. Nothing is opened."""
    placements = place(drop.paths)
    for path, it in zip(map(PurePosixPath, drop.paths), placements, strict=True):
        # To drop a document with no folder is to name it, so its ending raises no doubt.
        if it.role == "transcript" and not path.parent.name and path.suffix.lower() in DOCUMENTS:
            it.doubt = names.doubt(f"{path.stem}.txt", "")
    return placements
