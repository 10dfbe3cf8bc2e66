"""Which recordings are about which topics."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection

from saidwhen.app.store import recordings
from saidwhen.app.store import topics as store
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.shelf import Shelf
from saidwhen.app.topics.scores import current_scores
from saidwhen.indexer.errors import NotFoundError, quoted
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.names import folded
from saidwhen.search.topics.model import accepted

SCORE_DIGITS = 6


class Spot(NamedTuple):
    recording: str
    topic: str
    score: float
    accepted: bool


class Spots(NamedTuple):
    recordings: int
    """How many were scored."""
    total: int
    spots: list[Spot]


def spot(
    database: Database,
    shelf: Shelf,
    name: str,
    only: Sequence[str] = (),
    weaker: bool = False,
    topic: str | None = None,
    page: slice = slice(None),
    on_progress: Progress = no_progress,
) -> Spots:
    """Recording after recording, each one's best topic first. For one `topic`, its best recording comes first."""
    with database.read() as connection:
        store.require(connection, name)
        for recording in only:
            recordings.require(connection, recording)
    scores = current_scores(database, shelf, name, set(only) or None, on_progress)
    taken = accepted(scores.values)
    listed = taken | weaker
    if topic is not None:
        listed &= np.arange(len(scores.topics)) == _column(name, scores.topics, topic)
    rows, columns = np.nonzero(listed)
    order = np.lexsort((-scores.values[rows, columns], rows * (topic is None)))[page]
    spots = [
        # Significant digits, so that unlikely recordings keep their order.
        Spot(
            scores.recordings[row],
            scores.topics[column],
            float(f"{scores.values[row, column]:.{SCORE_DIGITS}g}"),
            bool(taken[row, column]),
        )
        for row, column in zip(rows[order], columns[order], strict=True)
    ]
    return Spots(len(scores.recordings), len(rows), spots)


_answers: WeakKeyDictionary[Database, tuple[int, dict[tuple[str, str], frozenset[str]]]] = WeakKeyDictionary()


def recordings_about(database: Database, shelf: Shelf, topic: str) -> set[str]:
    """Those that the model accepts for a topic, and those labelled with it.

    `topic` is MODEL/TOPIC, or just the topic's name if only one model has it.
    """
    with database.read() as connection:
        name, topic = _resolve(connection, topic)
        current = generation(connection)
        answered, answers = _answers.get(database, (current, {}))
        if answered == current and (name, topic) in answers:
            return set(answers[name, topic])
        found = {recording for recording, label in store.read_labels(connection, name) if label == topic}
    scores = current_scores(database, shelf, name)
    rows = np.flatnonzero(accepted(scores.values[:, _column(name, scores.topics, topic)]))
    found |= {scores.recordings[row] for row in rows}
    _answers[database] = current, (answers if answered == current else {}) | {(name, topic): frozenset(found)}
    return found


def _column(name: str, topics: Sequence[str], asked: str) -> int:
    for column, topic in enumerate(topics):
        if folded(topic) == folded(asked):
            return column
    raise NotFoundError(f"The model {quoted(name)} has no topic {quoted(asked)}. It has {_listed(topics)}.")


def _resolve(connection: Connection, asked: str) -> tuple[str, str]:
    pairs = [(header.name, topic) for header in store.headers(connection) for topic in header.topics]
    model, _, rest = asked.partition("/")
    # A topic's own name may hold a slash.
    found = [(name, topic) for name, topic in pairs if name == model and folded(topic) == folded(rest)]
    found = found or [(name, topic) for name, topic in pairs if folded(topic) == folded(asked)]
    if len(found) == 1:
        return found[0]
    choices = _listed([f"{name}/{topic}" for name, topic in found or pairs])
    if found:
        raise NotFoundError(f"Several models have the topic {quoted(asked)}. Name one of {choices}.")
    advice = f"The topics are {choices}." if pairs else "Make a model with `saidwhen topics train`."
    raise NotFoundError(f"There is no topic {quoted(asked)}. {advice}")


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:10])) + (f" and {len(names) - 10:,} more" if names[10:] else "")
