"""Every failure is JSON with one `detail` string."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from saidwhen.app.archive.report import IncompleteError
from saidwhen.app.server.paths import is_public, route_path
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, StorageError, TooLargeError

log = logging.getLogger(__name__)

STATUSES = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413, InputError: 422}


class Problem(BaseModel):
    detail: str = Field(examples=["a.ctm, line 3: the start time is not a number: 'call A x 0.3 hello'"])


RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request can't be used, and nothing was changed."},
    503: {"model": Problem, "description": "The database or the disk can't be reached or written. Try again."},
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)


def status_of(error: InputError) -> int:
    return next(status for kind, status in STATUSES.items() if isinstance(error, kind))


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def refused(_: Request, error: InputError) -> JSONResponse:
        error = error.report.failures[0] if isinstance(error, IncompleteError) else error
        return problem(status_of(error), str(error))

    @app.exception_handler(StorageError)
    @app.exception_handler(OSError)
    @app.exception_handler(MemoryError)
    async def unavailable(request: Request, error: Exception) -> JSONResponse:
        log.error("%s", str(error) or repr(error))
        if isinstance(error, OSError):
            detail = f"The server's system failed: {error.strerror or error}."
        elif isinstance(error, MemoryError):
            detail = "The server ran out of memory."
        else:  # the cause names the database, which is not for those without a key
            detail = "The database does not answer." if is_public(route_path(request.scope)) else str(error)
        return problem(503, detail, {"Retry-After": "5"})

    @app.exception_handler(HTTPException)
    async def from_framework(_: Request, error: HTTPException) -> JSONResponse:
        # A body that can't be parsed has one status, whichever parser found that out.
        return problem(422 if error.status_code == 400 else error.status_code, str(error.detail), error.headers)

    @app.exception_handler(ClientDisconnect)
    async def gone(_: Request, error: ClientDisconnect) -> JSONResponse:
        return problem(400, "The request was cut off.")

    @app.exception_handler(Exception)
    async def failed(_: Request, error: Exception) -> JSONResponse:
        return problem(500, "saidwhen has a fault here. The server's log has the details.")

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return problem(422, f"{'.'.join(map(str, first['loc'][1:] or first['loc']))}: {first['msg']}")
