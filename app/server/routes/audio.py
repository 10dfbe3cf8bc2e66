"""/audio and /examples"""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from saidwhen.app.archive.audio.examples import ExampleQuery, Examples
from saidwhen.app.archive.choices import AudioChoices, IndexChoices
from saidwhen.app.archive.media import CHUNK_BYTES
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.server.routes import TheArchive
from saidwhen.app.server.routes.media import BINARY, body_chunks
from saidwhen.app.settings import Settings
from saidwhen.indexer.errors import InputError, MissingExtraError, quoted
from saidwhen.indexer.formats.json_text import loads
from saidwhen.indexer.model.recipe import Selection, Unit

router = APIRouter(tags=["audio"])


class Listeners(BaseModel):
    """Each must be among those that the operator allows."""

    recognizers: str | None = Field(None, description="Names, joined by commas. By default all that are allowed.")
    whisper_model: str | None = None
    ctc_model: str | None = None

    def allowed_by(self, settings: Settings) -> dict[str, Any]:
        allowed = settings.listeners
        names = AudioChoices(self.recognizers).names if self.recognizers is not None else allowed["recognizers"]
        models = {"whisper_model": self.whisper_model, "ctc_model": self.ctc_model}
        for choice, value in [*(("recognizers", name) for name in names), *models.items()]:
            if value and value not in allowed[choice]:
                raise InputError(f"{choice}: this service allows {', '.join(allowed[choice])}, not {quoted(value)}.")
        used = {choice: it or allowed[choice][0] for choice, it in models.items() if choice.partition("_")[0] in names}
        return {"recognizers": names, "device": settings.device} | used


class AudioParameters(Listeners):
    language: str | None = Field(None, description="By default it is detected.")
    track: int | None = Field(None, ge=1, le=1000, description="Which of the file's audio tracks.")
    selection: Selection | None = None
    unit: Unit | None = None
    replace: bool = Field(False, description="Let other speech replace a stored recording.")
    metadata: str | None = Field(None, description="Fields to set, as a JSON object.", examples=['{"title": "Q3"}'])

    def fields(self) -> object:
        return loads(self.metadata, "metadata") if self.metadata else None


class ClipParameters(Listeners):
    language: str | None = Field(None, description="By default the one that the recordings share, or else detected.")


def enqueue(
    request: Request, id: str, chunks: Iterable[bytes], file: str, asked: AudioParameters, has_transcript: bool = False
) -> Job:
    choices = IndexChoices.checked(
        recording=id, metadata=asked.fields(), **asked.model_dump(include={"language", "selection", "unit", "replace"})
    )
    audio = AudioChoices(**asked.allowed_by(request.app.state.settings), track=asked.track)
    job: Job = request.app.state.queue.add(chunks, file, choices, audio, has_transcript)
    return job


@router.get("/audio")
def list_listeners(request: Request) -> dict[str, list[str]]:
    """The recognizers and models that a request may name. There are no recognizers if none is installed."""
    allowed: dict[str, list[str]] = request.app.state.settings.listeners
    try:
        AudioChoices(allowed["recognizers"]).check_installed()
    except MissingExtraError:
        return allowed | {"recognizers": []}
    return allowed


@router.post("/audio/{id:path}", status_code=202, openapi_extra={"requestBody": {"content": BINARY}})
async def transcribe_audio(
    archive: TheArchive, request: Request, id: str, asked: Annotated[AudioParameters, Query()]
) -> Job:
    """Transcribe, index and attach the audio or video in the body, as a job. With no body, hear what is attached."""

    def hear_attached() -> Job:
        with archive.media.locate(id)[0].open("rb") as file:
            return enqueue(request, id, iter(partial(file.read, CHUNK_BYTES), b""), id, asked, has_transcript=True)

    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError("The body is the file itself, and not a form. With curl, write -X POST -T FILE.")
    if request.headers.get("content-length", "0") == "0" and "transfer-encoding" not in request.headers:
        return await run_in_threadpool(hear_attached)
    return await run_in_threadpool(enqueue, request, id, body_chunks(request), id, asked)


@router.get("/examples/{id:path}")
def example_from_recording(
    archive: TheArchive, id: str, start: float, end: float, channel: str | None = None
) -> ExampleQuery:
    """The `q` and `also` that search for a stretch of a recording."""
    return archive.examples.from_recording(id, start, end, channel)


@router.post("/examples", openapi_extra={"requestBody": {"required": True, "content": BINARY}})
async def example_from_clip(
    archive: TheArchive, request: Request, asked: Annotated[ClipParameters, Query()]
) -> ExampleQuery:
    """The `q` and `also` that search for what is said in the short clip in the body."""
    listeners, clip = asked.allowed_by(request.app.state.settings), await request.body()

    def listen() -> ExampleQuery:
        with (
            archive.jobs.run("hear", "another clip", most=1),
            closing(request.app.state.upkeep.new_listener()) as listener,
            TemporaryDirectory() as folder,
        ):
            (path := Path(folder, "clip")).write_bytes(clip)
            try:
                return Examples(archive.recordings, listener).from_clip(path, asked.language, **listeners)
            except InputError as error:
                raise type(error)(str(error).replace(str(path), "The clip")) from None

    return await run_in_threadpool(listen)
