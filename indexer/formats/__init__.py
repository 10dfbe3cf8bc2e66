"""Any recognizer's output, recognised from its content and read into transcripts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from saidwhen.indexer.files.text import decode, gunzip
from saidwhen.indexer.formats import docx, native, recognition, timed_json, vosk, whisper_cpp, yt_dlp
from saidwhen.indexer.formats.json_shapes import ANY, BY_NAME
from saidwhen.indexer.formats.json_text import Node, loads_stream, parse_json
from saidwhen.indexer.formats.labels import without_labels
from saidwhen.indexer.formats.text_file import EmptyFileError, TextFile, UnknownFormatError
from saidwhen.indexer.formats.tokens import check_pace, finished
from saidwhen.indexer.metadata import NO_METADATA, Metadata
from saidwhen.indexer.model.transcript import Transcript

__all__ = ["EmptyFileError", "Parsed", "UnknownFormatError", "native", "parse_json", "read", "yt_dlp"]

# Any other format is read by the module of its own name, or has a shape.
_SHARED_READERS = {"text": "plain_text"} | dict.fromkeys(("srt", "vtt", "sbv"), "captions")
_SHARED_READERS |= dict.fromkeys(("ass", "sami", "microdvd", "mpl2"), "subtitles")
_MAY_HOLD_LABELS = ("whisper", "whisper-cpp", "timed-text", "podcast", ANY.name)


class Parsed(NamedTuple):
    format: str
    transcripts: tuple[Transcript, ...]
    metadata: Metadata = NO_METADATA
    skipped: Sequence[str] = ()
    """What was left out of it, and why."""


def read(data: bytes, name: str, side_files: Mapping[str, bytes] | None = None, encoding: str | None = None) -> Parsed:
    """Read a file's bytes. `side_files` are by file name."""
    data = gunzip(data, name)
    recognition.refuse_binary_formats(data, name)
    text = docx.to_text(data, name) if docx.is_docx(data) else whisper_cpp.decode(data) or decode(data, name, encoding)
    source = TextFile(name, text, side_files or {}, encoding)
    if not text or text.isspace():
        raise EmptyFileError(f"{name}: the file is empty")
    with source.placing_errors():
        if recognition.is_json(source):
            parsed = _read_json(Node(loads_stream(text, name, vosk.as_json), name), name)
        else:
            found = recognition.text_format(source)
            parsed = Parsed(found, finished(_reader(found).read(source), name), skipped=source.skipped)
    if parsed.format in _MAY_HOLD_LABELS:
        own = (replace(it, tokens=tuple(without_labels(it.tokens) or it.tokens)) for it in parsed.transcripts)
        parsed = parsed._replace(transcripts=tuple(own))
    if parsed.format != "native":
        check_pace(max((it.tokens for it in parsed.transcripts), key=len), name)
    return parsed


def _read_json(root: Node, name: str) -> Parsed:
    found = recognition.json_format(root, name)
    if found == "native":
        return Parsed(found, finished(native.read(root), name), native.read_metadata(root))
    transcripts = timed_json.read(root, BY_NAME[found]) if found in BY_NAME else _reader(found).read(root)
    if not any(token.start is not None for it in transcripts for token in it.tokens):
        # It has the looks of one vendor's, and its times under other names.
        if timed_json.holds_timed_texts(root):
            found, transcripts = ANY.name, timed_json.read(root, ANY)
        elif any(it.tokens for it in transcripts):
            recognition.refuse_unread_times(root, found)
    return Parsed(found, finished(transcripts, name))


def _reader(found: str) -> ModuleType:
    return import_module(f"{__name__}.{_SHARED_READERS.get(found, found.replace('-', '_'))}")
