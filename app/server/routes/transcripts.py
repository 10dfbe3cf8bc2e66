"""/transcripts"""

import math
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse

from saidwhen.app.server.routes import TheArchive
from saidwhen.app.server.routes.native_json import NativeJson
from saidwhen.indexer.formats import native

router = APIRouter(tags=["recordings"])

Time = Annotated[float | None, Query(ge=0, allow_inf_nan=False, description="Seconds from the recording's start.")]


@router.get("/transcripts/{id:path}", response_model=NativeJson)
def get_transcripts(archive: TheArchive, id: str, start: Time = None, end: Time = None) -> JSONResponse:
    """What each recognizer wrote, whole or between two times, in the JSON that `POST /index` takes."""
    document = native.to_json(archive.recordings.transcripts(id, start or 0, math.inf if end is None else end))
    metadata = archive.recordings.summary(id).metadata
    return JSONResponse(({"metadata": metadata} if metadata else {}) | document)
