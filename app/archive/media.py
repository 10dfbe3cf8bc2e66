"""Recordings' audio and video: copies that are kept beside the database, or links, for the page to play."""

import filecmp
import logging
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from uuid import uuid4

from saidwhen.app.store import media, recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.home import make_private
from saidwhen.app.store.media import MediaFile
from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError, quoted

log = logging.getLogger(__name__)

CHUNK_BYTES = 1024 * 1024
ABANDONED_SECONDS = 24 * 3600
FILE_NAME = re.compile(r"[0-9a-f]{32,40}")

# What browsers play, by how it begins. filetype and puremagic both miss 8 kHz MP3, which telephone archives are in.
SIGNATURE_BYTES = 12
SIGNATURES = {
    "audio/wav": rb"(RIFF|RF64)....WAVE",
    "audio/flac": rb"fLaC",
    "audio/ogg": rb"OggS\x00",
    "audio/mpeg": rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]",
    "audio/aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "audio/aiff": rb"FORM....AIF[FC]",
    "audio/mp4": rb"\x00...ftypM4[AB] ",
    "video/mp4": rb"\x00...ftyp(?!hei|hev|avi[fs]|m[is]f1|crx)",  # those brands are pictures
    "video/webm": rb"\x1a\x45\xdf\xa3",
}


class MediaLibrary:
    """A file's name is recorded before it is written and after it is given up. No other file is ever removed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.home.folder("media")

    def attach(self, recording: str, file: str | os.PathLike[str], link_media: bool = False) -> MediaFile:
        """Keep a copy of the file, or only its path, in place of any media that the recording had."""
        try:
            source = Path(file).open("rb")  # noqa: SIM115
        except OSError as error:
            raise InputError(f"{file}: can't be read: {error.strerror}") from error
        with source:
            if link_media:
                return self._link(recording, Path(file), _media_type(source.read(SIGNATURE_BYTES), str(file)))
            return self.receive(recording, iter(partial(source.read, CHUNK_BYTES), b""), str(file))

    def is_copy(self, recording: str, file: Path | bytes) -> bool | None:
        """Whether the recording's media has this file's content. None if it has none."""
        try:
            own, _ = self.locate(recording)
            if isinstance(file, bytes):
                return own.stat().st_size == len(file) and own.read_bytes() == file
            return own.samefile(file) or filecmp.cmp(own, file, shallow=False)
        except (NotFoundError, OSError):
            return None

    def receive(self, recording: str, chunks: Iterable[bytes], name: str) -> MediaFile:
        """All or nothing. The file is whole and on disk before a row points to it. `name` is for messages."""
        with self._database.read_plainly() as connection:
            recordings.require(connection, recording)
        with self.reserved(1) as [file]:
            new = self.save(file, chunks, name)
            with self._database.write_plainly() as connection:
                media.write(connection, recordings.require(connection, recording)["key"], new)
        return new

    def locate(self, recording: str) -> tuple[Path, MediaFile]:
        with self._database.read_plainly() as connection:
            found = media.find(connection, recordings.require(connection, recording)["key"])
        if found is None:
            raise _nothing_attached(recording)
        path = self.folder / found.file
        if found.is_link:
            # Whatever lies there now is served only if it is still such media.
            with suppress(OSError, InputError), path.open("rb") as file:
                if (_media_type(file.read(SIGNATURE_BYTES), ""), path.stat().st_size) == (found.type, found.bytes):
                    return path, found
            raise MissingMediaError(
                f"The linked media of {quoted(recording)} has been moved or changed. Attach it again."
            )
        if not FILE_NAME.fullmatch(found.file) or found.type not in SIGNATURES or not path.is_file():
            raise MissingMediaError(f"The media of {quoted(recording)} is missing from its folder. Attach it again.")
        return path, found

    def detach(self, recording: str) -> None:
        with self._database.write_plainly() as connection:
            if not media.release(connection, recordings.require(connection, recording)["key"]):
                raise _nothing_attached(recording)
        self.sweep()

    @contextmanager
    def reserved(self, count: int) -> Iterator[list[str]]:
        """Names for new files. Those that no recording has taken by the end are removed."""
        files = [self._database.home.mark + uuid4().hex for _ in range(count)]
        with self._database.write_plainly() as connection:
            media.loosen(connection, files, time.time() + ABANDONED_SECONDS)
        try:
            yield list(files)
        finally:
            with suppress(StorageError):  # a later sweep takes them
                self.sweep(files)

    def save(self, file: str, chunks: Iterable[bytes], name: str) -> MediaFile:
        chunks, head = iter(chunks), b""
        while len(head) < SIGNATURE_BYTES and (chunk := next(chunks, None)) is not None:
            head += chunk
        kind, path = _media_type(head, name), self.folder / file
        try:
            make_private(self.folder)
            with open(path, "xb", opener=partial(os.open, mode=0o600)) as target:
                target.writelines(chain([head], chunks))
                target.flush()
                os.fsync(target.fileno())
            return MediaFile(file, kind, path.stat().st_size)
        except OSError as error:
            with suppress(OSError):  # on a full disk, the database could record nothing until it is gone
                path.unlink()
            raise StorageError(f"{self.folder.name}: the media folder can't be written: {error.strerror}") from error

    def _link(self, recording: str, file: Path, kind: str) -> MediaFile:
        if UNSTORABLE.search(str(path := file.resolve())) or not path.is_file() or path.parent == self.folder.resolve():
            raise InputError(f"{file}: only an ordinary file of your own, with a UTF-8 path, can be linked.")
        new = MediaFile(str(path), kind, path.stat().st_size)
        with self._database.write_plainly() as connection:
            media.write(connection, recordings.require(connection, recording)["key"], new)
        self.sweep()
        return new

    def sweep(self, abandoned: Sequence[str] = ()) -> None:
        """Remove the files that were given up, and what killed uploads left."""
        with self._database.read_to_write() as connection:
            if not media.expired(connection, abandoned):
                return
        with self._database.write_plainly() as connection:
            for file in media.expired(connection, abandoned):
                with suppress(OSError):  # the next sweep tries again
                    if not file.startswith(self._database.home.mark):
                        log.warning(
                            "%s stays, as another copy of this database may use it. If none does, remove it.",
                            self.folder / file,
                        )
                    elif FILE_NAME.fullmatch(file):
                        (self.folder / file).unlink(missing_ok=True)
                    media.forget(connection, file)


class MissingMediaError(NotFoundError):
    """A recording has media, but the file is gone."""


def _media_type(head: bytes, name: str) -> str:
    for kind, signature in SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if not head:
        raise InputError(f"{name} is empty.")
    raise InputError(
        f"{name} is not audio or video that a browser plays. Use WAV, MP3, FLAC, Ogg, AAC, AIFF, MP4 or WebM."
    )


def _nothing_attached(recording: str) -> NotFoundError:
    return NotFoundError(f"The recording {quoted(recording)} has no audio or video.")
