"""The fields of a list of recordings, each read when it is first needed."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.errors import InputError, TooLargeError, quoted, some_of
from saidwhen.indexer.metadata import DATE, RECORDING, Metadata, field_name
from saidwhen.search.metadata.column import Column

# Unless a recording has a field of that name, these are so many characters of its date.
PERIODS = {"year": 4, "month": 7}
MAX_CONDITIONS = 100
MOST_FIELDS_NAMED = 100
_CONDITION = re.compile(r"([^=<>]+?)\s*(!=|<=|>=|==|=(?![<>])|<(?![>=])|>(?![<=]))(.*)", re.DOTALL)


class MetadataReader(Protocol):
    def fields(self) -> Collection[str]: ...

    def values(self, field: str) -> Mapping[str, str]:
        """By recording."""

    def captions(self, ids: Collection[str]) -> Mapping[str, Metadata]:
        """Titles, dates and URLs, by recording."""

    def speaker_names(self, ids: Collection[str] | None = None) -> Mapping[str, Mapping[str, str]]:
        """By recording and label."""

    def has_any(self) -> tuple[bool, bool]:
        """Whether any recording has metadata, and whether any speaker has a name."""


class Fields:
    """Threads may share it."""

    def __init__(self, ids: Sequence[str], reader: MetadataReader) -> None:
        """The ids are sorted."""
        self.ids, self._reader = ids, reader
        self._columns = {RECORDING: Column(RECORDING, ids, np.arange(len(ids)), is_id=True)}

    def column(self, typed: str) -> Column:
        if (field := field_name(typed)) not in self._columns:
            if field not in self.names:
                known = some_of(self.names, MOST_FIELDS_NAMED)
                raise InputError(f"No recording has the field {quoted(typed)}. The fields are {known}.")
            values, length = self._reader.values(field), PERIODS.get(field, 0)
            dates = self._reader.values(DATE) if length else {}
            periods = {id: date[:length] for id, date in dates.items() if len(date) >= length}
            is_date = field == DATE or bool(length and not values)
            self._columns[field] = Column.from_values(field, list(map({**periods, **values}.get, self.ids)), is_date)
        return self._columns[field]

    @cached_property
    def names(self) -> list[str]:
        stored = self._reader.fields()
        return sorted({RECORDING, *stored, *(PERIODS if DATE in stored else ())})

    def meeting(self, conditions: Sequence[str]) -> Bools:
        """For each recording, whether all hold."""
        if len(conditions) > MAX_CONDITIONS:
            raise TooLargeError(f"There are {len(conditions):,} conditions. The limit is {MAX_CONDITIONS}.")
        met = np.ones(len(self.ids), np.bool_)
        for text in conditions:
            if not (match := _CONDITION.fullmatch(text)):
                raise InputError(f"A condition is FIELD=VALUE, or has one of != < <= > >=, unlike {quoted(text)}.")
            met &= self.column(match[1]).meeting(match[2], match[3].strip())
        return met

    def ranks(self, sort: str) -> Ints:
        """Each recording's place in the order of FIELD or -FIELD. Equal ones have the same."""
        column = self.column(sort.removeprefix("-"))
        return column.ranks(sort.startswith("-"))[column.codes]
