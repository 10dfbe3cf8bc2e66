"""/index"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import UploadFile

from app import catalogue
from app.archive import Archive
from app.indexing import storing
from app.indexing.preparing import MAX_OUTPUTS, IndexOptions, Status, parse_kinds
from app.indexing.uploads import Read, Upload, read_uploads
from app.routes import TheArchive, native_json
from indexer.errors import InputError, quoted
from indexer.formats import native, parse_json
from indexer.recipe import Selection, Unit
from indexer.transcript import Kind

router = APIRouter(tags=["index"])

BODY = "the request's body"


class Choices(BaseModel):
    """They may come in the URL, as form fields or as keys of the JSON."""

    recording: str | None = Field(None, description="The recording's id. Needed unless the files name it.")
    language: str | None = Field(None, description="By default the recording's, the file's or `en`.")
    selection: Selection | None = Field(None, description="By default the recording's or `auto`.")
    unit: Unit | None = Field(None, description="Force one unit throughout.")
    kind: list[str] = Field([], description="`NAME=KIND`, for a recognizer that does not write words.")
    replace: bool = Field(False, description="Let other speech replace a stored recording.")


class OutputRead(BaseModel):
    recognizer: str = Field(examples=["whisper"])
    file: str = Field(examples=["call1.json"])
    format: str = Field(examples=["whisper"])
    kind: Kind
    channel: str = Field(examples=["1"])
    rank: int = Field(examples=[1])
    tokens: int = Field(examples=[9120])
    timed: bool


class Indexed(BaseModel):
    recording: str = Field(examples=["call1"])
    status: Status
    language: str = Field(examples=["en"])
    read: list[OutputRead]
    recognizers: list[str] = Field(description="All that the recording now has.", examples=[["aws", "whisper"]])
    seconds: float = Field(examples=[3595.2])
    words: int = Field(examples=[9187])
    arcs: int = Field(examples=[41830])


class IndexReply(Indexed):
    others: list[Indexed] = Field(description="Further recordings, where a file holds several.", examples=[[]])


FORM = {
    "type": "object",
    "properties": {"recording": {"type": "string"}, "language": {"type": "string"}}
    | {"whisper": {"type": "string", "format": "binary", "description": "A file. The field may have any name."}},
    "additionalProperties": {"type": "string", "format": "binary"},
}
CONTENT = {
    "application/json": {"schema": {"$ref": "#/components/schemas/NativeJson"}, "example": native_json.EXAMPLE},
    "multipart/form-data": {"schema": FORM},
}


@router.post("/index", openapi_extra={"requestBody": {"required": True, "content": CONTENT}})
async def index(archive: TheArchive, request: Request, in_url: Annotated[Choices, Query()]) -> IndexReply:
    """Add recognizers' outputs to a recording: one file for each, in a field named after it, or the native JSON.

    A recognizer that is sent again replaces its earlier output of the same speech, and a new one joins the network.
    """
    if not request.headers.get("content-type", "").lower().startswith("multipart/"):
        return await run_in_threadpool(_index_json, archive, await request.body(), in_url)
    uploads, fields = [], dict[str, Any](kind=list(in_url.kind))
    async with request.form(max_files=MAX_OUTPUTS) as form:
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                uploads.append(Upload(name, value.filename or name, await value.read()))
            elif name not in Choices.model_fields:
                raise InputError(f"The field {quoted(name)} is not a file. With curl, write -F NAME=@FILE.")
            elif value:
                fields[name] = [*fields[name], value] if name == "kind" else value
    choices = _overridden(in_url, fields)
    return await run_in_threadpool(lambda: _index(archive, read_uploads(uploads, choices.recording), choices))


def _overridden(choices: Choices, fields: Mapping[str, Any]) -> Choices:
    try:
        return Choices.model_validate(choices.model_dump() | dict(fields))
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error


def _index_json(archive: Archive, body: bytes, in_url: Choices) -> IndexReply:
    document = parse_json(body, BODY)
    transcripts = native.from_json(document, BODY)
    keys = document if isinstance(document, dict) else {}
    choices = _overridden(in_url, {name: keys[name] for name in ("selection", "unit", "replace") if name in keys})
    recordings: dict[str, list[Read]] = {}
    for transcript in transcripts:
        if not (recording := choices.recording or transcript.recording):
            raise InputError(f"{BODY} needs a `recording`: the id to store it under.")
        named = replace(transcript, recognizer=transcript.recognizer or (transcript.kind or Kind.WORD).value)
        recordings.setdefault(recording, []).append(Read(BODY, "native", named))
    return _index(archive, recordings, choices)


def _index(archive: Archive, recordings: Mapping[str, Sequence[Read]], choices: Choices) -> IndexReply:
    options = IndexOptions(
        choices.language, choices.selection, choices.unit, parse_kinds(choices.kind), choices.replace
    )
    sent = {recording: [read.transcript for read in reads] for recording, reads in recordings.items()}
    prepared = storing.index(archive.database, sent, options)
    archive.tidy_soon()
    first, *others = (_indexed(archive, it.recording, it.status, recordings[it.recording]) for it in prepared)
    return IndexReply(**dict(first), others=others)


def _indexed(archive: Archive, recording: str, status: Status, reads: Sequence[Read]) -> Indexed:
    stored = catalogue.describe(archive.database, recording)
    kinds = {output.recognizer: output.kind for output in stored.outputs}
    read = [
        OutputRead(
            recognizer=transcript.recognizer,
            file=file,
            format=format,
            kind=kinds.get(transcript.recognizer, Kind.WORD),
            channel=transcript.channel,
            rank=transcript.rank,
            tokens=len(transcript.tokens),
            timed=any(token.start is not None for token in transcript.tokens),
        )
        for file, format, transcript in reads
    ]
    return Indexed(**dict(stored), recording=recording, status=status, read=read)
