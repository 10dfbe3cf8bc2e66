"""/transcripts"""

import math
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse

from saidwhen.app.routes import TheArchive
from saidwhen.app.routes.native_json import NativeJson
from saidwhen.app.store import recordings
from saidwhen.indexer.formats import native

router = APIRouter(tags=["recordings"])

Time = Annotated[float | None, Query(ge=0, allow_inf_nan=False, description="Seconds from the recording's start.")]


@router.get("/transcripts/{id:path}", response_model=NativeJson)
def get_transcripts(archive: TheArchive, id: str, start: Time = None, end: Time = None) -> JSONResponse:
    """What each recognizer wrote, whole or between two times, in the JSON that `POST /index` takes."""
    with archive.database.read() as connection:
        row = recordings.require(connection, id)
        stored = recordings.read_transcripts(connection, row["key"], start or 0, math.inf if end is None else end)
    return JSONResponse(native.to_json([replace(it, recording=id, language=row["language"]) for it in stored]))
