"""/recordings and /transcripts"""

import math
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse

from saidwhen.app.archive.recordings import Recording, RecordingList
from saidwhen.app.server.routes import TheArchive
from saidwhen.app.server.routes.native_json import NativeJson
from saidwhen.indexer.formats import native

router = APIRouter(tags=["recordings"])

Time = Annotated[float | None, Query(ge=0, allow_inf_nan=False, description="Seconds from the recording's start.")]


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


@router.get("/transcripts/{id:path}", response_model=NativeJson)
def get_transcripts(archive: TheArchive, id: str, start: Time = None, end: Time = None) -> JSONResponse:
    """What each recognizer wrote, whole or between two times, in the JSON that `POST /index` takes."""
    transcripts = archive.recordings.transcripts(id, start or 0, math.inf if end is None else end)
    return JSONResponse(native.to_json(transcripts))
