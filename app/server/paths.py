"""What kind of request a path makes."""

from starlette.types import Scope


def route_path(scope: Scope) -> str:
    """The path as the routes see it, without the prefix that a proxy serves the app under."""
    path: str = scope["path"]
    root = scope.get("root_path", "")
    return path.removeprefix(root) if path.startswith(f"{root}/") else path


def is_public(path: str) -> bool:
    """These tell nothing about the archive, and need no key."""
    return path in ("/", "/health", "/session") or path.startswith("/static/")


def is_reading(method: str, path: str) -> bool:
    return method in ("GET", "HEAD") or (method == "POST" and path in ("/search", "/examples"))
