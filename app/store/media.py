"""Which file holds each recording's audio or video, and which files may be removed."""

import time
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from saidwhen.app.store.plain import AnyConnection, all_rows, delete, insert


class MediaFile(NamedTuple):
    file: str
    """Its name in the database's media folder, or the absolute path of a user's file that is only linked."""
    type: str
    bytes: int

    @property
    def is_link(self) -> bool:
        return PurePath(self.file).is_absolute()


def find(connection: AnyConnection, key: int) -> MediaFile | None:
    rows = all_rows(connection, "SELECT file, type, bytes FROM media WHERE recording = :key", key=key)
    return MediaFile(*rows[0]) if rows else None


def write(connection: AnyConnection, key: int, new: MediaFile) -> None:
    release(connection, key)
    forget(connection, new.file)
    insert(connection, "media", [new._asdict() | {"recording": key}])


def release(connection: AnyConnection, key: int) -> bool:
    """Leave a recording's file to the next sweep. False if it had none."""
    if old := find(connection, key):
        delete(connection, "media", recording=key)
        loosen(connection, [] if old.is_link else [old.file], 0)
    return old is not None


def loosen(connection: AnyConnection, files: Sequence[str], expires: float) -> None:
    insert(connection, "loose_media", ({"file": file, "expires": expires} for file in files))


def expired(connection: AnyConnection, abandoned: Sequence[str]) -> list[str]:
    """The loose files whose time is up, and those of `abandoned` that no recording took."""
    given_up, loose = set(abandoned), all_rows(connection, "SELECT file, expires FROM loose_media")
    return [file for file, time_up in loose if time_up < time.time() or file in given_up]


def forget(connection: AnyConnection, file: str) -> None:
    delete(connection, "loose_media", file=file)
