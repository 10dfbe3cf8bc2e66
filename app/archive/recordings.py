"""What the archive holds: its recordings and its size."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import BaseModel, Field

from saidwhen.app.archive.speakers import Speaker, describe_speakers
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.plain import Row
from saidwhen.app.store.stored_metadata import StoredMetadata
from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.metadata import RECORDING, TITLE
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.model.transcript import Kind, Seconds, Token, Transcript
from saidwhen.indexer.oov.regions import likely_regions

if TYPE_CHECKING:
    from saidwhen.search.metadata import Fields


class StoredOutput(BaseModel):
    recognizer: str = Field(examples=["whisper"])
    kind: Kind
    rank: int = Field(description="Its place in an n-best list.", examples=[1])
    channel: str = Field(examples=["1"])
    tokens: int = Field(examples=[9120])
    reference: bool = Field(description="Whether it is the pivot, to which the others on its channel were aligned.")


class RecordingSummary(BaseModel):
    id: str = Field(examples=["call1"])
    language: str = Field(examples=["en"])
    selection: Selection
    unit: Unit | None = Field(description="The unit that was forced throughout, if one was.")
    seconds: float = Field(examples=[3595.2])
    timed: bool = Field(description="False where no recognizer gave times, so that they are estimated.")
    words: int = Field(description="Spoken words in the pivot's best path.", examples=[9187])
    arcs: int = Field(examples=[41830])
    recognizers: list[str] = Field(examples=[["aws", "whisper"]])
    outputs: list[StoredOutput]
    media: str | None = Field(description="The type of its audio or video, if it has any.", examples=["audio/mpeg"])
    metadata: dict[str, str] = Field(examples=[{"title": "Third quarter", "date": "2020-11-05", "sector": "Utilities"}])
    speaker_labels: list[str] = Field(description="As a recognizer tells the speakers apart.", examples=[["1", "2"]])
    speakers: dict[str, str] = Field(description="The names that were given, by label.", examples=[{"2": "CFO"}])


class OovRegion(BaseModel):
    channel: str = Field(examples=["1"])
    start: float = Field(examples=[12.4])
    end: float = Field(examples=[13.15])
    score: float = Field(description="The probability that an unknown word was spoken here.", examples=[0.82])
    text: str = Field(description="What the pivot wrote.", examples=["site Eva"])


class Recording(RecordingSummary):
    oov_regions: list[OovRegion] = Field(description="Names and terms that the transcript probably got wrong.")


class RecordingList(BaseModel):
    total: int
    seconds: float = Field(description="The length of those on all pages.")
    recordings: list[RecordingSummary]


class Size(BaseModel):
    words: int = Field(description="Spoken words in the pivots' best paths.")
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


class DiskSize(BaseModel):
    bytes_on_disk: dict[str, int] = Field(description="The database, and the block files that are derived from it.")
    bytes_on_disk_per_word: float


class IndexSize(Size, DiskSize):
    recordings: int
    seconds: float
    by_recording: dict[str, Size]


@dataclass(frozen=True)
class _Listable:
    generation: int
    fields: "Fields"
    seconds: Floats
    metadata: StoredMetadata

    @cached_property
    def varieties(self) -> dict[str, tuple[int, int]]:
        return self.metadata.varieties()


class Recordings:
    """Iterating gives the ids, in the order in which they were first stored."""

    def __init__(self, database: Database, build_blocks: Callable[[], object]) -> None:
        self._database, self._metadata, self._build_blocks = database, StoredMetadata(database), build_blocks
        self._listing: _Listable | None = None

    def __iter__(self) -> Iterator[str]:
        with self._database.read() as connection:
            return iter(recordings.ids(connection))

    def __len__(self) -> int:
        return self.totals()[0]

    def __contains__(self, id: str) -> bool:
        with self._database.read() as connection:
            return recordings.find(connection, id) is not None

    def require(self, ids: Iterable[str]) -> list[str]:
        """Each once. Raises NotFoundError for one that is not stored."""
        with self._database.read() as connection:
            return [recordings.require(connection, id)["id"] for id in dict.fromkeys(ids)]

    def get(self, id: str) -> Recording:
        with self._database.read() as connection:
            networks, rows = recordings.read_networks(connection, id), recordings.listed(connection, [id])
        regions = [
            OovRegion(channel=it.channel, **region._asdict()) for it in networks for region in likely_regions(it)
        ]
        return Recording(**dict(self._summaries(rows)[0]), oov_regions=regions)

    def summary(self, id: str) -> RecordingSummary:
        with self._database.read() as connection:
            rows = recordings.listed(connection, [recordings.require(connection, id)["id"]])
        return self._summaries(rows)[0]

    def page(
        self,
        offset: int = 0,
        limit: int | None = None,
        containing: str = "",
        ids: Sequence[str] = (),
        *,
        where: str | Sequence[str] = (),
        sort: str = RECORDING,
    ) -> RecordingList:
        """Those with these `ids`, or else those `containing` a text in their id or title, `where` conditions hold."""
        if ids:
            with self._database.read() as connection:
                rows = recordings.listed(connection, sorted(ids))
            total, seconds, rows = len(rows), sum(row["seconds"] for row in rows), rows[offset:][:limit]
        else:
            fields, lengths = (known := self._listable()).fields, known.seconds
            met = fields.meeting([where] if isinstance(where, str) else where)
            if containing:
                met &= np.any(
                    [fields.column(it).containing(containing) for it in {RECORDING, TITLE} & {*fields.names}], 0
                )
            chosen = np.flatnonzero(met)
            order = chosen if sort == RECORDING else chosen[fields.ranks(sort)[chosen].argsort(kind="stable")]
            total, seconds = len(chosen), float(lengths[chosen].sum())
            with self._database.read() as connection:
                rows = recordings.listed(connection, [fields.ids[it] for it in order[offset:][:limit].tolist()])
        return RecordingList(total=total, seconds=seconds, recordings=self._summaries(rows))

    def varieties(self) -> dict[str, tuple[int, int]]:
        """For each field of the metadata, how many recordings have it, and how many values it has."""
        return self._listable().varieties

    def fields(self) -> list[str]:
        """Those that a condition may name."""
        return self._listable().fields.names

    def transcripts(self, id: str, start: Seconds = 0, end: Seconds = math.inf) -> list[Transcript]:
        """What each recognizer wrote between two times. Untimed tokens come with the whole passage that they are in."""

        def is_inside(token: Token) -> bool:
            return token.start is None or (token.start <= end and (token.end or token.start) >= start)

        with self._database.read() as connection:
            row = recordings.require(connection, id)
            stored = recordings.read_transcripts(connection, row["key"], start, end)
        return [
            replace(it, tokens=tuple(filter(is_inside, it.tokens)), recording=id, language=row["language"])
            for it in stored
        ]

    def networks(self, id: str) -> list[Network]:
        """One for each channel, and one more for each language of its foreign speech."""
        with self._database.read() as connection:
            return recordings.read_networks(connection, id)

    def speakers(self, id: str) -> list[Speaker]:
        return describe_speakers(self.networks(id), self._metadata.speaker_names([id]).get(id, {}))

    def languages(self) -> list[str]:
        with self._database.read() as connection:
            return recordings.languages(connection)

    def totals(self) -> tuple[int, Seconds, int, int]:
        """Recordings, seconds, words and arcs."""
        with self._database.read() as connection:
            return recordings.totals(connection)

    def size(self) -> IndexSize:
        """With the blocks that the next search would build."""
        self._build_blocks()
        with self._database.read() as connection:
            rows = recordings.listed(connection, sorted(recordings.ids(connection)))
        on_disk = {"blocks": _bytes(self._database.home.folder("blocks").glob("*.block"))}
        if file := self._database.file:
            on_disk["database"] = _bytes([file, Path(f"{file}-wal")])
        else:
            on_disk["database"] = self._database.bytes_on_server()
        return IndexSize(
            **dict(size := _size(rows)),
            bytes_on_disk_per_word=sum(on_disk.values()) / size.words if size.words else 0,
            recordings=len(rows),
            seconds=round(sum(row["seconds"] for row in rows), 2),
            bytes_on_disk=on_disk,
            by_recording={row["id"]: _size([row]) for row in rows},
        )

    def _summaries(self, rows: Sequence[Row]) -> list[RecordingSummary]:
        ids = [row["id"] for row in rows]
        metadata, names = self._metadata.of(ids), self._metadata.speaker_names(ids)
        return [_summary(row, metadata.get(id, {}), names.get(id, {})) for id, row in zip(ids, rows, strict=True)]

    def _listable(self) -> _Listable:
        """Kept until the next write, with each field that has been read."""
        from saidwhen.search.metadata import Fields

        with self._database.read() as connection:
            if not ((known := self._listing) and known.generation == generation(connection)):
                ids = sorted(lengths := recordings.lengths(connection))
                seconds = np.array([lengths[id] for id in ids])
                known = self._listing = _Listable(
                    generation(connection), Fields(ids, self._metadata), seconds, self._metadata
                )
        return known


def _summary(row: Row, metadata: dict[str, str], names: dict[str, str]) -> RecordingSummary:
    pivots = row["breakdown"]["references"]
    outputs = [
        it | {"reference": it["rank"] == 1 and pivots.get(it["channel"]) == it["recognizer"]} for it in row["outputs"]
    ]
    more = {"timed": row["breakdown"]["timed"], "recognizers": sorted({it["recognizer"] for it in outputs})}
    more |= {"metadata": metadata, "speaker_labels": row["breakdown"].get("speakers", []), "speakers": names}
    return RecordingSummary.model_validate(row["recipe"] | row | more | {"outputs": outputs})


def _size(rows: Sequence[Row]) -> Size:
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
