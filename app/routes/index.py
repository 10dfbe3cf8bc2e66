"""/index"""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field
from starlette.datastructures import UploadFile

from saidwhen.app.indexing.preparing import MAX_OUTPUTS
from saidwhen.app.indexing.requests import Choices, Indexed, index_json, index_uploads
from saidwhen.app.routes import TheArchive, native_json
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.finding import File

router = APIRouter(tags=["index"])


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
    run, database, model = archive.background.run, archive.database, archive.settings.model
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        uploads, choices = await _read_form(request, in_url)
        first, *others = await run_in_threadpool(lambda: run(index_uploads, database, uploads, choices, model))
    else:
        body = await request.body()
        first, *others = await run_in_threadpool(lambda: run(index_json, database, body, in_url, model))
    archive.tidy_soon()
    return IndexReply(**dict(first), others=others)


async def _read_form(request: Request, in_url: Choices) -> tuple[list[File], Choices]:
    uploads, fields = [], dict[str, Any](kind=list(in_url.kind))
    async with request.form(max_files=MAX_OUTPUTS) as form:
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                uploads.append(File(value.filename or name, await value.read(), name))
            elif name not in Choices.model_fields:
                raise InputError(f"The field {quoted(name)} is not a file. With curl, write -F NAME=@FILE.")
            elif value:
                fields[name] = [*fields[name], value] if name == "kind" else value
    return uploads, in_url.overridden(fields)
