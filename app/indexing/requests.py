"""Indexing what a request sent. These are jobs for a background worker: bytes go in, and a summary comes out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from saidwhen.app import catalogue
from saidwhen.app.indexing import storing
from saidwhen.app.indexing.preparing import IndexOptions, Status, parse_kinds
from saidwhen.app.selection_settings import chosen_classifier
from saidwhen.app.store.database import Database
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, quoted
from saidwhen.indexer.files.finding import File
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.reading import Sourced, read_files


class Choices(BaseModel):
    """They may come in the URL, as form fields or as keys of the JSON."""

    recording: str | None = Field(default=None, description="The recording's id. Needed unless the files name it.")
    language: str | None = Field(default=None, description="By default the recording's, the file's or `en`.")
    selection: Selection | None = Field(default=None, description="By default the recording's or `auto`.")
    unit: Unit | None = Field(default=None, description="Force one unit throughout.")
    kind: list[str] = Field(default=[], description="`NAME=KIND`, for a recognizer that does not write words.")
    replace: bool = Field(default=False, description="Let other speech replace a stored recording.")

    def overridden(self, fields: Mapping[str, Any]) -> "Choices":
        try:
            return Choices.model_validate(self.model_dump() | dict(fields))
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{first['loc'][0]}: {first['msg']}") from error


class OutputRead(BaseModel):
    recognizer: str = Field(examples=["whisper"])
    file: str = Field(examples=["call1.json"])
    format: str = Field(examples=["whisper"])
    kind: Kind
    channel: str = Field(examples=["1"])
    rank: int = Field(examples=[1])
    tokens: int = Field(examples=[9120])
    timed: bool


class Indexed(BaseModel):
    recording: str = Field(examples=["call1"])
    status: Status
    language: str = Field(examples=["en"])
    read: list[OutputRead]
    recognizers: list[str] = Field(description="All that the recording now has.", examples=[["aws", "whisper"]])
    seconds: float = Field(examples=[3595.2])
    words: int = Field(examples=[9187])
    arcs: int = Field(examples=[41830])


def index_uploads(database: Database, uploads: Sequence[File], choices: Choices, model: Path | None) -> list[Indexed]:
    contents = read_files(uploads, choices.recording)
    if contents.failures:
        raise contents.failures[0]
    return _index(database, contents.recordings, choices.overridden(contents.choices), model)


def index_json(database: Database, body: bytes, in_url: Choices, model: Path | None) -> list[Indexed]:
    return index_uploads(database, [File("", body)], in_url, model)


def _index(
    database: Database, recordings: Mapping[str, Sequence[Sourced]], choices: Choices, model: Path | None
) -> list[Indexed]:
    if not recordings:
        raise InputError("There is no transcript in what was sent.")
    options = IndexOptions(
        choices.language,
        choices.selection,
        choices.unit,
        parse_kinds(choices.kind),
        choices.replace,
        chosen_classifier(model),
    )
    sent = {recording: [read.transcript for read in reads] for recording, reads in recordings.items()}
    prepared = storing.index(database, sent, options)
    return [_indexed(database, it.recording, it.status, recordings[it.recording]) for it in prepared]


def _indexed(database: Database, recording: str, status: Status, reads: Sequence[Sourced]) -> Indexed:
    try:
        stored = catalogue.summarize(database, recording)
    except NotFoundError as error:
        raise ConflictError(f"{quoted(recording)} was indexed, but another request deleted it at once.") from error
    kinds = {output.recognizer: output.kind for output in stored.outputs}
    read = [
        OutputRead(
            recognizer=transcript.recognizer,
            file=file,
            format=format,
            kind=kinds.get(transcript.recognizer, Kind.WORD),
            channel=transcript.channel,
            rank=transcript.rank,
            tokens=len(transcript.tokens),
            timed=any(token.start is not None for token in transcript.tokens),
        )
        for transcript, file, format, _ in reads
    ]
    return Indexed(**dict(stored), recording=recording, status=status, read=read)
