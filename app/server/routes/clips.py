"""/clips"""

import csv
import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Lock
from typing import IO, Annotated, Any
from zipfile import ZipFile

from anyio import from_thread
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, create_model
from starlette.requests import ClientDisconnect

from saidwhen.app.archive.clips import CLIP_COLUMNS, Clip, cuts_for
from saidwhen.app.server.routes import TheArchive
from saidwhen.app.server.routes.search import OneTerm
from saidwhen.app.server.turns import PIECE_BYTES
from saidwhen.indexer.clips import DEFAULT_MARGIN, WIDEST_MARGIN
from saidwhen.indexer.errors import NotFoundError, TooLargeError, quoted
from saidwhen.indexer.files.tables import as_text

router = APIRouter(tags=["search"])

MAX_CLIPS, MAX_CLIP_SECONDS = 100, 900
SEARCH_CHOICES = (
    "also",
    "ranking",
    "all",
    "forms",
    "min_score",
    "offset",
    "recording",
    "speaker",
    "where",
    "sort",
    "topic",
)
MEDIA_TYPES = {".zip": "application/zip", ".m4a": "audio/mp4", ".mp4": "video/mp4"}

# Encoding keeps a core busy for long. Those who waited for it would use up the places of the other reads.
_cutting = Lock()


class ClipChoices(BaseModel):
    limit: int | None = Field(None, ge=1, description=f"Cut only the first hits. At most {MAX_CLIPS} are cut at once.")
    margin: float = Field(DEFAULT_MARGIN, ge=0, le=WIDEST_MARGIN, description="Seconds before and after each hit.")
    reel: bool = Field(False, description="Join the clips into one file.")
    track: int = Field(1, ge=1, description="The audio track, where a file has several.")


_shared: dict[str, Any] = {
    name: (it.annotation, it) for name, it in OneTerm.model_fields.items() if name in ("q", *SEARCH_CHOICES)
}
ClipParameters: Any = create_model("ClipParameters", __base__=ClipChoices, **_shared)


@router.get(
    "/clips", response_class=StreamingResponse, responses={200: {"content": {it: {} for it in MEDIA_TYPES.values()}}}
)
def clips(archive: TheArchive, request: Request, asked: Annotated[ClipParameters, Query()]) -> StreamingResponse:
    """A query's hits, cut from their audio or video: a zip with `clips.csv`, or with `reel=true` one file.

    The headers `Clips-Left-Out` and `Clips-Approximate` count the hits that could not be cut, and those whose time is
    an estimate.
    """
    choices = {name: getattr(asked, name) for name in SEARCH_CHOICES}
    choices |= {"recording": asked.recording or None, "speaker": asked.speaker or None}
    hits = archive.search(asked.q, limit=min(asked.limit or MAX_CLIPS + 1, MAX_CLIPS + 1), **choices).hits
    if not hits:
        raise NotFoundError(f"There is no hit for {quoted(asked.q)} to cut.")
    if len(hits) > MAX_CLIPS:
        raise TooLargeError(f"At most {MAX_CLIPS} hits are cut at once. Narrow the search, or set `limit`.")
    if (seconds := sum(it.end - it.start for it in cuts_for(hits, asked.margin, asked.reel))) > MAX_CLIP_SECONDS:
        raise TooLargeError(f"The clips would last {seconds:,.0f} s. The limit is {MAX_CLIP_SECONDS} s at once.")

    def stop_if_gone() -> None:
        if from_thread.run(request.is_disconnected):
            raise ClientDisconnect

    with _alone(), TemporaryDirectory(prefix="saidwhen-clips-") as folder:
        made = archive.clips.cut(
            hits, folder, margin=asked.margin, reel=asked.reel, track=asked.track, checkpoint=stop_if_gone
        )
        if not (files := [it.file for it in made if it.file]):
            raise NotFoundError(f"No hit could be cut. {made[0].problem}")
        # It has no name, so nothing stays behind however the download ends.
        body = TemporaryFile()  # noqa: SIM115
        name = Path(_copy_reel(files[0], body) if asked.reel else _zip(made, body))
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(body.tell()),
        "Clips-Left-Out": str(len(made) - len(files)),
        "Clips-Approximate": str(sum(it.approximate for it in made if it.file)),
    }
    return StreamingResponse(_pieces(body), headers=headers, media_type=MEDIA_TYPES[name.suffix])


@contextmanager
def _alone() -> Iterator[None]:
    if not _cutting.acquire(blocking=False):
        raise HTTPException(429, "Other clips are being cut. Try again in a moment.", {"Retry-After": "5"})
    try:
        yield
    finally:
        _cutting.release()


def _copy_reel(reel: Path, body: IO[bytes]) -> str:
    with reel.open("rb") as file:
        shutil.copyfileobj(file, body)
    return f"reel{reel.suffix}"


def _zip(made: Sequence[Clip], body: IO[bytes]) -> str:
    def written(cell: object) -> str:
        return str(cell).lower() if isinstance(cell, bool) else as_text("" if cell is None else str(cell))

    csv.writer(table := io.StringIO()).writerows([CLIP_COLUMNS, *(map(written, it.row()) for it in made)])
    with ZipFile(body, "w") as bundle:
        bundle.writestr("clips.csv", table.getvalue().encode("utf-8-sig"))
        for file in filter(None, (it.file for it in made)):
            bundle.write(file, file.name)
    return "clips.zip"


def _pieces(body: IO[bytes]) -> Iterator[bytes]:
    with body:
        body.seek(0)
        yield from iter(partial(body.read, PIECE_BYTES), b"")
