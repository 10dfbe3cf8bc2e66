"""Refuses an oversized body by its declared length, or as soon as it has streamed past the limit."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.routes.errors import problem


class BodyLimit:
    def __init__(self, app: ASGIApp, limit: int) -> None:
        self.app, self.limit = app, limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = f"The request's body is larger than the limit of {self.limit:,} bytes."
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.limit:
                raise HTTPException(413, refusal)
            return message

        if scope["type"] == "http" and int(Headers(scope=scope).get("content-length", 0)) > self.limit:
            await problem(413, refusal)(scope, receive, send)
        else:
            await self.app(scope, counted, send)
