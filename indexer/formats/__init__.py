"""Any recognizer's output, recognised from its content and read into transcripts."""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from saidwhen.indexer.files.text import decode, gunzip
from saidwhen.indexer.formats import native, recognition, vosk, whisper_cpp, yt_dlp
from saidwhen.indexer.formats.json_text import Node, loads_stream, parse_json
from saidwhen.indexer.formats.text_file import EmptyFileError, TextFile, UnknownFormatError
from saidwhen.indexer.formats.tokens import finished
from saidwhen.indexer.metadata import NO_METADATA, Metadata
from saidwhen.indexer.model.transcript import Transcript

__all__ = ["EmptyFileError", "Parsed", "UnknownFormatError", "native", "parse_json", "read", "yt_dlp"]

# Any other format is read by the module of its own name.
_SHARED_READERS = {"srt": "captions", "vtt": "captions", "text": "plain_text"}


class Parsed(NamedTuple):
    format: str
    transcripts: tuple[Transcript, ...]
    metadata: Metadata = NO_METADATA


def read(data: bytes, name: str, side_files: Mapping[str, bytes] | None = None, encoding: str | None = None) -> Parsed:
    """Read a file's bytes. `side_files` are by file name."""
    data = gunzip(data, name)
    recognition.refuse_binary_formats(data, name)
    source = TextFile(name, whisper_cpp.decode(data) or decode(data, name, encoding), side_files or {}, encoding)
    if not source.text or source.text.isspace():
        raise EmptyFileError(f"{name}: the file is empty")
    root = Node(loads_stream(source.text, name, vosk.as_json), name) if recognition.is_json(source) else None
    found = recognition.text_format(source) if root is None else recognition.json_format(root, name)
    reader = import_module(f"{__name__}.{_SHARED_READERS.get(found, found.replace('-', '_'))}")
    with source.placing_errors():
        transcripts = finished(reader.read(source if root is None else root), name)
        return Parsed(found, transcripts, native.read_metadata(root) if root is not None and reader is native else {})
