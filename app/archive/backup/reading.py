"""Opening a backup, which anyone may have made: no name in it becomes a path, and no entry unpacks without bound."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import orjson
from pydantic import BaseModel, ValidationError

from saidwhen.app.archive.backup import format
from saidwhen.indexer.errors import InputError, MissingExtraError

Document = TypeVar("Document", bound=BaseModel)

# How zipfile, NumPy and the models' own readers say that they were given nonsense.
NONSENSE = (BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError, ArithmeticError)


class Backup:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._zip = ZipFile(path)
        except OSError as error:
            raise InputError(f"{path}: can't be read: {error.strerror}") from error
        except NONSENSE as error:
            raise InputError(f"{path} is not a file from `saidwhen export`, or it was cut short.") from error
        try:
            self.contents = self._contents()
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._zip.close()

    @contextmanager
    def blaming(self, entry: str) -> Iterator[None]:
        """What goes wrong inside is this entry's fault."""
        try:
            yield
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise InputError(f"{self._path}: {entry} is damaged: {place}: {first['msg']}") from error
        except MissingExtraError:
            raise
        except InputError as error:
            raise InputError(f"{self._path}: {entry}: {error}") from error
        except NONSENSE as error:
            raise InputError(f"{self._path}: {entry} is damaged: {str(error)[:200]}") from error

    def document(self, entry: str, kind: type[Document]) -> Document:
        return kind.model_validate(orjson.loads(self._whole(entry)))

    def has(self, entry: str) -> bool:
        return entry in self._zip.namelist()

    def arrays(self, entry: str) -> bytes:
        """NumPy's .npz, which is itself a ZIP file."""
        packed = self._whole(entry)
        with ZipFile(io.BytesIO(packed)) as inner:
            _check_bounded(*inner.infolist())
        return packed

    def stream(self, entry: str) -> IO[bytes]:
        if self._zip.getinfo(entry).compress_type != ZIP_STORED:
            raise InputError("it is compressed, and saidwhen stores media as it is.")
        return self._open(entry)

    def _whole(self, entry: str) -> bytes:
        _check_bounded(info := self._zip.getinfo(entry))
        with self._open(entry) as source:
            return source.read(info.file_size + 1)

    def _open(self, entry: str) -> IO[bytes]:
        try:
            return self._zip.open(entry)
        except OSError as error:  # a seek to where a damaged directory points
            raise BadZipFile(error.strerror) from error

    def _contents(self) -> format.BackupContents:
        refusal = InputError(f"{self._path} is not a file from `saidwhen export`.")
        entries = self._zip.infolist()
        # Entries that overlap would unpack to more than the file holds.
        is_plausible = sum(info.compress_size for info in entries) <= self._path.stat().st_size
        if not is_plausible or format.MANIFEST not in self._zip.namelist():
            raise refusal
        with self.blaming(format.MANIFEST):
            manifest = self.document(format.MANIFEST, format.Manifest)
        if manifest.format != format.FORMAT or manifest.contents.recordings > len(entries):
            raise refusal
        if manifest.version > format.VERSION:
            raise InputError(f"{self._path} was written by a newer saidwhen. Upgrade to import it.")
        return manifest.contents


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as backup, backup.open(format.MANIFEST) as manifest:
            return format.FORMAT.encode() in manifest.read(1000)
    except (OSError, KeyError, BadZipFile):
        return False


def _check_bounded(*entries: ZipInfo) -> None:
    if any(info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for info in entries):
        raise InputError("it is compressed in a way that saidwhen never writes.")
    if (size := sum(info.file_size for info in entries)) > format.MAX_ENTRY_BYTES:
        raise InputError(f"it unpacks to {size:,} bytes. The limit is {format.MAX_ENTRY_BYTES:,}.")
