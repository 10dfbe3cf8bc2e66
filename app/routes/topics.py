"""/topics"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from saidwhen.app import topics
from saidwhen.app.archive import Archive
from saidwhen.app.routes import TheArchive
from saidwhen.app.topics.describing import TopicModel, TopicModelSummary
from saidwhen.app.topics.labelling import Label
from saidwhen.indexer.errors import ConflictError, quoted
from saidwhen.indexer.parallel import Progress
from saidwhen.search.topics.labels import BACKGROUND
from saidwhen.search.topics.options import LONGEST_SEQUENCE, MOST_SEQUENCES, Method, Options, Weighting

router = APIRouter(tags=["topics"])

# Each takes a thread that searches would use, and much memory.
MOST_TRAININGS = 4

Name = Annotated[str, Path(description="The model's name.", examples=["sectors"])]


class TopicLabel(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    recording: str
    topic: str | None = Field(description=f"null or `{BACKGROUND}` for a recording about none of the topics.")


class TopicLesson(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        json_schema_extra={
            "examples": [
                {"labels": {f"call{n}": "energy" if n < 4 else "retail" for n in range(1, 7)}},
                {
                    "labels": [{"recording": f"call{n}", "topic": "energy" if n < 4 else None} for n in range(1, 7)],
                    "method": "enwn",
                    "longest": 3,
                },
            ]
        },
    )

    labels: Annotated[
        Annotated[list[TopicLabel], Tag("list")] | Annotated[dict[str, str | list[str] | None], Tag("object")],
        Discriminator(lambda labels: "object" if isinstance(labels, dict) else "list"),
        Field(description="A list of labels, or each recording's topic or topics."),
    ]
    method: Method = Method.AUTO
    longest: int | None = Field(None, ge=1, le=LONGEST_SEQUENCE, description="The longest sequence, in phonemes.")
    least_count: int | None = Field(None, ge=1, le=10**9, description="How often a sequence must occur.")
    sequences: int | None = Field(None, ge=1, le=MOST_SEQUENCES, description="The most sequences kept for a topic.")
    two_way: bool | None = Field(None, description="Pool all other topics into one class.")
    weighting: Weighting | None = Field(None, description="Weigh frequencies by usefulness.")

    def given(self) -> list[Label]:
        if isinstance(self.labels, list):
            pairs = [(label.recording, label.topic) for label in self.labels]
        else:
            listed = {name: own if isinstance(own, list) else [own] for name, own in self.labels.items()}
            pairs = [(recording, topic) for recording, own in listed.items() for topic in own or [BACKGROUND]]
        return [Label(recording, BACKGROUND if topic is None else topic) for recording, topic in pairs]


class Training(BaseModel):
    name: str = Field(examples=["sectors"])
    progress: float = Field(description="From 0 to 1.", examples=[0.4])


class TopicModels(BaseModel):
    models: list[TopicModelSummary]
    training: list[Training] = Field(description="The models that this process is training now.")


class SpotChoices(BaseModel):
    recording: list[str] = Field([], description="Spot these recordings only. It may be repeated.")
    topic: str | None = Field(None, description="List this topic only, with its best recording first.")
    all: bool = Field(False, description="Also list the topics that are not accepted.")
    limit: int | None = Field(None, ge=1, le=2**53, description="Rows on a page. Without it, there is one page.")
    offset: int = Field(0, ge=0, le=2**53)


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


@router.get("/topics")
def list_topic_models(archive: TheArchive) -> TopicModels:
    """The topic models, in the order of their names."""
    with _lock:
        training = [Training(name=name, progress=share) for name, share in _trainings.get(archive, {}).items()]
    return TopicModels(models=topics.list_models(archive.database), training=training)


@router.put("/topics/{name}")
def train_topic_model(archive: TheArchive, name: Name, lesson: TopicLesson) -> TopicModel:
    """Train a model from labelled recordings. It replaces an earlier one of this name, unless training fails.

    The reply comes when the model is stored. Until then, `GET /topics` shows the progress.
    """
    options = Options.of(lesson.method, **lesson.model_dump(exclude={"labels", "method"}))
    with _training(archive, name) as report:
        topics.train(archive.database, archive.shelf, name, lesson.given(), lesson.method, options, report)
        return topics.describe(archive.database, archive.shelf, name)


@router.get("/topics/{name}")
def get_topic_model(archive: TheArchive, name: Name) -> TopicModel:
    """A model's topics, each with its examples and its most telling sequences."""
    return topics.describe(archive.database, archive.shelf, name)


@router.delete("/topics/{name}", status_code=204)
def delete_topic_model(archive: TheArchive, name: Name) -> None:
    """Remove a model and its labels. The recordings stay."""
    topics.delete(archive.database, name)


@router.get("/topics/{name}/spot")
def spot_topics(archive: TheArchive, name: Name, asked: Annotated[SpotChoices, Query()]) -> Spots:
    """The topics that each recording is about, in the order of the recordings' ids."""
    page = slice(asked.offset, asked.limit and asked.offset + asked.limit)
    found = topics.spot(archive.database, archive.shelf, name, asked.recording, asked.all, asked.topic, page)
    spots = [Spot(**spot._asdict()) for spot in found.spots]
    return Spots(model=name, recordings=found.recordings, total=found.total, spots=spots)


_lock = threading.Lock()
_trainings: WeakKeyDictionary[Archive, dict[str, float]] = WeakKeyDictionary()


@contextmanager
def _training(archive: Archive, name: str) -> Iterator[Progress]:
    with _lock:
        shares = _trainings.setdefault(archive, {})
        if name in shares:
            raise ConflictError(f"The model {quoted(name)} is being trained. Try again when that is done.")
        if len(shares) >= MOST_TRAININGS:
            raise ConflictError(f"{MOST_TRAININGS} models are being trained, which is the limit. Try again soon.")
        shares[name] = 0
    try:
        yield lambda done, total: shares.update({name: done / total})
    finally:
        with _lock:
            del shares[name]
