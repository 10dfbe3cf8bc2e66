"""/media"""

from collections.abc import Iterator
from typing import Annotated, Any

from anyio import from_thread
from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from saidwhen.app.server.routes import TheArchive
from saidwhen.indexer.errors import InputError

router = APIRouter(tags=["media"])

BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
PLAYABLE: dict[str, Any] = {"content": {"audio/*": {}, "video/*": {}}}
# A browser must ask again before it plays from its cache, since the file may have been replaced or deleted.
HEADERS = {"Cache-Control": "private, no-cache", "X-Content-Type-Options": "nosniff"}


class Attached(BaseModel):
    recording: str = Field(examples=["call1"])
    type: str = Field(description="Judged by the content.", examples=["audio/mpeg"])
    bytes: int = Field(examples=[28761600])


@router.put("/media/{id:path}", openapi_extra={"requestBody": {"required": True, "content": BINARY}})
async def attach_media(archive: TheArchive, request: Request, id: str) -> Attached:
    """Give a recording its audio or video, as the request's body: `curl -T call1.mp3 .../media/call1`."""
    stored = await run_in_threadpool(archive.media.receive, id, body_chunks(request), "The file")
    return Attached(recording=id, type=stored.type, bytes=stored.bytes)


@router.head("/media/{id:path}", include_in_schema=False)
@router.get("/media/{id:path}", response_class=FileResponse, responses={200: PLAYABLE, 206: PLAYABLE})
def get_media(
    archive: TheArchive, id: str, version: Annotated[str, Query(description="Any text, to get past a cache.")] = ""
) -> FileResponse:
    """A recording's audio or video, whole or by `Range`."""
    path, stored = archive.media.locate(id)
    return FileResponse(path, media_type=stored.type, headers=HEADERS)


@router.delete("/media/{id:path}", status_code=204)
def detach_media(archive: TheArchive, id: str) -> None:
    """Remove a recording's audio or video. Its transcripts stay."""
    archive.media.detach(id)


def body_chunks(request: Request) -> Iterator[bytes]:
    """The body as it arrives, for a worker thread. BodyLimit ends it at `max_media_bytes`."""
    stream = request.stream()

    async def receive() -> bytes | None:
        try:
            return await anext(stream, None)
        except ClientDisconnect as error:
            raise InputError("The upload was cut short.") from error

    return iter(lambda: from_thread.run(receive), None)
