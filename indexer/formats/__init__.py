"""Any recognizer's output, recognised from its content and read into transcripts."""

import gc
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.text import decode, gunzip
from saidwhen.indexer.formats import native, recognition
from saidwhen.indexer.formats.json_text import Node, loads_stream, parse_json
from saidwhen.indexer.formats.kaldi_files import is_companion
from saidwhen.indexer.formats.legibility import check_legible
from saidwhen.indexer.formats.source import Source, UnknownFormatError
from saidwhen.indexer.formats.tokens import finished
from saidwhen.indexer.model.transcript import Transcript

__all__ = ["Parsed", "UnknownFormatError", "check_legible", "is_companion", "native", "parse_json", "read"]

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
def read(
    data: bytes, name: str, companions: Mapping[str, bytes] | None = None, languages: Collection[str] = ()
) -> Parsed:
    """Read a file's bytes. `companions` are its side files, by file name, and `languages` hint at its code page."""
    data = gunzip(data, name)
    recognition.refuse_binary_formats(data, name)
    content: Node | Source
    if recognition.is_utf_8_whisper_cpp(data):
        found, content = "whisper-cpp", import_module(f"{__name__}.whisper_cpp").parse(data, name)
    else:
        source = Source(name, decode(data, name, languages), companions or {}, languages)
        if not source.text or source.text.isspace():
            raise InputError(f"{name}: the file is empty")
        if recognition.is_json(source):
            content = Node(loads_stream(source.text, name), name)
            found = recognition.json_format(content, name)
        else:
            found, content = recognition.text_format(source), source
    reader = import_module(f"{__name__}.{_SHARED_READERS.get(found, found.replace('-', '_'))}")
    return Parsed(found, finished(reader.read(content), name))
