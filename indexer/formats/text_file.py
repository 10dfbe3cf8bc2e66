"""What a line-based reader is given. It knows which line is being read, so that a reader's errors need not."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from saidwhen.indexer.errors import InputError, bad_line
from saidwhen.indexer.formats.tokens import MAX_TOKENS, FormatError, too_many_tokens

Item = TypeVar("Item")


class UnknownFormatError(InputError):
    """A file is in no format that we read, and may well be no transcript at all."""


class EmptyFileError(InputError):
    """A file holds nothing but space."""


@dataclass
class TextFile:
    name: str
    text: str
    side_files: Mapping[str, bytes] = field(default_factory=dict)
    encoding: str | None = None
    """For its side files."""
    line_number: int = 0
    """0 where no line is being read."""
    skipped: list[str] = field(default_factory=list)
    """What was left out, and why."""
    _first_skip: InputError | None = None

    def skip(self, what: str, error: FormatError) -> None:
        """Leave out what begins at this line, and say so."""
        self._first_skip = self._first_skip or self._placed(error)
        self.skipped.append(f"{what}, at line {self.line_number}: {error}")

    def first_skip(self) -> InputError | None:
        """The error to give if nothing is left."""
        return self._first_skip

    def lines(self) -> Iterator[str]:
        if self.text.count("\n") > MAX_TOKENS:
            raise too_many_tokens(self.name)
        return self.visit(enumerate(self.text.split("\n"), 1))

    def rows(self) -> Iterator[list[str]]:
        """The fields of each line that has any."""
        return filter(None, map(str.split, self.lines()))

    def visit(self, numbered: Iterable[tuple[int, Item]]) -> Iterator[Item]:
        """Each item in turn, with the line that it came from as the one being read."""
        for self.line_number, item in numbered:
            yield item
        self.line_number = 0

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        try:
            yield
        except FormatError as error:
            raise self._placed(error) from None

    def _placed(self, error: FormatError) -> InputError:
        if not (number := self.line_number):
            return InputError(f"{self.name}: {error}")
        return bad_line(self.name, number, self.text.split("\n", number)[number - 1], str(error))
