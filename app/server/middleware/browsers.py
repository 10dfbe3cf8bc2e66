"""Keeping other web pages from using the service through its user's browser."""

import re
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from saidwhen.app.server.errors import problem
from saidwhen.app.server.middleware.keys import is_loopback
from saidwhen.app.server.paths import is_public, route_path
from saidwhen.app.settings import PREFIX

HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9.-]+))(?::\d+)?")
PAGES = ("/", "/docs")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


class SameOriginOnly:
    def __init__(self, app: ASGIApp, any_host: bool) -> None:
        """`any_host` is safe with keys: a page that points its own name here has neither a key nor the cookie."""
        self.app, self.any_host = app, any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path = route_path(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-cache" if is_public(path) else "no-store")
            await send(message)

        return await (self._refusal(scope, path) or self.app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, path: str) -> ASGIApp | None:
        headers = Headers(scope=scope)
        if not (self.any_host or _names_this_machine(headers.get("host", ""))):
            return problem(
                403, f"With no key set, the Host header must be localhost or a loopback address. Set {PREFIX}API_KEY."
            )
        is_link = scope["method"] == "GET" and path in PAGES and headers.get("sec-fetch-dest") == "document"
        if not (is_link or _is_same_origin(headers)):
            return problem(403, "Requests from other web pages are refused.")
        return None


def _names_this_machine(host: str) -> bool:
    if not (match := HOST.fullmatch(host.lower())):
        return False
    name = (match["address"] or match["name"]).removesuffix(".")
    with suppress(ValueError):
        return is_loopback(name)
    return name == "localhost" or name.endswith(".localhost")


def _is_same_origin(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site to loopback and over HTTPS, and Origin with every write. Programs send neither."""
    if site := headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    origin, host = headers.get("origin"), headers.get("host", "").lower()
    return origin is None or origin.lower() in (f"http://{host}", f"https://{host}")
