"""XML read an element at a time, with line numbers for errors. A kwslist can hold millions of elements."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.evaluation.truth import to_number

CHUNK_CHARACTERS = 1 << 16
MAX_DEPTH = 32


@dataclass(slots=True)
class Element:
    path: Path
    line: int
    tag: str
    attributes: dict[str, str]
    parent: "Element | None"
    pieces: list[str]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: <{self.tag}> {cause}")

    def inside(self, tag: str) -> "Element":
        if self.parent is None or self.parent.tag != tag:
            raise self.error(f"must be inside <{tag}>")
        return self.parent

    def required(self, name: str) -> str:
        if value := self.attributes.get(name, "").strip():
            return value
        raise self.error(f"has no {name}")

    def number(self, name: str) -> float:
        if (value := to_number(text := self.required(name))) is None:
            raise self.error(f"has a {name} that is not a number: {quoted(text)}")
        return value

    def span(self) -> tuple[Seconds, Seconds]:
        start, duration = self.number("tbeg"), self.number("dur")
        if duration < 0:
            raise self.error(f"has a negative dur: {duration:g}")
        return start, start + duration


def read_elements(path: Path, root: str) -> Iterator[Element]:
    """Each element as it closes, so children come before their parent and the root comes last."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    opened: list[Element] = []
    closed: list[Element] = []

    def begin(tag: str, attributes: dict[str, str]) -> None:
        element = Element(path, parser.CurrentLineNumber, tag, attributes, opened[-1] if opened else None, [])
        if not opened and tag != root:
            raise element.error(f"opens the file, where <{root}> was expected")
        if len(opened) == MAX_DEPTH:
            raise element.error(f"is nested more than {MAX_DEPTH} deep")
        opened.append(element)

    def refuse_entity(*_: object) -> None:
        raise InputError(f"{path}, line {parser.CurrentLineNumber}: XML entity declarations are not allowed")

    parser.StartElementHandler = begin
    parser.EndElementHandler = lambda _: closed.append(opened.pop())
    parser.CharacterDataHandler = lambda piece: opened[-1].pieces.append(piece)
    parser.EntityDeclHandler = refuse_entity

    text = read_text(path)
    for offset in range(0, len(text) + 1, CHUNK_CHARACTERS):
        end = offset + CHUNK_CHARACTERS
        try:
            parser.Parse(text[offset:end], end > len(text))
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise InputError(f"{path}, line {error.lineno}: can't be read as <{root}> XML: {cause}") from None
        yield from closed
        closed.clear()
