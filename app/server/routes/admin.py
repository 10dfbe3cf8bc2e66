"""/admin, /health and /metrics"""

from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from saidwhen.app.archive.recordings import IndexSize
from saidwhen.app.server.routes import TheArchive

router = APIRouter(tags=["admin"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/admin/index-size")
def index_size(archive: TheArchive) -> IndexSize:
    """Arcs and bytes, in all and for each word."""
    return archive.recordings.size()


@router.get("/health")
def health(archive: TheArchive, request: Request) -> Health:
    """200 once the service has warmed up, if the archive can be searched. Else 503."""
    if request.app.state.upkeep.is_warming:
        raise HTTPException(503, "The service is warming up, so searches would be slow.", {"Retry-After": "1"})
    archive.snapshots.current()
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(archive: TheArchive, request: Request) -> PlainTextResponse:
    """Requests, the archive's size and a cluster's state, for Prometheus."""
    report = request.app.state.metrics.report(archive.recordings, archive.executor.shares)
    return PlainTextResponse(report, media_type=CONTENT_TYPE_PLAIN_0_0_4)
