"""Any recognizer's output, recognised from its content and read into transcripts."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from indexer.errors import InputError
from indexer.formats import native
from indexer.formats.json_text import Node, loads, parse_json
from indexer.formats.kaldi_files import is_companion
from indexer.formats.source import Source, UnknownFormatError
from indexer.formats.tokens import finished
from indexer.text import decode
from indexer.transcript import Transcript

__all__ = ["Parsed", "UnknownFormatError", "is_companion", "native", "parse_json", "read"]


@dataclass(frozen=True)
class Parsed:
    format: str
    transcripts: tuple[Transcript, ...]


def read(data: bytes, name: str, companions: Mapping[str, bytes] | None = None) -> Parsed:
    """Read a file's bytes. `companions` are its side files, by file name."""
    text = decode(data, name)
    head = text[:200].lstrip()
    if not head:
        raise InputError(f"{name}: the file is empty")
    if head.startswith("{"):
        return Parsed("native", native.from_json(Node(loads(text, name), name).value, name))
    found = "rev-nlp" if head.lower().startswith("token|") else "ctm"
    reader = import_module(f"{__name__}.{found.replace('-', '_')}")
    return Parsed(found, finished(reader.read(Source(name, text, companions or {})), name))
