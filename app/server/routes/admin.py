"""How the service is doing: /jobs, /admin, /health and /metrics"""

from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from saidwhen.app.archive.recordings import IndexSize
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.server.routes import TheArchive

router = APIRouter()


class JobList(BaseModel):
    jobs: list[Job]


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/jobs", tags=["jobs"])
async def list_jobs(archive: TheArchive) -> JobList:
    """The long work that this process is doing, and the latest that ended, oldest first."""
    return JobList(jobs=list(archive.jobs))


@router.get("/jobs/{id}", tags=["jobs"])
async def get_job(archive: TheArchive, id: str) -> Job:
    """A job's state, progress and error."""
    return archive.jobs.get(id)


@router.delete("/jobs/{id}", status_code=204, tags=["jobs"])
async def cancel_job(archive: TheArchive, id: str) -> None:
    """Stop a job at its next step. The request that began it gets a 409, and nothing is half stored."""
    archive.jobs.cancel(id)


@router.get("/admin/index-size", tags=["admin"])
def index_size(archive: TheArchive) -> IndexSize:
    """Arcs and bytes, in all and for each word."""
    return archive.recordings.size()


@router.get("/health", tags=["admin"])
def health(archive: TheArchive, request: Request) -> Health:
    """200 once the service has warmed up, if the archive can be searched. Else 503."""
    if request.app.state.upkeep.is_warming:
        raise HTTPException(503, "The service is warming up, so searches would be slow.", {"Retry-After": "1"})
    archive.snapshots.current()
    return Health()


@router.get("/metrics", response_class=PlainTextResponse, tags=["admin"])
def metrics(archive: TheArchive, request: Request) -> PlainTextResponse:
    """Requests and the archive's size, for Prometheus."""
    return PlainTextResponse(request.app.state.metrics.report(archive.recordings), media_type=CONTENT_TYPE_PLAIN_0_0_4)
