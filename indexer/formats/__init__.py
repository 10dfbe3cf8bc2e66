"""Any recognizer's output, recognised from its content and read into transcripts."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module

from saidwhen.indexer.files.text import decode, gunzip
from saidwhen.indexer.formats import native, recognition
from saidwhen.indexer.formats.json_text import Node, loads_stream, parse_json
from saidwhen.indexer.formats.text_file import EmptyFileError, TextFile, UnknownFormatError
from saidwhen.indexer.formats.tokens import finished
from saidwhen.indexer.model.transcript import Transcript

__all__ = ["EmptyFileError", "Parsed", "UnknownFormatError", "native", "parse_json", "read"]

# Any other format is read by the module of its own name.
_SHARED_READERS = {"srt": "captions", "vtt": "captions", "text": "plain_text"}


@dataclass(frozen=True)
class Parsed:
    format: str
    transcripts: tuple[Transcript, ...]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles. Walking them again and again would slow long files most."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def read(data: bytes, name: str, side_files: Mapping[str, bytes] | None = None, encoding: str | None = None) -> Parsed:
    """Read a file's bytes. `side_files` are by file name."""
    data = gunzip(data, name)
    recognition.refuse_binary_formats(data, name)
    content: Node | TextFile
    if recognition.is_utf_8_whisper_cpp(data):
        found, content = "whisper-cpp", import_module(f"{__name__}.whisper_cpp").parse(data, name)
    else:
        source = TextFile(name, decode(data, name, encoding), side_files or {}, encoding)
        if not source.text or source.text.isspace():
            raise EmptyFileError(f"{name}: the file is empty")
        if recognition.is_json(source):
            content = Node(loads_stream(source.text, name), name)
            found = recognition.json_format(content, name)
        else:
            found, content = recognition.text_format(source), source
    reader = import_module(f"{__name__}.{_SHARED_READERS.get(found, found.replace('-', '_'))}")
    return Parsed(found, finished(reader.read(content), name))
