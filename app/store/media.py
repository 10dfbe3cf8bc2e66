"""Which file holds each recording's audio or video, and which files may be removed."""

import time
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from saidwhen.app.store.schema import loose_media, media


class MediaFile(NamedTuple):
    file: str
    """Its name in the database's media folder, or the absolute path of a user's file that is only linked."""
    type: str
    bytes: int

    @property
    def is_link(self) -> bool:
        return PurePath(self.file).is_absolute()


def find(connection: Connection, key: int) -> MediaFile | None:
    row = connection.execute(select(media.c.file, media.c.type, media.c.bytes).where(media.c.recording == key)).first()
    return MediaFile(*row) if row else None


def write(connection: Connection, key: int, new: MediaFile) -> None:
    release(connection, key)
    forget(connection, new.file)
    connection.execute(insert(media).values(recording=key, **new._asdict()))


def release(connection: Connection, key: int) -> bool:
    """Leave a recording's file to the next sweep. False if it had none."""
    if old := find(connection, key):
        connection.execute(delete(media).where(media.c.recording == key))
        loosen(connection, [] if old.is_link else [old.file], 0)
    return old is not None


def loosen(connection: Connection, files: Sequence[str], expires: float) -> None:
    if files:
        connection.execute(insert(loose_media), [{"file": file, "expires": expires} for file in files])


def expired(connection: Connection, abandoned: Sequence[str]) -> list[str]:
    """The loose files whose time is up, and those of `abandoned` that no recording took."""
    given_up = set(abandoned)
    return [
        file for file, time_up in connection.execute(select(loose_media)) if time_up < time.time() or file in given_up
    ]


def forget(connection: Connection, file: str) -> None:
    connection.execute(delete(loose_media).where(loose_media.c.file == file))
