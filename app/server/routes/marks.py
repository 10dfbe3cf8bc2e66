"""/hits and /marks"""

from fastapi import APIRouter
from pydantic import BaseModel

from saidwhen.app.archive.marks import Marked
from saidwhen.app.server.routes import TheArchive
from saidwhen.search.marks import Verdict
from saidwhen.search.results import Hit

router = APIRouter(tags=["marks"])


class Judgement(BaseModel, extra="forbid"):
    verdict: Verdict


class MarkList(BaseModel):
    marks: list[Marked]


@router.get("/hits/{id}")
def get_hit(archive: TheArchive, id: str) -> Hit:
    """The hit that an id names, as it is now."""
    return archive.marks.hit(id)


@router.get("/marks")
def get_marks(archive: TheArchive, term: str | None = None, recording: str | None = None) -> MarkList:
    """The newest first."""
    return MarkList(marks=archive.marks.list(term, recording))


@router.put("/marks/{id}")
def put_mark(archive: TheArchive, id: str, given: Judgement) -> Marked:
    """Say that a hit or a whole spelling is right or wrong. The term's other candidates learn from it at once."""
    return archive.marks.set(id, given.verdict)


@router.delete("/marks/{id}", status_code=204)
def delete_mark(archive: TheArchive, id: str) -> None:
    """Undo a mark."""
    archive.marks.clear(id)
