"""What a search or a listing reads of the recordings' metadata, and of their speakers' names."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from saidwhen.app.store.database import Database
from saidwhen.app.store.plain import all_rows
from saidwhen.indexer.metadata import DATE, TITLE, URL
from saidwhen.indexer.parallel import batched

# Every recording has these, unless its metadata has a field of that name.
OWN_FIELDS = ("language", "seconds", "words")
# Well within what either database takes in one statement.
IDS_AT_ONCE = 5000

_SET = "FROM fields f WHERE f.value != ''"
_VALUES = "FROM recordings r JOIN fields f ON f.recording = r.key WHERE f.value != ''"
_NAMES = "SELECT r.id, s.label, s.name FROM recordings r JOIN speakers s ON s.recording = r.key"


@dataclass(frozen=True)
class StoredMetadata:
    """Each answer is as the database stands when it is asked for."""

    database: Database

    def fields(self) -> list[str]:
        return sorted({*OWN_FIELDS, *(field for (field,) in self._rows(f"SELECT DISTINCT f.field {_SET}"))})

    def values(self, field: str) -> dict[str, str]:
        """By recording."""
        own = {}
        if field in OWN_FIELDS:
            with self.database.read_plainly() as connection:
                own = {id: str(it) for id, it in all_rows(connection, f"SELECT id, {field} FROM recordings")}
        return own | dict(self._rows(f"SELECT r.id, f.value {_VALUES} AND f.field = :field", field=field))

    def varieties(self) -> dict[str, tuple[int, int]]:
        """For each field that users or files gave, how many recordings have it, and how many values it has."""
        counts = self._rows(f"SELECT f.field, count(*), count(DISTINCT f.value) {_SET} GROUP BY f.field")
        return {field: (held, distinct) for field, held, distinct in sorted(counts)}

    def of(self, ids: Collection[str]) -> dict[str, dict[str, str]]:
        """These recordings' metadata."""
        return _nested(self._rows(f"SELECT r.id, f.field, f.value {_VALUES} AND r.id IN :ids ORDER BY f.field", ids))

    def captions(self, ids: Collection[str]) -> dict[str, dict[str, str]]:
        """Only what a hit shows of it."""
        chosen = f"SELECT r.id, f.field, f.value {_VALUES} AND r.id IN :ids AND f.field IN :shown"
        return _nested(self._rows(chosen, ids, shown=[TITLE, DATE, URL]))

    def speaker_names(self, ids: Collection[str] | None = None) -> dict[str, dict[str, str]]:
        """By recording and label."""
        return _nested(self._rows(_NAMES if ids is None else f"{_NAMES} WHERE r.id IN :ids", ids))

    def has_any(self) -> tuple[bool, bool]:
        """Whether any recording has metadata, and whether any speaker has a name."""
        rows = self._rows("SELECT EXISTS (SELECT 1 FROM fields), EXISTS (SELECT 1 FROM speakers)")
        return next(((bool(fields), bool(names)) for fields, names in rows), (False, False))

    def _rows(self, sql: str, ids: Collection[str] | None = None, **values: object) -> list[Any]:
        with self.database.read_plainly() as connection:
            parts = [{}] if ids is None else [{"ids": some} for some in batched(ids, IDS_AT_ONCE)]
            parts = parts if self.database.is_current(connection) else []
            return [row for part in parts for row in all_rows(connection, sql, **values, **part)]


def _nested(rows: Iterable[tuple[str, str, str]]) -> dict[str, dict[str, str]]:
    nested = defaultdict[str, dict[str, str]](dict)
    for recording, key, value in rows:
        nested[recording][key] = value
    return dict(nested)
