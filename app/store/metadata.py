"""Recordings' metadata, and the names of their speakers."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, Select, bindparam, delete, func, insert, select, update

from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.schema import fields, recordings, speakers
from saidwhen.indexer.metadata import DATE, MAX_FIELDS, TITLE, URL, Metadata, check_field_count
from saidwhen.indexer.parallel import batched

# Every recording has these, unless its metadata has a field of that name.
OWN_FIELDS = ("language", "seconds", "words")
# Well within what either database takes in one statement.
IDS_AT_ONCE = 5000


class Value(NamedTuple):
    text: str
    is_from_file: bool = False


_ids = recordings.c.id.in_(bindparam("ids", expanding=True))
_is_set = fields.c.value != ""
_values = select(recordings.c.id, fields.c.field, fields.c.value).join(fields).where(_is_set)
_names = select(recordings.c.id, speakers.c.label, speakers.c.name).join(speakers)
_captions, _some_names = _values.where(_ids, fields.c.field.in_([TITLE, DATE, URL])), _names.where(_ids)


@dataclass(frozen=True)
class StoredMetadata:
    """What a search or a listing reads. Each answer is as the database stands when it is asked for."""

    database: Database

    def fields(self) -> list[str]:
        return sorted(
            {*OWN_FIELDS, *(field for (field,) in self._rows(select(fields.c.field).where(_is_set).distinct()))}
        )

    def values(self, field: str) -> dict[str, str]:
        """By recording."""
        own = {}
        if field in OWN_FIELDS:
            with self.database.read() as connection:
                own = {id: str(it) for id, it in connection.execute(select(recordings.c.id, recordings.c[field]))}
        given = select(recordings.c.id, fields.c.value).join(fields).where(fields.c.field == field, _is_set)
        return own | dict(self._rows(given))

    def varieties(self) -> dict[str, tuple[int, int]]:
        """For each field that users or files gave, how many recordings have it, and how many values it has."""
        counts = (
            select(fields.c.field, func.count(), func.count(fields.c.value.distinct()))
            .where(_is_set)
            .group_by(fields.c.field)
        )
        return {field: (held, distinct) for field, held, distinct in sorted(self._rows(counts))}

    def of(self, ids: Collection[str]) -> dict[str, dict[str, str]]:
        """These recordings' metadata."""
        return _nested(self._rows(_values.where(_ids).order_by(fields.c.field), ids))

    def captions(self, ids: Collection[str]) -> dict[str, dict[str, str]]:
        """Only what a hit shows of it."""
        return _nested(self._rows(_captions, ids))

    def speaker_names(self, ids: Collection[str] | None = None) -> dict[str, dict[str, str]]:
        """By recording and label."""
        return _nested(self._rows(_names if ids is None else _some_names, ids))

    def has_any(self) -> tuple[bool, bool]:
        """Whether any recording has metadata, and whether any speaker has a name."""
        return next(self._rows(select(select(fields).exists(), select(speakers).exists())), (False, False))

    def _rows(self, chosen: Select, ids: Collection[str] | None = None) -> Iterator[Any]:
        with self.database.read() as connection:
            parts = [{}] if ids is None else [{"ids": some} for some in batched(ids, IDS_AT_ONCE)]
            parts = parts if self.database.is_current(connection) else []
            return iter([row for part in parts for row in connection.execute(chosen, part).all()])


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
        counts = select(func.count()).where(fields.c.recording.in_(keys), _is_set).group_by(fields.c.recording)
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


def _nested(rows: Iterator[tuple[str, str, str]]) -> dict[str, dict[str, str]]:
    nested = defaultdict[str, dict[str, str]](dict)
    for recording, key, value in rows:
        nested[recording][key] = value
    return dict(nested)
