"""/explain"""

from typing import Annotated

from fastapi import APIRouter, Query

from saidwhen.app.server.routes import TheArchive
from saidwhen.indexer.formats.tokens import MAX_SECONDS
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL
from saidwhen.search.results import Explanation

router = APIRouter()

Time = Annotated[float, Query(ge=0, le=MAX_SECONDS, description="As the hit has it.")]


@router.get("/explain")
def explain_hit(
    archive: TheArchive, q: str, recording: str, start: Time, end: Time, channel: str = DEFAULT_CHANNEL
) -> Explanation:
    """What each recognizer heard at a hit, and how the query's phonemes lie in the network there."""
    return archive.explain(q, recording, start, end, channel)
