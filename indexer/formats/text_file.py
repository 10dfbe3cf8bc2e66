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
            if not (number := self.line_number):
                raise InputError(f"{self.name}: {error}") from None
            raise bad_line(self.name, number, self.text.split("\n", number)[number - 1], str(error)) from None
