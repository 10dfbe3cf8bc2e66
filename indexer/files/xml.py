"""XML read an element at a time, with line numbers for errors. A kwslist can hold millions of elements."""

import math
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from xml.parsers import expat

from saidwhen.indexer.errors import InputError, TooLargeError, quoted

CHUNK_CHARACTERS = 1 << 16
MAX_DEPTH = 64
# Expat parses an unfinished tag again with each chunk.
MAX_TAG_CHUNKS = 64
MAX_KEPT_ELEMENTS = 2_000_000


@dataclass(slots=True)
class Element:
    file: str
    line: int
    tag: str
    """Without its prefix, as the attributes' names are."""
    attributes: dict[str, str]
    parent: "Element | None"
    content: list["str | Element"]

    @property
    def text(self) -> str:
        return "".join(it if isinstance(it, str) else it.text for it in self.content)

    def all(self, *tags: str) -> Iterator["Element"]:
        """The outermost of these inside it."""
        for child in self.content:
            if isinstance(child, Element):
                yield from [child] if child.tag in tags else child.all(*tags)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}, line {self.line}: <{self.tag}> {cause}")

    def inside(self, tag: str) -> "Element":
        if self.parent is None or self.parent.tag != tag:
            raise self.error(f"must be inside <{tag}>")
        return self.parent

    def required(self, name: str) -> str:
        if value := self.attributes.get(name, "").strip():
            return value
        raise self.error(f"has no {name}")

    def number(self, name: str) -> float:
        with suppress(ValueError):
            if math.isfinite(value := float(self.required(name))):
                return value
        raise self.error(f"has a {name} that is not a number: {quoted(self.required(name))}")

    def span(self) -> tuple[float, float]:
        """As NIST's files have it."""
        start, duration = self.number("tbeg"), self.number("dur")
        if duration < 0:
            raise self.error(f"has a negative dur: {duration:g}")
        return start, start + duration


def check_size(text: str, file: str) -> None:
    if text.count("<") - text.count("</") > MAX_KEPT_ELEMENTS:
        raise TooLargeError(f"{file}: more than the limit of {MAX_KEPT_ELEMENTS:,} XML elements. Split the file")


def read_tree(text: str, file: str, *roots: str) -> Element:
    check_size(text, file)
    *_, root = read_elements(text, file, roots, keeps_children=True)
    return root


def read_elements(text: str, file: str, roots: Collection[str], keeps_children: bool = False) -> Iterator[Element]:
    """Each element as it closes, so children come before their parent and the root comes last."""
    parser, expected = expat.ParserCreate(), " or ".join(f"<{it}>" for it in roots)
    parser.buffer_text = True
    opened: list[Element] = []
    closed: list[Element] = []

    def begin(tag: str, attributes: dict[str, str]) -> None:
        if ":" in "".join(attributes):
            attributes = {name.rpartition(":")[2]: value for name, value in attributes.items()}
        parent = opened[-1] if opened else None
        element = Element(file, parser.CurrentLineNumber, tag.rpartition(":")[2], attributes, parent, [])
        if not parent and element.tag not in roots:
            raise element.error(f"opens the file, where {expected} was expected")
        if len(opened) == MAX_DEPTH:
            raise element.error(f"is nested more than {MAX_DEPTH} deep")
        if parent and keeps_children:
            parent.content.append(element)
        opened.append(element)

    def refuse_entity(*_: object) -> None:
        raise InputError(f"{file}, line {parser.CurrentLineNumber}: XML entity declarations are not allowed")

    def refuse_default(_tag: str, _name: str, _kind: str, default: str | None, _is_required: int) -> None:
        # It would be copied into every such element.
        if default:
            raise InputError(f"{file}, line {parser.CurrentLineNumber}: XML attribute defaults are not allowed")

    parser.AttlistDeclHandler = refuse_default
    parser.StartElementHandler = begin
    parser.EndElementHandler = lambda _: closed.append(opened.pop())
    parser.CharacterDataHandler = lambda piece: opened[-1].content.append(piece)
    parser.EntityDeclHandler = refuse_entity

    # Expat takes nothing before the declaration, and the lines must keep their numbers.
    text = re.sub(r"\A(\s*)<\?xml\s[^>]*>", r"\1", text)
    place = stalled = 0
    for offset in range(0, len(text) + 1, CHUNK_CHARACTERS):
        end = offset + CHUNK_CHARACTERS
        try:
            parser.Parse(text[offset:end], end > len(text))
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise InputError(f"{file}, line {error.lineno}: can't be read as {expected} XML: {cause}") from None
        stalled, place = stalled + 1 if place == parser.CurrentByteIndex else 0, parser.CurrentByteIndex
        if stalled > MAX_TAG_CHUNKS:
            raise TooLargeError(
                f"{file}: a tag is longer than the limit of {MAX_TAG_CHUNKS * CHUNK_CHARACTERS >> 20} MiB"
            )
        yield from closed
        closed.clear()
