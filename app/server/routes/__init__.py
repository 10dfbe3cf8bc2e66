"""The routes: one module per resource."""

from typing import Annotated

from fastapi import Depends, Request

from saidwhen.app.archive.archive import Archive


async def _archive(request: Request) -> Archive:
    archive: Archive = request.app.state.archive
    return archive


TheArchive = Annotated[Archive, Depends(_archive)]


def page_url_of(request: Request) -> str:
    """Where the links in a reply lead."""
    return request.app.state.settings.page_url or str(request.base_url)
