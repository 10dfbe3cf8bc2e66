"""What the archive holds: its recordings and its size."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field
from sqlalchemy import Connection, RowMapping, func, select

from saidwhen.app.store import recordings, schema
from saidwhen.app.store.database import Database
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.oov.regions import likely_regions


class Output(BaseModel):
    recognizer: str = Field(examples=["whisper"])
    kind: Kind
    rank: int = Field(description="Its place in an n-best list.", examples=[1])
    channel: str = Field(examples=["1"])
    tokens: int = Field(examples=[9120])
    reference: bool = Field(description="Whether the others on its channel were aligned to it.")


class Summary(BaseModel):
    id: str = Field(examples=["call1"])
    language: str = Field(examples=["en"])
    selection: Selection
    unit: Unit | None = Field(description="The unit that was forced throughout, if one was.")
    seconds: float = Field(examples=[3595.2])
    timed: bool = Field(description="False where no recognizer gave times, so that they are estimated.")
    words: int = Field(description="Spoken words in the reference recognizer's best path.", examples=[9187])
    arcs: int = Field(examples=[41830])
    recognizers: list[str] = Field(examples=[["aws", "whisper"]])
    outputs: list[Output]


class OovRegion(BaseModel):
    channel: str = Field(examples=["1"])
    start: float = Field(examples=[12.4])
    end: float = Field(examples=[13.15])
    score: float = Field(description="The probability that an unknown word was spoken here.", examples=[0.82])
    text: str = Field(description="What the reference recognizer wrote.", examples=["site Eva"])


class Recording(Summary):
    oov_regions: list[OovRegion] = Field(description="Names and terms that the transcript probably got wrong.")


class RecordingList(BaseModel):
    total: int
    recordings: list[Summary]


class Size(BaseModel):
    words: int = Field(description="Spoken words in the reference recognizers' best paths.")
    arcs: int = Field(description="Arcs in the stored networks, epsilon arcs included.")
    arcs_per_word: float
    arcs_before_selection: int
    arcs_per_word_before_selection: float
    arcs_by_unit: dict[Unit, int]
    bytes: int = Field(description="The networks and the transcripts, as they are stored.")
    bytes_per_word: float
    bytes_by_content: dict[str, int] = Field(
        examples=[{"arcs": 25627, "times": 19630, "words": 58366, "transcripts": 9}]
    )


class IndexSize(Size):
    recordings: int
    seconds: float
    bytes_on_disk: dict[str, int] = Field(description="The SQLite file, and the block files that are derived from it.")
    by_recording: dict[str, Size]


def list_recordings(database: Database, offset: int, limit: int) -> RecordingList:
    table = schema.recordings
    with database.read() as connection:
        rows = connection.execute(select(table).order_by(table.c.id).offset(offset).limit(limit)).mappings().all()
        total = connection.execute(select(func.count()).select_from(table)).scalar_one()
        return RecordingList(total=total, recordings=_described(connection, rows))


def recording_ids(database: Database, named: Sequence[str] | None = None) -> list[str]:
    """Those that are named, which must exist, or else all."""
    with database.read() as connection:
        if named:
            return [recordings.require(connection, name)["id"] for name in dict.fromkeys(named)]
        return list(connection.scalars(select(schema.recordings.c.id).order_by(schema.recordings.c.id)))


def languages(database: Database) -> list[str]:
    """The recordings'."""
    with database.read() as connection:
        return list(connection.scalars(select(schema.blocks.c.language).distinct()))


def language_of(database: Database, recording: str) -> str | None:
    """None if there is no such recording."""
    with database.read() as connection:
        row = recordings.find(connection, recording)
    return row["language"] if row else None


def summarize(database: Database, recording: str) -> Summary:
    """All that can be said of a recording without reading its networks."""
    with database.read() as connection:
        return _described(connection, [recordings.require(connection, recording)])[0]


def describe(database: Database, recording: str) -> Recording:
    with database.read() as connection:
        row = recordings.require(connection, recording)
        regions = [
            OovRegion(channel=network.channel, **region._asdict())
            for _, network in recordings.read_networks(connection, schema.recordings.c.key == row["key"])
            for region in likely_regions(network)
        ]
        return Recording(**dict(_described(connection, [row])[0]), oov_regions=regions)


def index_size(database: Database) -> IndexSize:
    with database.read() as connection:
        rows = connection.execute(select(schema.recordings).order_by(schema.recordings.c.id)).mappings().all()
    on_disk = {"blocks": _bytes(database.folder("blocks").glob("*.block"))}
    if database.file:
        on_disk["database"] = _bytes([database.file, Path(f"{database.file}-wal")])
    return IndexSize(
        **dict(_size(rows)),
        recordings=len(rows),
        seconds=round(sum(row["seconds"] for row in rows), 2),
        bytes_on_disk=on_disk,
        by_recording={row["id"]: _size([row]) for row in rows},
    )


def _described(connection: Connection, rows: Sequence[RowMapping]) -> list[Summary]:
    table = schema.outputs
    outputs = defaultdict(list)
    chosen = select(table).where(table.c.recording.in_([row["key"] for row in rows])).order_by(table.c.position)
    for output in connection.execute(chosen).mappings():
        outputs[output["recording"]].append(dict(output))
    for row in rows:
        references = row["breakdown"]["references"]
        for own in outputs[row["key"]]:
            own["reference"] = own["rank"] == 1 and references.get(own["channel"]) == own["recognizer"]
    return [
        Summary(
            **row,
            selection=row["recipe"]["selection"],
            unit=row["recipe"]["unit"],
            timed=row["breakdown"]["timed"],
            recognizers=sorted({own["recognizer"] for own in outputs[row["key"]]}),
            outputs=[Output(**own) for own in outputs[row["key"]]],
        )
        for row in rows
    ]


def _size(rows: Sequence[RowMapping]) -> Size:
    by_unit: Counter[Unit] = Counter()
    by_content: Counter[str] = Counter()
    for row in rows:
        by_unit.update(row["breakdown"]["arcs_by_unit"])
        by_content.update(row["breakdown"]["bytes"])
    words = sum(row["words"] for row in rows)
    before = sum(row["breakdown"]["arcs_before_selection"] for row in rows)

    def per_word(count: int) -> float:
        return count / words if words else 0.0

    return Size(
        words=words,
        arcs=by_unit.total(),
        arcs_per_word=per_word(by_unit.total()),
        arcs_before_selection=before,
        arcs_per_word_before_selection=per_word(before),
        arcs_by_unit=by_unit,
        bytes=by_content.total(),
        bytes_per_word=per_word(by_content.total()),
        bytes_by_content=by_content,
    )


def _bytes(paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total
