"""A parameter that is misspelt or given twice is refused, since ignoring it would answer another question."""

from collections import Counter
from typing import get_origin

from fastapi import Request
from fastapi.routing import APIRoute
from pydantic import BaseModel

from saidwhen.app.server.paths import route_path
from saidwhen.indexer.errors import InputError, quoted


async def check_parameters(request: Request) -> None:
    path = route_path(request.scope)
    # Links to a page pick up parameters from mail and chat programs.
    if not request.scope["query_string"] or path in ("/", "/docs") or path.startswith("/static/"):
        return
    known = _parameters(request.scope["route"])
    for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in known:
            raise InputError(f"There is no parameter {quoted(name)} here. This takes {', '.join(known) or 'none'}.")
        if count > 1 and not known[name]:
            raise InputError(f"{name}: it is given {count} times, and takes one value.")


def _parameters(route: APIRoute) -> dict[str, bool]:
    """Each with whether it may be repeated."""
    fields = {it.alias: it.field_info for it in route.dependant.query_params}
    for field in list(fields.values()):
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            fields = field.annotation.model_fields
    return {name: get_origin(field.annotation) is list for name, field in fields.items()}
