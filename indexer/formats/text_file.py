"""What a reader is given."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from saidwhen.indexer.errors import InputError, bad_line
from saidwhen.indexer.formats.tokens import MAX_TOKENS, too_many_tokens


class UnknownFormatError(InputError):
    """A file is in no format that we read, and may well be no transcript at all."""


class EmptyFileError(InputError):
    """A file holds nothing but space."""


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    side_files: Mapping[str, bytes] = field(default_factory=dict)
    encoding: str | None = None
    """For its side files."""

    def lines(self) -> Iterator[tuple[int, str]]:
        """Every line, with its number."""
        if self.text.count("\n") > MAX_TOKENS:
            raise too_many_tokens(self.name)
        return enumerate(self.text.split("\n"), 1)

    def error(self, number: int, line: str, cause: object) -> InputError:
        return bad_line(self.name, number, line, str(cause))
