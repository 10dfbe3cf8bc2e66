"""Writing a recording's metadata, and the names of its speakers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, RowMapping, bindparam, delete, func, insert, select, update

from saidwhen.app.store.database import generation
from saidwhen.app.store.schema import fields, recordings, speakers
from saidwhen.app.store.stored_metadata import IDS_AT_ONCE
from saidwhen.indexer.metadata import MAX_FIELDS, Metadata, check_field_count
from saidwhen.indexer.parallel import batched


class Value(NamedTuple):
    text: str
    is_from_file: bool = False


def read(connection: Connection, key: int) -> dict[str, Value]:
    its = select(fields.c.field, fields.c.value, fields.c.is_from_file).where(fields.c.recording == key)
    return {field: Value(*value) for field, *value in connection.execute(its.order_by(fields.c.field))}


def changes(stored: Mapping[str, Value], brought: Metadata, given: Metadata) -> dict[str, Value]:
    """What a file has `brought` never takes the place of what a user has `given`, now or earlier."""
    new = {it: Value(text, True) for it, text in brought.items() if it not in stored or stored[it].is_from_file}
    new |= {field: Value(text) for field, text in given.items()}
    return {it: value for it, value in new.items() if value != stored.get(it) and (value.text or it in stored)}


def write(connection: Connection, changed: Mapping[int, Mapping[str, Value]]) -> None:
    """By recording's key and field. An empty text removes a field, and is kept so that no file brings it back."""
    rows = [
        {"recording": key, "field": field, "value": text, "is_from_file": is_from_file}
        for key, own in changed.items()
        for field, (text, is_from_file) in own.items()
    ]
    if rows:
        its = fields.c.recording == bindparam("recording"), fields.c.field == bindparam("field")
        connection.execute(delete(fields).where(*its), rows)
        connection.execute(insert(fields), rows)
    for keys in batched(changed if rows else (), IDS_AT_ONCE):
        counts = (
            select(func.count()).where(fields.c.recording.in_(keys), fields.c.value != "").group_by(fields.c.recording)
        )
        check_field_count(connection.scalar(counts.having(func.count() > MAX_FIELDS)) or 0)


def forget_brought(connection: Connection, key: int) -> None:
    connection.execute(delete(fields).where(fields.c.recording == key, fields.c.is_from_file))


def read_names(connection: Connection, key: int) -> dict[str, str]:
    its = select(speakers.c.label, speakers.c.name).where(speakers.c.recording == key)
    return dict(connection.execute(its).all())


def write_names(connection: Connection, recording: RowMapping, names: Mapping[str, str]) -> None:
    """By label. An empty name removes one. The recording keeps to these labels from now on."""
    key = recording["key"]
    connection.execute(delete(speakers).where(speakers.c.recording == key, speakers.c.label.in_(names)))
    if rows := [{"recording": key, "label": label, "name": name} for label, name in names.items() if name]:
        connection.execute(insert(speakers), rows)
    diarizer = recording["breakdown"].get("diarizer")
    if rows and recording["recipe"].get("diarizer") != diarizer:
        kept = {"recipe": recording["recipe"] | {"diarizer": diarizer}, "revision": generation(connection)}
        connection.execute(update(recordings).where(recordings.c.key == key).values(kept))


def keep_names(connection: Connection, key: int, labels: Sequence[str]) -> None:
    gone = read_names(connection, key).keys() - set(labels)
    if gone:
        connection.execute(delete(speakers).where(speakers.c.recording == key, speakers.c.label.in_(gone)))
