"""/jobs"""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from saidwhen.app.jobs.tracking import Job
from saidwhen.app.server.routes import TheArchive

router = APIRouter(tags=["jobs"])


class JobList(BaseModel):
    jobs: list[Job]


@router.get("/jobs")
def list_jobs(archive: TheArchive, request: Request) -> JobList:
    """The service's audio, and then the long work that this process is doing. Each has the latest that ended."""
    return JobList(jobs=[*request.app.state.queue, *archive.jobs])


@router.get("/jobs/{id}")
def get_job(archive: TheArchive, request: Request, id: str) -> Job:
    """A job's state, progress and error."""
    return request.app.state.queue.find(id) or archive.jobs.get(id)


@router.delete("/jobs/{id}", status_code=204)
def cancel_job(archive: TheArchive, request: Request, id: str) -> None:
    """Stop a job at its next step. A request that waits for it gets a 409, and nothing is half stored."""
    queue = request.app.state.queue
    (queue if queue.find(id) else archive.jobs).cancel(id)
