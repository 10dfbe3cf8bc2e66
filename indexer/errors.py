"""Errors whose cause lies outside the program. Their messages are shown as they are, with no traceback."""

from collections.abc import Collection, Sequence
from itertools import islice

QUOTED_CHARACTERS = 80


class InputError(Exception):
    """A file, query or option can't be used."""


class TooLargeError(InputError):
    """An input is past a stated limit."""


class ConflictError(InputError):
    """An input contradicts what is stored or what came with it."""


class OutputError(InputError):
    """Some recognizers' outputs can't be indexed, though the others' could."""

    def __init__(self, message: str, recognizers: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.recognizers = recognizers


class NotFoundError(InputError):
    """Something that the user named does not exist."""


class MissingExtraError(InputError):
    """A feature's optional dependencies are not installed."""


class StorageError(Exception):
    """The database can't be reached or written. The request itself may be fine."""


def quoted(text: str) -> str:
    """Users' text, short and with control characters escaped, for a message."""
    return repr(text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + "…")


def some_of(names: Collection[str], most: int = 10) -> str:
    named = ", ".join(map(quoted, islice(names, most)))
    return named if len(names) <= most else f"{named} and {len(names) - most:,} more"


def bad_line(file: str, number: int, line: str, cause: str) -> InputError:
    return InputError(f"{file}, line {number}: {cause}: {quoted(line.strip())}")


def missing_extra(feature: str, extra: str) -> MissingExtraError:
    return MissingExtraError(f'{feature} needs the `{extra}` extra. In the checkout, run: pip install ".[{extra}]"')
