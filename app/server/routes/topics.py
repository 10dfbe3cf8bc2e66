"""/topics"""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from saidwhen.app.archive.topics.describing import TopicModelDetail, TopicModelSummary
from saidwhen.app.archive.topics.labelling import Label
from saidwhen.app.archive.topics.spotting import Spots
from saidwhen.app.server.routes import TheArchive
from saidwhen.search.topics.labels import BACKGROUND
from saidwhen.search.topics.options import LONGEST_SEQUENCE, MOST_SEQUENCES, Method, Options, Weighting

router = APIRouter(tags=["topics"])

Name = Annotated[str, Path(description="The model's name.", examples=["sectors"])]


class TopicLabel(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    recording: str
    topic: str | None = Field(description=f"null or `{BACKGROUND}` for a recording about none of the topics.")


class TopicTraining(BaseModel):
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


class TrainingProgress(BaseModel):
    name: str = Field(examples=["sectors"])
    progress: float = Field(description="From 0 to 1.", examples=[0.4])


class TopicModels(BaseModel):
    models: list[TopicModelSummary]
    training: list[TrainingProgress] = Field(description="The models that this process is training now.")


class SpotChoices(BaseModel):
    recording: list[str] = Field([], description="Spot these recordings only. It may be repeated.")
    topic: str | None = Field(None, description="List this topic only, with its best recording first.")
    all: bool = Field(False, description="Also list the topics that are not accepted.")
    limit: int | None = Field(None, ge=1, le=2**53, description="Rows on a page. Without it, there is one page.")
    offset: int = Field(0, ge=0, le=2**53)


@router.get("/topics")
def list_topic_models(archive: TheArchive) -> TopicModels:
    """The topic models, in the order of their names."""
    training = [
        TrainingProgress(name=job.name, progress=job.done / max(1, job.total)) for job in archive.jobs.running("train")
    ]
    return TopicModels(models=archive.topics.models(), training=training)


@router.put("/topics/{name}")
def train_topic_model(archive: TheArchive, name: Name, asked: TopicTraining) -> TopicModelDetail:
    """Train a model from labelled recordings. It replaces an earlier one of this name, unless training fails.

    The reply comes when the model is stored. Until then, `GET /jobs` shows the progress.
    """
    options = Options.of(asked.method, **asked.model_dump(exclude={"labels", "method"}))
    return archive.topics.train(name, asked.given(), asked.method, options)


@router.get("/topics/{name}")
def get_topic_model(archive: TheArchive, name: Name) -> TopicModelDetail:
    """A model's topics, each with its examples and its most telling sequences."""
    return archive.topics.describe(name)


@router.delete("/topics/{name}", status_code=204)
def delete_topic_model(archive: TheArchive, name: Name) -> None:
    """Remove a model and its labels. The recordings stay."""
    archive.topics.delete(name)


@router.get("/topics/{name}/spot")
def spot_topics(archive: TheArchive, name: Name, asked: Annotated[SpotChoices, Query()]) -> Spots:
    """The topics that each recording is about, in the order of the recordings' ids."""
    page = slice(asked.offset, asked.limit and asked.offset + asked.limit)
    return archive.topics.spot(name, asked.recording, asked.all, asked.topic, page)
