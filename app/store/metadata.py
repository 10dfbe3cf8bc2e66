"""Writing a recording's metadata, and the names of its speakers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from saidwhen.app.store.database import generation
from saidwhen.app.store.plain import AnyConnection, Row, all_rows, delete, insert, select, update
from saidwhen.app.store.stored_metadata import IDS_AT_ONCE
from saidwhen.indexer.metadata import MAX_FIELDS, Metadata, check_field_count
from saidwhen.indexer.parallel import batched


class Value(NamedTuple):
    text: str
    is_from_file: bool = False


def read(connection: AnyConnection, key: int) -> dict[str, Value]:
    rows = select(connection, "fields", "field", recording=key)
    return {row["field"]: Value(row["value"], bool(row["is_from_file"])) for row in rows}


def changes(stored: Mapping[str, Value], brought: Metadata, given: Metadata) -> dict[str, Value]:
    """What a file has `brought` never takes the place of what a user has `given`, now or earlier."""
    new = {it: Value(text, True) for it, text in brought.items() if it not in stored or stored[it].is_from_file}
    new |= {field: Value(text) for field, text in given.items()}
    return {it: value for it, value in new.items() if value != stored.get(it) and (value.text or it in stored)}


def write(connection: AnyConnection, changed: Mapping[int, Mapping[str, Value]]) -> None:
    """By recording's key and field. An empty text removes a field, and is kept so that no file brings it back."""
    rows = [
        {"recording": key, "field": field, "value": text, "is_from_file": is_from_file}
        for key, own in changed.items()
        for field, (text, is_from_file) in own.items()
    ]
    insert(connection, "fields", rows, key="recording, field")
    counts = "SELECT count(*) FROM fields WHERE recording IN :keys AND value != '' GROUP BY recording"
    for keys in batched(changed if rows else (), IDS_AT_ONCE):
        for (count,) in all_rows(connection, f"{counts} HAVING count(*) > {MAX_FIELDS}", keys=keys):
            check_field_count(count)


def forget_brought(connection: AnyConnection, key: int) -> None:
    delete(connection, "fields", recording=key, is_from_file=True)


def read_names(connection: AnyConnection, key: int) -> dict[str, str]:
    return {row["label"]: row["name"] for row in select(connection, "speakers", recording=key)}


def write_names(connection: AnyConnection, recording: Row, names: Mapping[str, str]) -> None:
    """By label. An empty name removes one. The recording keeps to these labels from now on."""
    key = recording["key"]
    if names:
        delete(connection, "speakers", recording=key, label=list(names))
    rows = [{"recording": key, "label": label, "name": name} for label, name in names.items() if name]
    insert(connection, "speakers", rows)
    diarizer = recording["breakdown"].get("diarizer")
    if rows and recording["recipe"].get("diarizer") != diarizer:
        kept = {"recipe": recording["recipe"] | {"diarizer": diarizer}, "revision": generation(connection)}
        update(connection, "recordings", kept, key=key)


def keep_names(connection: AnyConnection, key: int, labels: Sequence[str]) -> None:
    if gone := read_names(connection, key).keys() - set(labels):
        delete(connection, "speakers", recording=key, label=list(gone))
