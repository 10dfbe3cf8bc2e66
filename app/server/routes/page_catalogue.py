"""/page/recordings and /page/languages: the lists that the page shows."""

from typing import Annotated

from fastapi import APIRouter, Query

from saidwhen.app.archive.recordings import RecordingList
from saidwhen.app.server.routes import TheArchive
from saidwhen.indexer.languages.codes import LANGUAGES

router = APIRouter()

MOST_LISTED = 200


@router.get("/recordings")
def list_recordings(
    archive: TheArchive,
    containing: Annotated[str, Query(max_length=1000)] = "",
    ids: Annotated[list[str], Query(alias="id", max_length=MOST_LISTED)] = [],  # noqa: B006
    limit: Annotated[int, Query(ge=0, le=MOST_LISTED)] = MOST_LISTED,
    offset: Annotated[int, Query(ge=0, le=2**53)] = 0,
) -> RecordingList:
    """The recordings with these ids, or with this text in their id."""
    return archive.recordings.page(offset, limit, containing, ids)


@router.get("/languages")
def list_languages() -> dict[str, str]:
    """Each language's name, by its code."""
    return {code: about.names[0] for code, about in LANGUAGES.items()}
