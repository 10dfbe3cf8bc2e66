"""/admin, /health and /metrics"""

from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from saidwhen.app import catalogue
from saidwhen.app.routes import TheArchive
from saidwhen.app.store.database import generation

router = APIRouter(tags=["admin"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/admin/index-size")
def index_size(archive: TheArchive) -> catalogue.IndexSize:
    """Arcs and bytes, in all and for each word."""
    return catalogue.index_size(archive.database)


@router.get("/health")
def health(archive: TheArchive, request: Request) -> Health:
    """200 once the service has warmed up, if the database answers. Else 503."""
    if request.app.state.is_warming():
        raise HTTPException(503, "The service is warming up, so searches would be slow.", {"Retry-After": "1"})
    with archive.database.read() as connection:
        generation(connection)
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(archive: TheArchive, request: Request) -> PlainTextResponse:
    """Requests and the archive's size, for Prometheus."""
    return PlainTextResponse(request.app.state.metrics.report(archive.database), media_type=CONTENT_TYPE_PLAIN_0_0_4)
