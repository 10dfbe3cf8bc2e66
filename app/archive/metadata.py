"""Setting recordings' metadata, and naming their speakers."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from sqlalchemy import Connection

from saidwhen.app.archive.preparing import check_name
from saidwhen.app.store import metadata, recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.metadata import Value
from saidwhen.app.store.stored_metadata import OWN_FIELDS, StoredMetadata
from saidwhen.indexer.errors import InputError, NotFoundError, quoted, some_of
from saidwhen.indexer.files.finding import File
from saidwhen.indexer.files.text import check_encoding, decode
from saidwhen.indexer.metadata import Metadata, read_metadata_table, to_metadata


@dataclass(frozen=True)
class Loaded:
    recordings: int
    fields: list[str]
    unknown: list[str]
    """The ids in the table that no recording has."""


@dataclass(frozen=True)
class MetadataEditor:
    _database: Database

    def set(
        self, id: str, fields: Mapping[str, object] | None = None, speakers: Mapping[str, str | None] | None = None
    ) -> None:
        """Set these fields, and name the speakers with these labels, all or nothing. None or "" removes one."""
        given = to_metadata(fields or {})
        with self._database.write() as connection:
            metadata.write(connection, {recordings.require(connection, id)["key"]: _values(given)})
            name_speakers(connection, id, speakers or {})

    def load(
        self, table: str | PathLike[str] | File, encoding: str | None = None, skip_unknown: bool = False
    ) -> Loaded:
        """Set a table's fields, all or nothing. An empty cell changes nothing."""
        from saidwhen.app.archive.ids import TypedIds

        file = table if isinstance(table, File) else File(str(table), Path(table))
        rows = read_metadata_table(decode(file.read(), file.name, encoding and check_encoding(encoding)), file.name)
        # A table that `saidwhen list` made has columns that only repeat what the speech gives, and must go on giving.
        named = set().union(*(own for _, _, own in rows)).intersection(OWN_FIELDS)
        given = {field: StoredMetadata(self._database).values(field) for field in named}
        with self._database.write() as connection:
            keys = recordings.keys(connection)
            ids, changed, unknown = TypedIds(keys), dict[int, dict[str, Value]](), []
            for line, typed, own in rows:
                if (id := ids.find(typed)) is None:
                    unknown.append((line, typed))
                    continue
                earlier = changed.setdefault(keys[id], {})
                for field, value in _values(own).items():
                    if field in given and given[field].get(id, "").removesuffix(".0") == value.text.removesuffix(".0"):
                        continue
                    if earlier.setdefault(field, value) != value:
                        raise InputError(f"{file.name}, line {line}: {quoted(id)} has another {field} further up.")
            if unknown and not (skip_unknown and changed):
                (line, typed), count = unknown[0], f" {len(unknown):,} rows have none." * bool(unknown[1:])
                advice = " Correct it, or ask to skip such rows (--skip-unknown)." * bool(changed)
                raise NotFoundError(f"{file.name}, line {line}: {ids.absence(typed)}.{count}{advice}")
            metadata.write(connection, changed)
        return Loaded(len(changed), sorted(set().union(*changed.values())), [typed for _, typed in unknown])


def name_speakers(connection: Connection, id: str, speakers: Mapping[str, str | None]) -> None:
    row = recordings.require(connection, id)
    labels = row["breakdown"].get("speakers", [])
    names = {str(label): " ".join((name or "").split()) for label, name in speakers.items()}
    for label, name in names.items():
        if label not in labels:
            known = f"Its labels are {some_of(labels, 100)}" if labels else "None of its transcripts says who speaks"
            raise InputError(f"{quoted(id)} has no speaker {quoted(label)}. {known}.")
        if name:
            check_name("speaker's name", name)
    metadata.write_names(connection, row, names)


def _values(given: Metadata) -> dict[str, Value]:
    return {field: Value(text) for field, text in given.items()}
