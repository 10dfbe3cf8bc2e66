"""/recordings"""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, JsonValue

from saidwhen.app.archive.metadata import Loaded
from saidwhen.app.archive.recordings import Recording, RecordingList, RecordingSummary
from saidwhen.app.server.routes import TheArchive
from saidwhen.indexer.files.finding import File
from saidwhen.indexer.metadata import RECORDING

router = APIRouter(tags=["recordings"])


class Description(BaseModel, extra="forbid"):
    metadata: dict[str, JsonValue] = Field({}, examples=[{"title": "Third quarter", "date": "2020-11-05"}])
    speakers: dict[str, str | None] = Field({}, description="Names, by label.", examples=[{"2": "CFO"}])


@router.get("/recordings")
def list_recordings(
    archive: TheArchive,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    offset: Annotated[int, Query(ge=0, le=2**53)] = 0,
    where: Annotated[list[str], Query(description="Conditions that must all hold, such as `date>=2020-07`.")] = [],  # noqa: B006
    sort: Annotated[str, Query(description="A field, or a field after `-` for the reverse.")] = RECORDING,
) -> RecordingList:
    """The recordings, by default in the order of their ids."""
    return archive.recordings.page(offset, limit, where=where, sort=sort)


@router.get("/recordings/{id:path}")
def get_recording(archive: TheArchive, id: str) -> Recording:
    """One recording, with the outputs that make up its network."""
    return archive.recordings.get(id)


@router.patch("/recordings/{id:path}")
def describe_recording(archive: TheArchive, id: str, asked: Description) -> RecordingSummary:
    """Set fields and name speakers, all or nothing. The others stay, and null removes one."""
    archive.metadata.set(id, asked.metadata, asked.speakers)
    return archive.recordings.summary(id)


@router.post("/metadata", openapi_extra={"requestBody": {"required": True, "content": {"text/csv": {}}}})
async def load_metadata(
    archive: TheArchive, request: Request, skip_unknown: bool = False, encoding: str | None = None
) -> Loaded:
    """Set the fields of the table in the body, which has a `recording` column, all or nothing."""
    table = File("The table", await request.body())
    return await run_in_threadpool(archive.metadata.load, table, encoding, skip_unknown)


@router.delete("/recordings", status_code=204)
def delete_recordings(archive: TheArchive, id: Annotated[list[str], Query()], recognizer: str | None = None) -> None:
    """Remove many recordings at once, which is much quicker than one by one. Repeat `id`."""
    archive.delete(*id, recognizer=recognizer)


@router.delete("/recordings/{id:path}", status_code=204)
def delete_recording(archive: TheArchive, id: str, recognizer: str | None = None) -> None:
    """Remove a recording, with its transcripts and media, or only one recognizer's outputs from it."""
    archive.delete(id, recognizer=recognizer)
