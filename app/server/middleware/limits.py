"""Limits on a request's body and on how many requests are under way. Past one, the refusal is immediate."""

import math
from collections import defaultdict

import anyio
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from saidwhen.app.server.errors import problem
from saidwhen.app.server.paths import is_public, is_reading, route_path
from saidwhen.app.settings import PREFIX, Settings

PUBLIC_BODY_BYTES = 4096
STALL_SECONDS = 60
SEND_SECONDS = 30
# At the limit, a reply that has waited this long for its reader gives way to a new request.
CROWDED_SEND_SECONDS = 1
LARGE_REPLY_BYTES = 1 << 16
# While long batches hold all their places, those this short still get in.
SHORT_BATCH_BYTES = 1024
# Transcripts are held in memory, so together they may be only so many times as large as the largest allowed.
HELD_BODIES = 4
RETRY = {"Retry-After": "1"}


class BodyLimit:
    """Goes by the declared length, and by the bytes as they arrive. Starlette's own limit doesn't say what it is."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app, self.settings = app, settings
        self._held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path = route_path(scope)
        limit, setting = self._limit(scope["method"], path)
        refusal = f"The request's body is larger than the limit of {limit:,} bytes{setting}."
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await problem(413, refusal)(scope, receive, send)
        received, held, is_arriving = 0, 0, True

        async def counted() -> Message:
            nonlocal received, held, is_arriving
            try:
                with anyio.fail_after(STALL_SECONDS if is_arriving else None):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, f"No more of the request's body came for {STALL_SECONDS} seconds.") from None
            size, is_arriving = len(message.get("body", b"")), message.get("more_body", False)
            if (received := received + size) > limit:
                raise HTTPException(413, refusal)
            if path in ("/index", "/metadata"):
                held, self._held = held + size, self._held + size
                if self._held > HELD_BODIES * limit:
                    raise HTTPException(429, "Too many large uploads are waiting to be indexed. Try again.", RETRY)
            return message

        try:
            return await self.app(scope, counted, send)
        finally:
            self._held -= held

    def _limit(self, method: str, path: str) -> tuple[int, str]:
        if is_public(path):
            return PUBLIC_BODY_BYTES, ""
        is_media = (method, path[:7]) in (("PUT", "/media/"), ("POST", "/audio/"))
        name = (
            "max_body_bytes" if path in ("/index", "/metadata") else "max_media_bytes" if is_media else "max_json_bytes"
        )
        return getattr(self.settings, name), f" ({PREFIX}{name.upper()})"


class WorkLimit:
    """Reads, batches and writes are counted apart, so that none can shut another out. A reply that is not read ends."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app, self.settings = app, settings
        self._busy: defaultdict[str, set[anyio.CancelScope]] = defaultdict(set)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or is_public(path := route_path(scope)):
            return await self.app(scope, receive, send)
        kind = "reads" if is_reading(scope["method"], path) else "writes"
        if kind == "reads" and path.startswith("/media/"):  # a paused player keeps its request open, at no cost
            return await self.app(scope, receive, send)
        busy, limit = self._busy[kind], getattr(self.settings, f"max_{kind}")
        if kind == "reads" and scope["method"] == "POST":
            is_short = 0 < int(Headers(scope=scope).get("content-length", 0)) <= SHORT_BATCH_BYTES
            busy = self._busy["short batches" if is_short and len(self._busy["batches"]) >= limit else "batches"]
        if len(busy) >= limit:
            stalled = min(busy, key=lambda other: other.deadline)
            if stalled.deadline > anyio.current_time() + SEND_SECONDS - CROWDED_SEND_SECONDS:
                refusal = f"The service is at its limit of {limit:,} {kind} at once ({PREFIX}MAX_{kind.upper()})."
                return await problem(429, f"{refusal} Try again.", RETRY)(scope, receive, send)
            stalled.cancel()
            busy.remove(stalled)

        async def send_in_time(message: Message) -> None:
            work.deadline = anyio.current_time() + SEND_SECONDS
            # The server waits for its buffer to drain before a write, not after. So the last write is an empty one.
            if len(message.get("body", b"")) > LARGE_REPLY_BYTES and not message.get("more_body"):
                await send({**message, "more_body": True})
                message = {"type": message["type"]}
            await send(message)
            work.deadline = math.inf

        busy.add(work := anyio.CancelScope())
        try:
            with work:
                await self.app(scope, receive, send_in_time)
        finally:
            busy.discard(work)
        return None
