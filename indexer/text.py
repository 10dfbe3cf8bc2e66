"""Files and uploads as text, however they were saved."""

import gzip
import io
import stat
import zlib
from collections.abc import Collection
from pathlib import Path

from indexer.errors import InputError, NotFoundError, TooLargeError

MAX_FILE_BYTES = 256 * 1024 * 1024

# What editors and spreadsheets write, and the encodings of Julius's and NIST's older kits.
# Each further candidate makes more Windows-1252 files come out wrong.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp932", "euc_jis_2004", "gb18030"),
)
# So other Windows code pages are candidates only for the languages that are written in them.
CODE_PAGES = {
    **dict.fromkeys(("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq"), ("cp1250",)),
    **dict.fromkeys(("be", "bg", "mk", "ru", "uk"), ("cp1251",)),
    **dict.fromkeys(("et", "lt", "lv"), ("cp1257",)),
    **dict.fromkeys(("ar", "fa", "ur"), ("cp1256",)),
    **{"sr": ("cp1250", "cp1251"), "el": ("cp1253",), "tr": ("cp1254",), "he": ("cp1255",)},
}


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


def read_text(path: Path, languages: Collection[str] = ()) -> str:
    return decode(read_bytes(path), str(path), languages)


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


def decode(data: bytes, name: str, languages: Collection[str] = ()) -> str:
    """Text with no byte-order mark and no NUL, whose lines all end in a line feed. It may be in these languages."""
    import chardet

    data = gunzip(data, name)
    encodings = [*ENCODINGS, *(page for language in languages for page in CODE_PAGES.get(language, ()))]
    # Without line ends after it, a last `é` in Windows-1252 would pass for UTF-8 that was cut short.
    guess = chardet.detect(data + b"\n\n", include_encodings=encodings, max_bytes=len(data) + 2, compat_names=False)
    if guess["encoding"] is None or "\0" in (text := data.decode(guess["encoding"], "replace")):
        raise NotTextError(f"{name}: this is not a text file. Save or export it as UTF-8 text")
    text = text.replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB, unpacked. Split the file")
