"""/recordings"""

from typing import Annotated

from fastapi import APIRouter, Query

from saidwhen.app.archive.recordings import Recording, RecordingList
from saidwhen.app.server.routes import TheArchive

router = APIRouter(tags=["recordings"])


@router.get("/recordings")
def list_recordings(
    archive: TheArchive,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    offset: Annotated[int, Query(ge=0, le=2**53)] = 0,
) -> RecordingList:
    """The recordings, in the order of their ids."""
    return archive.recordings.page(offset, limit)


@router.get("/recordings/{id:path}")
def get_recording(archive: TheArchive, id: str) -> Recording:
    """One recording, with the outputs that make up its network."""
    return archive.recordings.get(id)


@router.delete("/recordings", status_code=204)
def delete_recordings(archive: TheArchive, id: Annotated[list[str], Query()], recognizer: str | None = None) -> None:
    """Remove many recordings at once, which is much quicker than one by one. Repeat `id`."""
    archive.delete(*id, recognizer=recognizer)


@router.delete("/recordings/{id:path}", status_code=204)
def delete_recording(archive: TheArchive, id: str, recognizer: str | None = None) -> None:
    """Remove a recording, with its transcripts and media, or only one recognizer's outputs from it."""
    archive.delete(id, recognizer=recognizer)
