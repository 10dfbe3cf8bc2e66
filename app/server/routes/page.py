"""The page at /, its files under /static, and the routes that only it needs."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

from saidwhen.app.server.routes import page_catalogue, page_drops, page_words

router = APIRouter(include_in_schema=False)
for part in (page_catalogue, page_drops, page_words):
    router.include_router(part.router, prefix="/page")

WEB = Path(__file__).parents[2] / "web"
_static = StaticFiles(directory=WEB)

# Windows may call scripts text/plain, and browsers run no module of that type.
mimetypes.add_type("text/javascript", ".js")


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return await static_file(request, "index.html")


@router.get("/static/{name:path}")
async def static_file(request: Request, name: str) -> Response:
    response = await _static.get_response(name, request.scope)
    # Checked on every visit, so that an upgrade never mixes old modules with new ones.
    response.headers["Cache-Control"] = "no-cache"
    return response
