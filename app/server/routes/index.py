"""/index"""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import UploadFile

from saidwhen.app.archive.archive import Archive
from saidwhen.app.archive.audio.attaching import attach
from saidwhen.app.archive.choices import AudioChoices, IndexChoices
from saidwhen.app.archive.preparing import MAX_OUTPUTS
from saidwhen.app.archive.report import IncompleteError, Indexed, IndexReport
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.server.errors import status_of
from saidwhen.app.server.routes import TheArchive, native_json
from saidwhen.app.server.routes.audio import AudioParameters, Listeners, enqueue
from saidwhen.indexer.errors import ConflictError, InputError, quoted
from saidwhen.indexer.files.finding import File, Found, Skipped
from saidwhen.indexer.files.names import is_media

router = APIRouter(tags=["index"])

MOST_CAUSES = 10


@dataclass(frozen=True)
class Failure:
    """The status and the message with which the request would have been refused, but for `partial`."""

    status: int
    detail: str


@dataclass(frozen=True)
class IndexReply(Indexed):
    """`others` are further recordings, where a file holds several. `skipped` names what was left out, and why."""

    others: list[Indexed]
    skipped: list[dict[str, str]]
    failed: list[Failure]
    job: Job | None


FORM = {
    "type": "object",
    "properties": {"recording": {"type": "string"}, "language": {"type": "string"}, "metadata": {"type": "string"}}
    | {"whisper": {"type": "string", "format": "binary", "description": "A file. The field may have any name."}},
    "additionalProperties": {"type": "string", "format": "binary"},
}
CONTENT = {
    "application/json": {"schema": {"$ref": "#/components/schemas/NativeJson"}, "example": native_json.EXAMPLE},
    "multipart/form-data": {"schema": FORM},
}


class Leniency(BaseModel):
    partial: bool = Field(False, description="Store the files that can be used, and list the rest under `failed`.")


class IndexParameters(IndexChoices, Listeners, Leniency):
    track: int | None = AudioParameters.model_fields["track"]  # type: ignore[assignment]
    metadata: str | None = AudioParameters.model_fields["metadata"]  # type: ignore[assignment]


@router.post(
    "/index", openapi_extra={"requestBody": {"required": True, "content": CONTENT}}, responses={202: {"model": Job}}
)
async def index(
    archive: TheArchive, request: Request, response: Response, in_url: Annotated[IndexParameters, Query()]
) -> IndexReply | Job:
    """Add recognizers' outputs to a recording: one file for each, in a field named after it, or the native JSON.

    The choices may also come as form fields, or as keys of the JSON.
    A recognizer that is sent again replaces its earlier output of the same speech, and a new one joins the network.
    Nothing is stored if a file can't be used, unless `partial` is set.
    Audio alone becomes a job. Beside a transcript it is attached, and is heard too if `recognizers` are named.
    """
    choices = in_url.model_dump()
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        files = await _read_form(request, choices)
    else:
        files = [File("", await request.body())]
    reply = await run_in_threadpool(_index, archive, request, files, choices)
    response.status_code = 202 if isinstance(reply, Job) else 200
    return reply


def _index(archive: Archive, request: Request, files: list[File], choices: dict[str, Any]) -> IndexReply | Job:
    audio, transcripts = ([it for it in files if is_media(it.name) == wanted] for wanted in (True, False))
    if len(audio) > 1:
        raise InputError(f"{audio[0].name} and {audio[1].name} are both audio. Send one recording's at a time.")
    try:
        asked, leniency = AudioParameters.model_validate(choices), Leniency.model_validate(choices)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    asked.allowed_by(request.app.state.settings)
    if audio and not transcripts:
        return enqueue(
            request, choices["recording"] or PurePath(audio[0].name).stem, [audio[0].read()], audio[0].name, asked
        )
    choices |= {"metadata": asked.fields()}
    chosen = {name: choices[name] for name in IndexChoices.model_fields}
    report = _store_usable(archive, transcripts, chosen) if leniency.partial else archive.index(*transcripts, **chosen)
    if not report.recordings:
        raise InputError("There is no transcript in what was sent.")
    (first, *others), job = report.recordings, None
    for file in audio:
        id = next((it.recording for it in others if it.recording == PurePath(file.name).stem), first.recording)
        report.skipped += attach(archive.media, id, file, asked.replace).skipped
        try:
            if asked.recognizers is not None:
                job = enqueue(
                    request,
                    id,
                    [file.read()],
                    file.name,
                    asked.model_copy(update={"replace": False, "metadata": None}),
                    True,
                )
        except InputError as error:  # the transcripts are stored, so this is no refusal of the request
            report.skipped.append(Skipped(file.name, f"it is not heard: {error}"))
    skipped, failed = (
        [it._asdict() for it in report.skipped],
        [Failure(status_of(it), str(it)) for it in report.failures],
    )
    return IndexReply(**vars(first), others=others, skipped=skipped, failed=failed, job=job)


def _store_usable(archive: Archive, files: list[File], chosen: dict[str, Any]) -> IndexReport:
    """As with files on disk. It is a refusal only if nothing could be stored."""
    try:
        return IndexReport.whole(archive.index_each(Found([files]), [], IndexChoices.checked(**chosen), AudioChoices()))
    except IncompleteError as error:
        if error.report.recordings:
            return error.report
        # A conflict sets the status, since the same request may then succeed with `replace`.
        failures = sorted(error.report.failures, key=lambda it: not isinstance(it, ConflictError))
        raise type(failures[0])("\n".join(map(str, failures[:MOST_CAUSES]))) from None


async def _read_form(request: Request, choices: dict[str, Any]) -> list[File]:
    """Gives the files, and puts the other fields among the choices."""
    files = []
    async with request.form(max_files=MAX_OUTPUTS) as form:
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                files.append(File(value.filename or name, await value.read(), name))
            elif name not in choices:
                raise InputError(f"The field {quoted(name)} is not a file. With curl, write -F NAME=@FILE.")
            elif name == "kind":
                choices[name] += filter(None, [value])
            elif value and {*form.getlist(name), request.query_params.get(name, value)} != {value}:
                raise InputError(f"{name}: it is given more than once, and takes one value.")
            elif value:
                choices[name] = value
    return files
