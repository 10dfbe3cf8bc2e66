"""Recordings' audio and video: copies that are kept beside the database, for the page to play."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from saidwhen.app.store import media, recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.media import Media
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError, quoted

CHUNK_BYTES = 1024 * 1024
ABANDONED_SECONDS = 3600
OUR_FILE = re.compile(r"[0-9a-f]{32}(\.partial)?")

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


def attach_file(database: Database, recording: str, path: Path) -> Media:
    """Keep a copy of the file, in place of any that the recording had."""
    try:
        source = path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: can't be read: {error.strerror}") from error
    with source:
        return attach(database, recording, iter(partial(source.read, CHUNK_BYTES), b""), str(path))


def attach(database: Database, recording: str, chunks: Iterable[bytes], name: str) -> Media:
    """All or nothing. The file is whole and on disk before a row points to it. `name` is for messages."""
    with database.read() as connection:
        recordings.require(connection, recording)
    chunks, head = iter(chunks), b""
    while len(head) < SIGNATURE_BYTES and (chunk := next(chunks, None)) is not None:
        head += chunk
    kind = _media_type(head, name)
    folder = database.folder("media")
    path = folder / uuid4().hex
    incoming = path.with_suffix(".partial")
    try:
        with _explained(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with incoming.open("xb") as file:
                file.write(head)
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
                new = Media(path.name, kind, file.tell())
            with _lock(folder), database.write() as connection:
                old = media.write(connection, recordings.require(connection, recording)["key"], new)
                incoming.rename(path)
    finally:
        _remove(incoming)
    if old:
        _remove(folder / old.file)
    return new


def locate(database: Database, recording: str) -> tuple[Path, Media]:
    with database.read() as connection:
        found = media.find(connection, recordings.require(connection, recording)["key"])
    if found is None:
        raise _nothing_attached(recording)
    path = database.folder("media") / found.file
    if not OUR_FILE.fullmatch(found.file) or found.type not in SIGNATURES or not path.is_file():
        raise NotFoundError(f"The media of {quoted(recording)} is missing from the media folder. Attach it again.")
    return path, found


def detach(database: Database, recording: str) -> None:
    with database.write() as connection:
        if not media.remove(connection, recordings.require(connection, recording)["key"]):
            raise _nothing_attached(recording)
    sweep(database)


def sweep(database: Database) -> None:
    """Remove the files that no row points to, and what killed uploads left."""
    folder = database.folder("media")
    if not folder.is_dir():
        return
    with _explained(folder), _lock(folder):
        with database.read() as connection:
            live = media.files(connection)
        for path in folder.iterdir():
            with suppress(FileNotFoundError):
                if OUR_FILE.fullmatch(path.name) and path.name not in live and not _is_arriving(path):
                    path.unlink()


def _media_type(head: bytes, name: str) -> str:
    for kind, signature in SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if not head:
        raise InputError(f"{name} is empty.")
    raise InputError(
        f"{name} is not audio or video that a browser plays. Use WAV, MP3, FLAC, Ogg, AAC, AIFF, MP4 or WebM."
    )


def _is_arriving(path: Path) -> bool:
    return path.suffix == ".partial" and time.time() - path.stat().st_mtime < ABANDONED_SECONDS


def _lock(folder: Path) -> FileLock:
    """Keeps a sweep from coming between a file's arrival and its row's."""
    return FileLock(folder / "lock")


def _remove(path: Path) -> None:
    with suppress(OSError):  # the next sweep tries again
        path.unlink()


def _nothing_attached(recording: str) -> NotFoundError:
    return NotFoundError(f"The recording {quoted(recording)} has no audio or video.")


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{folder.name}: the media folder can't be written: {error.strerror}") from error
