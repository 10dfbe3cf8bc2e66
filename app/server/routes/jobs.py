"""/jobs"""

from fastapi import APIRouter
from pydantic import BaseModel

from saidwhen.app.jobs.tracking import Job
from saidwhen.app.server.routes import TheArchive

router = APIRouter(tags=["jobs"])


class JobList(BaseModel):
    jobs: list[Job]


@router.get("/jobs")
async def list_jobs(archive: TheArchive) -> JobList:
    """The long work that this process is doing, and the latest that ended, oldest first."""
    return JobList(jobs=list(archive.jobs))


@router.get("/jobs/{id}")
async def get_job(archive: TheArchive, id: str) -> Job:
    """A job's state, progress and error."""
    return archive.jobs.get(id)


@router.delete("/jobs/{id}", status_code=204)
async def cancel_job(archive: TheArchive, id: str) -> None:
    """Stop a job at its next step. The request that began it gets a 409, and nothing is half stored."""
    archive.jobs.cancel(id)
