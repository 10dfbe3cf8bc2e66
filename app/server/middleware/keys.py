"""Who may read and who may write."""

import hmac
import time
from contextlib import suppress
from enum import IntEnum
from ipaddress import ip_address

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from saidwhen.app.server.errors import problem
from saidwhen.app.server.paths import is_public, is_reading, route_path
from saidwhen.app.settings import PREFIX, Settings

COOKIE = "saidwhen_session"
SESSION_SECONDS = 7 * 24 * 3600
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")
CHALLENGE = {"WWW-Authenticate": "Bearer"}


class Right(IntEnum):
    NONE = 0
    READ = 1
    WRITE = 2


class Keys:
    def __init__(self, settings: Settings) -> None:
        keys = {Right.WRITE: settings.api_key, Right.READ: settings.read_key}
        self._keys = {right: key.get_secret_value() for right, key in keys.items() if key}
        self.required = bool(self._keys)

    def right_of(self, request: HTTPConnection) -> Right:
        if not self.required:
            return Right.WRITE if _is_local(request) else Right.NONE
        if (key := key_in_headers(request)) is not None:
            return self.right_of_key(key)
        token = request.cookies.get(COOKIE, "")
        expiry = token.partition(".")[0]
        for right in self._keys:
            if expiry.isascii() and _is_same(token, self._signed(right, expiry)) and int(expiry) > time.time():
                return right
        return Right.NONE

    def right_of_key(self, given: str) -> Right:
        return next((right for right, key in self._keys.items() if _is_same(given, key)), Right.NONE)

    def new_token(self, right: Right) -> str:
        """For the cookie. It is not the key, any server with the key can check it, and a new key ends it."""
        return self._signed(right, str(int(time.time()) + SESSION_SECONDS))

    def _signed(self, right: Right, expiry: str) -> str:
        return f"{expiry}.{hmac.digest(self._keys[right].encode(), f'session {expiry}'.encode(), 'sha256').hex()}"


class RequireKey:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self.app, self.keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await ((scope["type"] == "http" and self._refusal(scope)) or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        request, path = HTTPConnection(scope), route_path(scope)
        if is_public(path):
            return None
        right = self.keys.right_of(request)
        if right >= (Right.READ if is_reading(scope["method"], path) else Right.WRITE):
            return None
        if right == Right.READ:
            return problem(403, "This key is read-only.")
        if not self.keys.required:
            return problem(403, f"With no key set, this service answers only its own machine. Set {PREFIX}API_KEY.")
        if key_in_headers(request) is not None:
            return problem(401, "The key is wrong.", CHALLENGE)
        advice = "Send it as `Authorization: Bearer KEY` or `X-API-Key: KEY`, or sign in on the search page."
        return problem(401, f"This service needs a key. {advice}", CHALLENGE)


def key_in_headers(request: HTTPConnection) -> str | None:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return request.headers.get("x-api-key", key.strip() if scheme.lower() == "bearer" else None)


def is_loopback(address: str) -> bool:
    """Raises ValueError for what is not an IP address."""
    parsed = ip_address(address)
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


def _is_local(request: HTTPConnection) -> bool:
    if any(header in request.headers for header in PROXY_HEADERS):
        return False
    with suppress(ValueError):
        return is_loopback(request.client.host if request.client else "")
    return True  # a Unix socket, or a call inside this process


def _is_same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="backslashreplace"), expected.encode())
