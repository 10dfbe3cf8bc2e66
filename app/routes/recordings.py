"""/recordings"""

from typing import Annotated

from fastapi import APIRouter, Query

from saidwhen.app import catalogue
from saidwhen.app.routes import TheArchive

router = APIRouter(tags=["recordings"])


@router.get("/recordings")
def list_recordings(
    archive: TheArchive,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    offset: Annotated[int, Query(ge=0, le=2**53)] = 0,
) -> catalogue.RecordingList:
    """The recordings, in the order of their ids."""
    return catalogue.list_recordings(archive.database, offset, limit)


@router.get("/recordings/{id:path}")
def get_recording(archive: TheArchive, id: str) -> catalogue.Recording:
    """One recording, with the outputs that make up its network."""
    return catalogue.describe(archive.database, id)


@router.delete("/recordings/{id:path}", status_code=204)
def delete_recording(archive: TheArchive, id: str) -> None:
    """Remove a recording, with its transcripts and media."""
    archive.delete(id)
