"""Logs and counts each request."""

import logging
import time
from http import HTTPMethod
from urllib.parse import quote

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from saidwhen.app.server.metrics import Metrics

log = logging.getLogger(__name__)

POLLED = ("/health", "/metrics")
LOGGED_CHARACTERS = 500


class Observe:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app, self.metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self.app(scope, receive, noting_status)
        finally:
            seconds = time.perf_counter() - began
            # Labels come from fixed sets, so that senders can't add series.
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = getattr(scope.get("route"), "path_format", "other")
            self.metrics.count(method, route, status, seconds)
            # What was searched for is left out: it is in the query string.
            path = quote(scope["path"], errors="replace")[:LOGGED_CHARACTERS]
            sender = quote((scope.get("client") or ["-"])[0], ":")[:LOGGED_CHARACTERS]
            level = logging.DEBUG if route in POLLED and status == 200 else logging.INFO
            log.log(level, "%s %s %s %d %.1f ms", sender, method, path, status, seconds * 1000)
