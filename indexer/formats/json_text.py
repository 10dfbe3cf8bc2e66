"""JSON text into objects, and those objects read with errors that name the place."""

import ast
import json
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from saidwhen.indexer.errors import InputError, TooLargeError, quoted
from saidwhen.indexer.files.text import decode
from saidwhen.indexer.formats.tokens import MAX_TOKENS, FormatError, span, too_many_tokens
from saidwhen.indexer.model.transcript import Seconds

# orjson's own limit.
MAX_NESTING = 1024

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NOT_SPACE = re.compile(r"[^\s,]")
_PRINTED_DICT = re.compile(r"\{'.{1,1000000}")


def parse_json(data: bytes, name: str, encoding: str | None = None) -> object:
    return loads(decode(data, name, encoding), name)


def loads(text: str, name: str) -> object:
    # Parsed JSON takes twenty times its size, so its objects are counted first.
    if text.count("{") > MAX_TOKENS:
        raise too_many_tokens(name)
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if not text.strip():
            raise InputError(f"{name}: empty, where JSON was expected") from None
        if "depth" in error.msg or "recursion" in error.msg:
            raise TooLargeError(f"{name}: JSON nested deeper than the limit of {MAX_NESTING} levels") from None
        near = quoted(text[max(error.pos - 30, 0) : error.pos + 30].strip())
        raise InputError(f"{name}, line {error.lineno}: not valid JSON ({error.msg}), near {near}") from None


def loads_stream(text: str, name: str, mend: Callable[[str], str]) -> object:
    """One document, or a list of those that a streaming recognizer printed. Only invalid JSON goes through `mend`."""
    try:
        return loads(text, name)
    except TooLargeError:
        raise
    except InputError:
        documents = _documents(mend(text), name)
        if not documents:
            raise
    return documents[0] if len(documents) == 1 else documents


def _documents(text: str, name: str) -> list[object]:
    # Python's parser, unlike orjson, stops at the end of a document, and takes the NaN that Python writes.
    decoder = json.JSONDecoder(parse_constant=lambda _: None)
    documents: list[object] = []
    position = 0
    while start := _NOT_SPACE.search(text, position):
        try:
            if printed := _PRINTED_DICT.match(text, start.start()):
                document, position = ast.literal_eval(printed[0]), printed.end()
            else:
                document, position = decoder.raw_decode(text, start.start())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
            if not documents:
                break
            at = getattr(error, "pos", start.start())
            near = quoted(text[at : at + 60].strip())
            line = text.count("\n", 0, at) + 1
            raise InputError(f"{name}, line {line}: not valid JSON, or cut short, near {near}") from None
        documents.append(document)
    return documents


def storable(text: str) -> str:
    """JSON's escapes can spell NULs and lone surrogates, which no database takes."""
    return text if text.isprintable() else _UNSTORABLE.sub("", text)


class Node:
    """A value in a JSON document. An absent or null member reads as empty; one of the wrong type is an error."""

    __slots__ = ("_key", "_parent", "value")

    def __init__(self, value: Any, key: str | int, parent: "Node | None" = None) -> None:
        """The root's key is the file's name."""
        self.value = value
        self._key = key
        self._parent = parent

    def __bool__(self) -> bool:
        return bool(self.value)

    def __getitem__(self, key: str) -> "Node":
        if self.value is not None and not isinstance(self.value, dict):
            raise self.error("expected an object")
        return Node(self.value.get(key) if self.value else None, key, self)

    def __iter__(self) -> Iterator["Node"]:
        if self.value is not None and not isinstance(self.value, list):
            raise self.error("expected a list")
        return (Node(item, index, self) for index, item in enumerate(self.value or ()))

    def at(self, path: str) -> "Node":
        """As `alternatives.0.content`, or of `a|b` the first that is there. What is not there reads as empty."""
        for choice in path.split("|"):
            node = self
            for key in filter(None, choice.split(".")):
                if key.isdecimal() and isinstance(node.value, list):
                    node = Node(node.value[int(key)] if int(key) < len(node.value) else None, int(key), node)
                else:
                    node = Node(node.value.get(key) if isinstance(node.value, dict) else None, key, node)
            if node.value is not None:
                break
        return node

    def either(self, *keys: str) -> "Node":
        """The first of these members that is there, for writers that spell a name in several ways."""
        for key in keys:
            if (member := self[key]).value is not None:
                return member
        return self[keys[0]]

    def text(self) -> str:
        if self.value is None:
            return ""
        if not isinstance(self.value, str):
            raise self.error("expected a string")
        return storable(self.value)

    def label(self) -> str | None:
        """A name that may be written as a number, such as a speaker's."""
        if type(self.value) is int or (type(self.value) is float and self.value.is_integer()):
            return str(int(self.value))
        return self.text().strip() or None

    def number(self, per_unit: float = 1.0) -> float | None:
        if self.value is None or self.value == "":
            return None
        try:
            value = math.nan if isinstance(self.value, bool) else float(self.value)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not math.isfinite(value):
            raise self.error("expected a number")
        return value / per_unit

    def times(self, start: str = "start", end: str = "end", per_second: float = 1.0) -> tuple[Any, Any]:
        return self.span(self[start].number(per_second), self[end].number(per_second))

    def span(self, start: Seconds | None, end: Seconds | None) -> tuple[Any, Any]:
        try:
            return span(start, end)
        except FormatError as error:
            raise self.error(str(error)) from None

    def error(self, cause: str) -> InputError:
        node, place = self, ""
        while node._parent is not None:
            place = (f"[{node._key}]" if isinstance(node._key, int) else f".{node._key}") + place
            node = node._parent
        return InputError(f"{node._key}, {place.lstrip('.')}: {cause}" if place else f"{node._key}: {cause}")
