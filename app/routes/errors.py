"""Every failure is JSON with one `detail` string."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from indexer.errors import ConflictError, InputError, NotFoundError, StorageError, TooLargeError

STATUSES = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413, InputError: 422, StorageError: 503}


class Problem(BaseModel):
    detail: str = Field(examples=["a.ctm, line 3: the start time is not a number: 'call A x 0.3 hello'"])


RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request can't be used, and nothing was changed."},
    503: {"model": Problem, "description": "The database can't be reached or written."},
}


def problem(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)


def explain_errors(app: FastAPI) -> None:
    async def ours(_: Request, error: Exception) -> JSONResponse:
        return problem(next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error))

    app.add_exception_handler(InputError, ours)
    app.add_exception_handler(StorageError, ours)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return problem(422, f"{'.'.join(map(str, first['loc'][1:] or first['loc']))}: {first['msg']}")
