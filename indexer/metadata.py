"""A recording's metadata: any fields, each with a text. Only `title`, `date` and `url` have meanings of their own."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from saidwhen.indexer.errors import InputError, TooLargeError, quoted
from saidwhen.indexer.files.tables import parse_table, unguarded
from saidwhen.indexer.files.values import is_day_first, read_date
from saidwhen.indexer.patterns import pattern

RECORDING, TITLE, DATE, URL = "recording", "title", "date", "url"
MAX_FIELDS = 1000
MAX_FIELD_CHARACTERS = 255
# As much as a cell of Excel holds.
MAX_VALUE_CHARACTERS = 32_767

Metadata = Mapping[str, str]
"""By field. Where it is a change, an empty text removes the field."""
NO_METADATA: Metadata = {}

# A condition and an order must be able to name it.
_FIELD = pattern(r"[^-=<>\x00-\x1f\x7f-\x9f\ud800-\udfff][^=<>\x00-\x1f\x7f-\x9f\ud800-\udfff]*(?<!!)")
_NOT_TEXT = pattern(r"[\x00\ud800-\udfff]")


def to_metadata(given: object) -> dict[str, str]:
    """From JSON or Python. A number, a truth value or a date becomes its text, and None an empty one."""
    if not isinstance(given, Mapping):
        raise InputError("Metadata is an object of fields, each with its text.")
    check_field_count(len(given))
    metadata: dict[str, str] = {}
    for name, value in given.items():
        if isinstance(value, Mapping | list | tuple | set | bytes):
            raise InputError(f"The field {quoted(str(name))} takes one text or number.")
        text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        field = read_field(str(name))
        if metadata.setdefault(field, text := read_value(field, text)) != text:
            raise InputError(f"The field {quoted(field)} is given twice.")
    return metadata


def read_metadata_table(text: str, name: str) -> Sequence[tuple[int, str, Metadata]]:
    """Each row's line, its recording as it is written, and the fields of its other cells that are not empty."""
    rows = parse_table(text, name, [RECORDING], takes_all=True)
    if not any(len(row.values) > 1 for row in rows):
        raise InputError(f"{name}: there is no row with a recording and another column")
    check_field_count(len(rows[0].values) - 1)
    day_first, fields, found = is_day_first(row.values.get(DATE, "") for row in rows), cache(read_field), []
    for line, cells in rows:
        try:
            if not (recording := unguarded(cells[RECORDING])):
                raise InputError("the recording is empty")
            filled = ((fields(it), unguarded(cell)) for it, cell in cells.items() if cell and it != RECORDING)
            found.append((line, recording, {field: read_value(field, cell, day_first) for field, cell in filled}))
        except InputError as error:
            raise type(error)(f"{name}, line {line}: {error}") from error
    return found


def field_name(typed: str) -> str:
    """Case and spacing make no difference."""
    return " ".join(typed.lower().split())


def read_field(typed: str) -> str:
    field = field_name(typed)
    if not _FIELD.fullmatch(field) or len(field) > MAX_FIELD_CHARACTERS:
        raise InputError(
            f"A field's name has 1 to {MAX_FIELD_CHARACTERS} characters, with no = < or >, no - first and no ! last, "
            f"unlike {quoted(typed)}"
        )
    if field == RECORDING:
        raise InputError("The field 'recording' is the id, and can't be set")
    return field


def read_value(field: str, text: str, day_first: bool | None = None) -> str:
    if len(text := text.strip()) > MAX_VALUE_CHARACTERS:
        raise TooLargeError(f"The field {quoted(field)} is past the limit of {MAX_VALUE_CHARACTERS:,} characters")
    if _NOT_TEXT.search(text):
        raise InputError(f"The field {quoted(field)} is not valid Unicode text")
    return require_date(text, day_first) if field == DATE and text else text


def require_date(text: str, day_first: bool | None = None) -> str:
    if (date := read_date(text, day_first)) is None:
        is_serial = re.fullmatch(r"\d{5}(?:[.,]\d+)?", text)
        advice = "It looks like a spreadsheet's count of days: format the column as dates" if is_serial else ""
        raise InputError(f"{quoted(text)} is not a date with a year. {advice or 'Write YYYY-MM-DD, YYYY-MM or YYYY'}")
    return date


def check_field_count(count: int) -> None:
    if count > MAX_FIELDS:
        raise TooLargeError(f"A recording would have {count:,} fields. The limit is {MAX_FIELDS:,}")
