"""Removing a recording from everywhere."""

from app.store import recordings
from app.store.database import Database
from app.store.merging import tidy


def delete(database: Database, recording: str) -> None:
    with database.write() as connection:
        recordings.remove(connection, recording)
    tidy(database)
