"""Which recordings are about which topics."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy import Row

from saidwhen.app.archive.topics.scores import TopicScores
from saidwhen.indexer.errors import NotFoundError, quoted, some_of
from saidwhen.search.names import folded
from saidwhen.search.topics.model import accepted

SCORE_DIGITS = 6


class Spot(BaseModel):
    recording: str = Field(examples=["call7"])
    topic: str = Field(examples=["energy"])
    score: float = Field(description="From 0 to 1. With the method `auto`, a probability.", examples=[0.93])
    accepted: bool


class Spots(BaseModel):
    model: str = Field(examples=["sectors"])
    recordings: int = Field(description="How many recordings were scored.", examples=[40])
    total: int = Field(description="The rows on all pages.", examples=[1])
    spots: list[Spot]


def to_spots(name: str, scores: TopicScores, weaker: bool, topic: str | None, page: slice) -> Spots:
    taken = accepted(scores.values)
    listed = taken | weaker
    if topic is not None:
        if not any(is_asked := [folded(it) == folded(topic) for it in scores.topics]):
            known = some_of(scores.topics)
            raise NotFoundError(f"The model {quoted(name)} has no topic {quoted(topic)}. It has {known}.")
        listed &= is_asked
    rows, columns = np.nonzero(listed)
    order = np.lexsort((-scores.values[rows, columns], rows * (topic is None)))[page]
    spots = [
        Spot(
            recording=scores.recordings[row],
            topic=scores.topics[column],
            score=float(f"{scores.values[row, column]:.{SCORE_DIGITS}g}"),  # so that unlikely ones keep their order
            accepted=bool(taken[row, column]),
        )
        for row, column in zip(rows[order], columns[order], strict=True)
    ]
    return Spots(model=name, recordings=len(scores.recordings), total=len(rows), spots=spots)


def resolve(headers: Sequence[Row], asked: str) -> tuple[str, str]:
    """The model and the topic that a user means."""
    pairs = [(header.name, topic) for header in headers for topic in header.topics]
    model, _, rest = asked.partition("/")
    # A topic's own name may hold a slash.
    found = [(name, topic) for name, topic in pairs if name == model and folded(topic) == folded(rest)]
    found = found or [(name, topic) for name, topic in pairs if folded(topic) == folded(asked)]
    if len(found) == 1:
        return found[0]
    choices = some_of([f"{name}/{topic}" for name, topic in found or pairs])
    if found:
        raise NotFoundError(f"Several models have the topic {quoted(asked)}. Name one of {choices}.")
    advice = f"The topics are {choices}." if pairs else "Train a model first (saidwhen topics train)."
    raise NotFoundError(f"There is no topic {quoted(asked)}. {advice}")
