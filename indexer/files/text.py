"""Files and uploads as text, however they were saved."""

import gzip
import io
import re
import stat
import zlib
from collections.abc import Collection
from pathlib import Path

from saidwhen.indexer.errors import InputError, NotFoundError, TooLargeError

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
# The letters of those in Latin script that Windows-1252 lacks.
OWN_LETTERS = {
    **dict.fromkeys(("bs", "hr", "sl", "sr"), "čćđ"),
    **{"cs": "čďěňřťů", "sk": "čďĺľňŕť", "pl": "ąćęłńśźż", "hu": "őű", "ro": "ăşţ", "tr": "ğışİ", "et": "šž"},
    **{"lt": "ąčęėįšųūž", "lv": "āčēģīķļņšūž"},
}
# What other code pages look like in Windows-1252: a run of accented letters, or a sign inside a word.
GARBLED = re.compile(r"[\xc0-\xff]{3}|[^\W\d_][£¥³¹¼¾¿¯][^\W\d_]|\ufffd")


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
    data = gunzip(data, name)
    pages = [page for language in languages for page in CODE_PAGES.get(language, ())]
    encoding = _guess(data, [*ENCODINGS, *pages])
    if encoding and encoding in pages and not _is_borne_out(data, encoding, languages):
        encoding = _guess(data, ENCODINGS)
    if encoding is None or "\0" in (text := data.decode(encoding, "replace")):
        raise NotTextError(f"{name}: this is not a text file. Save or export it as UTF-8 text")
    text = text.replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _guess(data: bytes, encodings: Collection[str]) -> str | None:
    import chardet

    # Without line ends after it, a last `é` in Windows-1252 would pass for UTF-8 that was cut short.
    guess = chardet.detect(data + b"\n\n", include_encodings=encodings, max_bytes=len(data) + 2, compat_names=False)
    return guess["encoding"]


def _is_borne_out(data: bytes, page: str, languages: Collection[str]) -> bool:
    """A few letters can't tell `Genève` from `Genčve`, so a code page needs more than the detector's word."""
    if GARBLED.search(data.decode("cp1252", "replace")):
        return True
    text = data.decode(page, "replace")
    own = {letter for it in languages if page in CODE_PAGES.get(it, ()) for letter in OWN_LETTERS.get(it, "")}
    return CODE_PAGES.keys() >= set(languages) and not own.isdisjoint(text + text.lower())


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB, unpacked. Split the file")
