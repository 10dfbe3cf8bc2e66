"""Reading and writing recordings."""

import math
from collections import defaultdict
from collections.abc import Iterator
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, RowMapping, delete, insert, select, update

from saidwhen.app.store.database import generation
from saidwhen.app.store.rows import UNSTORABLE, Rows, Stored
from saidwhen.app.store.schema import blocks, networks, outputs, passages, recordings
from saidwhen.indexer.errors import NotFoundError, quoted
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.packing import PackedNetwork, unpack_network, unpack_tokens
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind, Seconds, Token, Transcript


class OvertakenError(Exception):
    """Another writer changed the recording since it was read."""


def find(connection: Connection, recording: str) -> RowMapping | None:
    if UNSTORABLE.search(recording):
        return None
    return connection.execute(select(recordings).where(recordings.c.id == recording)).mappings().one_or_none()


def require(connection: Connection, recording: str) -> RowMapping:
    if (row := find(connection, recording)) is None:
        raise NotFoundError(f"There is no recording {quoted(recording)}.")
    return row


def read_stored(connection: Connection, recording: str) -> Stored | None:
    if (row := find(connection, recording)) is None:
        return None
    return Stored(
        row["revision"], Recipe.from_json(row["recipe"]), row["builder"], read_transcripts(connection, row["key"])
    )


def read_transcripts(connection: Connection, key: int, start: Seconds = 0, end: Seconds = math.inf) -> list[Transcript]:
    """Only the passages that overlap the span are read. Their untimed tokens all count as inside it."""
    overlapping = select(passages.c.output, passages.c.tokens).where(
        passages.c.recording == key, passages.c.end >= start, passages.c.start <= end
    )
    tokens: dict[int, list[Token]] = defaultdict(list)
    for output, packed in connection.execute(overlapping.order_by(passages.c.output, passages.c.position)):
        tokens[output] += [
            token
            for token in unpack_tokens(packed)
            if token.start is None or (token.start <= end and (token.end or token.start) >= start)
        ]
    rows = connection.execute(select(outputs).where(outputs.c.recording == key).order_by(outputs.c.position))
    return [
        Transcript(tuple(tokens[row.position]), row.recognizer, Kind(row.kind), row.rank, row.channel) for row in rows
    ]


def read_networks(connection: Connection, which: ColumnElement[bool]) -> Iterator[tuple[str, Network]]:
    """The networks of the recordings that meet a condition, each with its recording's id."""
    parts = networks.c.arcs, networks.c.times, networks.c.words
    chosen = select(recordings.c.id, *parts).join(networks).where(which).order_by(recordings.c.key, networks.c.channel)
    for recording, *packed in connection.execute(chosen):
        yield recording, unpack_network(PackedNetwork(*packed))


def write(connection: Connection, rows: Rows, revision: int | None) -> None:
    """Store a recording in a block of its own. `revision` is the one it was built on, or None if it is new."""
    old = find(connection, rows.recording["id"])
    if (old and old["revision"]) != revision:
        raise OvertakenError
    block, language, bins = uuid4().hex, rows.recording["language"], rows.recording["bins"]
    connection.execute(insert(blocks).values(id=block, language=language, bins=bins, recordings=1, removed=0))
    values = rows.recording | {"revision": generation(connection), "block": block}
    if old:
        key = old["key"]
        _leave_block(connection, old)
        connection.execute(update(recordings).where(recordings.c.key == key).values(values))
    else:
        key = connection.execute(insert(recordings).values(values).returning(recordings.c.key)).scalar_one()
    for table, parts in [(outputs, rows.outputs), (passages, rows.passages), (networks, rows.networks)]:
        connection.execute(delete(table).where(table.c.recording == key))
        connection.execute(insert(table), [part | {"recording": key} for part in parts])


def remove(connection: Connection, recording: str) -> None:
    row = require(connection, recording)
    _leave_block(connection, row)
    connection.execute(delete(recordings).where(recordings.c.key == row["key"]))


def _leave_block(connection: Connection, row: RowMapping) -> None:
    its = blocks.c.id == row["block"]
    fewer = {
        "recordings": blocks.c.recordings - 1,
        "removed": blocks.c.removed + 1,
        "bins": blocks.c.bins - row["bins"],
    }
    connection.execute(update(blocks).where(its).values(fewer))
    connection.execute(delete(blocks).where(its, blocks.c.recordings == 0))
