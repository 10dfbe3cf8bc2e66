"""Every recording's scores under a model, kept in a file so that each recording is spotted once.

The file is derived data. It knows recordings only by their keys and revisions.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from saidwhen.app.jobs.tracking import Jobs
from saidwhen.app.store import recordings
from saidwhen.app.store import topics as store
from saidwhen.app.store.database import Database
from saidwhen.app.store.home import make_private
from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.files.writing import written_whole
from saidwhen.search.topics.speech import Speech

Known = dict[tuple[int, int], Floats]
"""Scores by a recording's key and revision."""


class TopicScores(NamedTuple):
    recordings: list[str]
    """In order."""
    topics: list[str]
    values: Floats


def current_scores(
    database: Database,
    read_speeches: Callable[[], Mapping[str, Speech]],
    jobs: Jobs,
    name: str,
    only: Collection[str] | None,
) -> TopicScores:
    with database.read() as connection:
        header = store.require(connection, name)
        versions = recordings.versions(connection)
        path = database.home.folder("topics") / f"{header.stamp}.npz"
        known = _load(path)
        wanted = sorted(versions if only is None else versions.keys() & only)
        missing = [recording for recording in wanted if versions[recording] not in known]
        model = store.read_model(connection, header) if missing else None
    if model:
        # The speech is read last. A score from newer speech is then filed under the older revision, and not reused.
        speeches = read_speeches()
        missing = [recording for recording in missing if recording in speeches]
        with jobs.run("spot", name) as job:
            fresh = model.scores([speeches[recording] for recording in missing], job.report).astype(np.float32)
        known |= {versions[recording]: row for recording, row in zip(missing, fresh, strict=True)}
    live = {version: known[version] for version in versions.values() if version in known}
    if missing or len(live) < len(known):
        _save(path, live)
    rows = {it: live[versions[it]] for it in wanted if versions[it] in live}
    return TopicScores(list(rows), header.topics, np.array(list(rows.values())).reshape(-1, len(header.topics)))


def forget_old_scores(database: Database) -> None:
    """Remove the files of models that are gone."""
    files = list(database.home.folder("topics").glob("*.npz"))
    with database.read() as connection:
        stamps = {header.stamp for header in store.headers(connection)}
    for path in files:
        if path.stem not in stamps:
            with suppress(OSError):
                path.unlink()


def _load(path: Path) -> Known:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return dict(zip(map(tuple, arrays["versions"].tolist()), arrays["scores"], strict=True))
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return {}


def _save(path: Path, known: Known) -> None:
    """Where the disk is full or read-only, recordings are spotted again."""
    with suppress(OSError), written_whole(make_private(path.parent) / path.name) as file:
        np.savez(file, versions=np.array(list(known)), scores=np.array(list(known.values())))
