"""/page/drops: dropped files sorted into recordings, by the rules for names that `saidwhen index` follows."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from saidwhen.indexer.files.finding import Placement, place

router = APIRouter()

MOST_FILES = 100_000


class Drop(BaseModel):
    paths: list[Annotated[str, Field(min_length=1, max_length=4096)]] = Field(max_length=MOST_FILES)


@router.post("/drops")
def place_files(drop: Drop) -> list[Placement]:
    """What each path seems to be. They are only names: nothing is opened."""
    return place(drop.paths)
