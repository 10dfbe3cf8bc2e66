"""/watchlists"""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from saidwhen.app.archive.watchlists import MAX_CURSOR, Watchlist, WatchlistSummary
from saidwhen.app.archive.watchlists.definition import WatchDefinition
from saidwhen.app.archive.watchlists.recorded import WatchlistHit
from saidwhen.app.server.feeds import ATOM, atom_feed
from saidwhen.app.server.routes import TheArchive, page_url_of

router = APIRouter(tags=["watchlists"])

HITS_ON_A_PAGE, MAX_HITS_ON_A_PAGE = 100, 1000
Limit = Annotated[int, Query(ge=1, le=MAX_HITS_ON_A_PAGE)]


class WatchlistRequest(WatchDefinition):
    existing: bool = Field(False, description="Also search the recordings that are there already.")


class WatchlistReply(Watchlist):
    warnings: list[str] = Field(description="Why parts of it find nothing as the archive stands.")


class WatchlistSummaries(BaseModel):
    watchlists: list[WatchlistSummary]


class WatchlistPage(BaseModel):
    hits: list[WatchlistHit]
    cursor: int = Field(description="Give it as `after` for what follows, or with `reverse` as `before`.")
    has_more: bool


class ReadUpTo(BaseModel, extra="forbid"):
    cursor: int = Field(ge=0, le=MAX_CURSOR, description="That of the newest hit that was read.")


@router.get("/watchlists")
def get_watchlists(archive: TheArchive) -> WatchlistSummaries:
    """By name, with how many hits each has unread."""
    return WatchlistSummaries(watchlists=list(archive.watchlists))


@router.get("/watchlists/{name}")
def get_watchlist(archive: TheArchive, name: str) -> Watchlist:
    """Its queries, its filters and its counts."""
    return archive.watchlists.get(name)


@router.put("/watchlists/{name}")
def put_watchlist(archive: TheArchive, name: str, given: WatchlistRequest) -> WatchlistReply:
    """Make a watchlist, or replace its queries and filters. It keeps its hits."""
    stored = archive.watchlists.put(name, **dict(given))
    return WatchlistReply(**dict(stored), warnings=archive.watchlists.warnings(stored))


@router.delete("/watchlists/{name}", status_code=204)
def delete_watchlist(archive: TheArchive, name: str) -> None:
    """Remove a watchlist and its hits."""
    archive.watchlists.remove(name)


@router.get("/watchlists/{name}/hits")
def get_watchlist_hits(
    archive: TheArchive,
    request: Request,
    name: str,
    after: Annotated[int, Query(ge=0, le=MAX_CURSOR)] = 0,
    before: Annotated[int | None, Query(ge=0, le=MAX_CURSOR)] = None,
    limit: Limit = HITS_ON_A_PAGE,
    reverse: Annotated[bool, Query(description="The newest first.")] = False,
) -> WatchlistPage:
    """The hits that were recorded after a cursor, the oldest first. Reading them changes nothing."""
    page_url = page_url_of(request)
    found = archive.watchlists.hits(name, after, before=before, limit=limit + 1, reverse=reverse, page_url=page_url)
    hits = found[:limit]
    return WatchlistPage(hits=hits, cursor=hits[-1].cursor if hits else after, has_more=len(found) > limit)


@router.put("/watchlists/{name}/read", status_code=204)
def mark_watchlist_read(archive: TheArchive, name: str, given: ReadUpTo) -> None:
    """Mark the hits up to a cursor as read."""
    archive.watchlists.mark_read(name, given.cursor)


@router.get("/watchlists/{name}/feed", response_class=Response, responses={200: {"content": {ATOM: {}}}})
def get_watchlist_feed(archive: TheArchive, request: Request, name: str, limit: Limit = HITS_ON_A_PAGE) -> Response:
    """The newest hits, as an Atom feed."""
    page_url = page_url_of(request)
    hits = archive.watchlists.hits(name, limit=limit, reverse=True, page_url=page_url)
    # `request.url` has the name unescaped.
    own_url = f"{request.base_url}watchlists/{quote(name, safe='')}/feed"
    return Response(atom_feed(archive.watchlists.get(name), hits, own_url, page_url), media_type=ATOM)
