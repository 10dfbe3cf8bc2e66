"""Every recording's scores under a model, kept in a file so that each recording is spotted once.

The file is derived data. It knows recordings only by their keys and revisions.
"""

import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from sqlalchemy import Row, select

from saidwhen.app.store import topics as store
from saidwhen.app.store.database import Database
from saidwhen.app.store.schema import recordings
from saidwhen.app.store.shelf import Shelf
from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.topics.speech import speeches_of

Known = dict[tuple[int, int], Floats]
"""Scores by a recording's key and revision."""


class Scores(NamedTuple):
    recordings: list[str]
    """In order."""
    topics: list[str]
    values: Floats


def current_scores(
    database: Database,
    shelf: Shelf,
    name: str,
    only: Collection[str] | None = None,
    on_progress: Progress = no_progress,
) -> Scores:
    with database.read() as connection:
        header = store.require(connection, name)
        rows = connection.execute(select(recordings.c.id, recordings.c.key, recordings.c.revision))
        versions = {recording: (key, revision) for recording, key, revision in rows}
        path = database.folder("topics") / f"{header.stamp}.npz"
        known = _load(path)
        wanted = sorted(versions if only is None else versions.keys() & only)
        missing = [recording for recording in wanted if versions[recording] not in known]
        model = store.read_model(connection, header) if missing else None
    if model:
        # The shelf is read last. A score from newer speech is then filed under the older revision, and not reused.
        speeches = speeches_of(shelf.engine().scopes)
        missing = [recording for recording in missing if recording in speeches]
        fresh = model.scores([speeches[recording] for recording in missing], on_progress).astype(np.float32)
        known |= {versions[recording]: row for recording, row in zip(missing, fresh, strict=True)}
    live = {version: known[version] for version in versions.values() if version in known}
    if missing or len(live) < len(known):
        _save(path, live)
    return _to_scores(header, {it: live[versions[it]] for it in wanted if versions[it] in live})


def forget_old_scores(database: Database) -> None:
    """Remove the files of models that are gone."""
    files = list(database.folder("topics").glob("*.npz"))
    with database.read() as connection:
        stamps = {header.stamp for header in store.headers(connection)}
    for path in files:
        if path.stem not in stamps:
            with suppress(OSError):
                path.unlink()


def _to_scores(header: Row, rows: dict[str, Floats]) -> Scores:
    return Scores(list(rows), header.topics, np.array(list(rows.values())).reshape(-1, len(header.topics)))


def _load(path: Path) -> Known:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return dict(zip(map(tuple, arrays["versions"].tolist()), arrays["scores"], strict=True))
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return {}


def _save(path: Path, known: Known) -> None:
    """Where the disk is full or read-only, recordings are spotted again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            whole = Path(folder, path.name)
            np.savez(whole, versions=np.array(list(known)), scores=np.array(list(known.values())))
            whole.replace(path)
