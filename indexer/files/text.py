"""Files and uploads as text, however they were saved."""

import gzip
import io
import logging
import re
import stat
import zlib
from collections.abc import Sequence
from pathlib import Path

from saidwhen.indexer.errors import InputError, NotFoundError, TooLargeError, quoted

MAX_FILE_BYTES = 256 * 1024 * 1024

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Any other would spoil Windows-1252 files: cp1250 makes `Genève` into `Genčve`, and cp1255 takes the `é` of `café`.
CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1256", "cp932", "euc_jis_2004", "gb18030")

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_TEXT_BYTES = b"\t\n\r" + bytes([*range(0x20, 0x7F), *range(0x80, 0x100)])
# Near its start, a file may name its encoding, or say that it is a PDF.
_DECLARATION, _HEAD_BYTES = re.compile(rb"(?i)coding|charset|\A%PDF"), 4096

log = logging.getLogger(__name__)


class NotTextError(InputError):
    """A file holds something other than text."""


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path}: this is a folder, and a file is needed")
        _check_size(status.st_size, str(path))
        with path.open("rb") as file:
            # A pipe has no size until it is read.
            data = file.read() if stat.S_ISREG(status.st_mode) else file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise NotFoundError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: can't be read: {error.strerror}") from None
    _check_size(len(data), str(path))
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)


def gunzip(data: bytes, name: str) -> bytes:
    """The data unpacked if it is gzipped, and as it is otherwise."""
    if data.startswith(b"\x1f\x8b"):
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name}: the gzip data is damaged or cut short ({error})") from None
    _check_size(len(data), name)
    return data


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Text with no byte-order mark, NUL or terminal colours, whose lines all end in a line feed.

    `encoding` is that of files that are not in Unicode, so a folder may hold both.
    """
    data = gunzip(data, name)
    found = "utf-8" if _is_plainly_utf8(data) else _detected(data, [encoding] if encoding else CODE_PAGES)
    try:
        text = data.decode(found, "strict" if encoding else "replace") if found else None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise NotTextError(f"{name}, line {line}: this is not {found}. Give the file's real --encoding") from None
    if text is None or "\0" in text:
        raise NotTextError(f"{name}: this is not a text file. Save or export it as UTF-8 text")
    if not encoding and found not in UNICODE:
        log.warning("%r is not UTF-8, and was read as %s. If that is wrong, give its --encoding.", name, found)
    text = _TERMINAL_COLOUR.sub("", text.replace("\ufeff", ""))
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_encoding(name: str) -> str:
    import chardet

    try:
        chardet.detect(b"", include_encodings=[name], empty_input_encoding=None)
    except ValueError:
        raise InputError(f"{quoted(name)} is not a known encoding. Give one such as cp1250 or shift_jis.") from None
    return name


def _is_plainly_utf8(data: bytes) -> bool:
    """Most files are, and chardet takes longer to say so than they take to read."""
    if _DECLARATION.search(data, 0, _HEAD_BYTES) or data.translate(None, _TEXT_BYTES):
        return False
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _detected(data: bytes, pages: Sequence[str]) -> str | None:
    import chardet

    # Without line ends after it, a last `é` in Windows-1252 would pass for UTF-8 that was cut short.
    # With its escapes, coloured terminal output would pass for binary.
    return chardet.detect(
        data.replace(b"\x1b[", b" [") + b"\n\n",
        max_bytes=len(data) + 2,
        include_encodings=[*UNICODE, *pages],
        no_match_encoding=pages[0],
        compat_names=False,
    )["encoding"]


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB, unpacked. Split the file")
