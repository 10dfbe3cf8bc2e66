"""/page/drops: dropped files sorted into recordings, by the rules for names that `saidwhen index` follows."""

from collections import defaultdict
from pathlib import PurePosixPath
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from saidwhen.indexer.folders import names
from saidwhen.indexer.folders.strays import stray_texts
from saidwhen.indexer.formats import is_companion

router = APIRouter()

MOST_FILES = 100_000
# What recognizers write beside their full output, poorest first.
EXPORTS = ("txt", "tsv", "srt", "vtt")


class Drop(BaseModel):
    paths: list[Annotated[str, Field(min_length=1, max_length=4096)]] = Field(max_length=MOST_FILES)
    sizes: dict[str, int] = Field(default={}, max_length=MOST_FILES)
    """In bytes, by path. Only those of stray text are needed."""


class Placed(BaseModel):
    role: Literal["transcript", "media", "side", "skipped"]
    recording: str = ""
    recognizer: str = ""
    """Empty where neither the file's name nor a folder tells."""
    language: str = ""
    doubt: str = ""
    """Why it is left out, unless the user says otherwise."""
    is_stray: bool = False
    """If so, its size may clear the doubt."""


@router.post("/drops")
def place_files(drop: Drop) -> list[Placed]:
    """What each path seems to be. They are only names: nothing is opened."""
    paths = [PurePosixPath(path) for path in drop.paths]
    placed = [_place(path) for path in paths]
    usable = (path for path, it in zip(paths, placed, strict=True) if it.role in ("transcript", "media"))
    strays = stray_texts(usable, lambda path: drop.sizes.get(str(path), 0))
    rivals = defaultdict(list)
    for path, it in zip(paths, placed, strict=True):
        if path in strays and path.parent.name:
            it.doubt, it.is_stray = strays[path], True
        if it.role == "transcript" and not it.doubt:
            rivals[path.parent, it.recording, it.recognizer].append((path, it))
    for files in rivals.values():
        richest, _ = max(files, key=lambda file: _richness(file[0]))
        for path, it in files:
            if _richness(path) < _richness(richest):
                it.doubt = f"probably the same transcript as {richest.name}"
    return placed


def _place(path: PurePosixPath) -> Placed:
    reasons = [names.reason_to_skip(folder, is_folder=True) for folder in path.parent.parts]
    if reason := next(filter(None, [*reasons, names.reason_to_skip(path.name, is_folder=False)]), None):
        return Placed(role="skipped", doubt=reason)
    if is_companion(path.name):
        return Placed(role="side")
    name, extension, folder = names.parse(path.name), names.extension(path.name), path.parent.name
    if extension in names.MEDIA:
        return Placed(role="media", recording=name.recording)
    tag = "" if name.recognizer == folder.lower() else name.recognizer
    return Placed(
        role="transcript",
        recording=name.recording,
        recognizer=".".join(filter(None, [folder, tag])),
        language=name.language,
        doubt="notes, by its name" if extension in ("", "txt") and names.is_notes(path.name) else "",
    )


def _richness(path: PurePosixPath) -> int:
    extension = names.extension(path.name)
    return EXPORTS.index(extension) if extension in EXPORTS else len(EXPORTS)
