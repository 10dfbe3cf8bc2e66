"""Removing a recording from everywhere."""

import logging

from saidwhen.app import media
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.merging import tidy
from saidwhen.indexer.errors import StorageError

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10


def delete(database: Database, recording: str) -> None:
    with database.write() as connection:
        recordings.remove(connection, recording)
    try:
        cause = "" if clean_up(database, PATIENCE_SECONDS) else "another program is still reading them"
    except StorageError as error:
        cause = str(error)
    if cause:
        log.warning("The recording is deleted, but traces stay on disk until the next delete or `serve`: %s", cause)


def clean_up(database: Database, seconds: float = 0) -> bool:
    """Clear what was deleted or replaced from the media, the blocks and the WAL. False if the WAL stayed in use."""
    media.sweep(database)
    tidy(database)
    return database.forget_old_pages(seconds)
