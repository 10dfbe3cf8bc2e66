"""/index"""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from saidwhen.app.archive.choices import IndexChoices
from saidwhen.app.archive.preparing import MAX_OUTPUTS
from saidwhen.app.archive.report import Indexed
from saidwhen.app.server.routes import TheArchive, native_json
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.finding import File

router = APIRouter(tags=["index"])


@dataclass(frozen=True)
class IndexReply(Indexed):
    """`others` are further recordings, where a file holds several. `skipped` names what was left out, and why."""

    others: list[Indexed]
    skipped: list[dict[str, str]]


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
async def index(archive: TheArchive, request: Request, in_url: Annotated[IndexChoices, Query()]) -> IndexReply:
    """Add recognizers' outputs to a recording: one file for each, in a field named after it, or the native JSON.

    The choices may also come as form fields, or as keys of the JSON.
    A recognizer that is sent again replaces its earlier output of the same speech, and a new one joins the network.
    """
    choices = in_url.model_dump()
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        files = await _read_form(request, choices)
    else:
        files = [File("", await request.body())]
    report = await run_in_threadpool(lambda: archive.index(*files, **choices))
    if not report.recordings:
        raise InputError("There is no transcript in what was sent.")
    first, *others = report.recordings
    return IndexReply(**vars(first), others=others, skipped=[it._asdict() for it in report.skipped])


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
