"""What topic models there are, and why they decide as they do."""

from typing import Any

from pydantic import BaseModel, Field

from saidwhen.search.topics import reasons
from saidwhen.search.topics.options import Method


class TopicPlace(BaseModel):
    words: str = Field(description="The words in which the sequence was heard.", examples=["wind farm"])
    recording: str = Field(examples=["call1"])
    channel: str = Field(examples=["1"])
    start: float = Field(description="Seconds from the start of the recording.", examples=[61.42])
    end: float = Field(examples=[61.9])
    timed: bool = Field(description="False where no recognizer gave times, so that they are estimated.")
    context: str = Field(examples=["we opened a second wind farm in the spring"])


class TopicReason(TopicPlace):
    phonemes: str = Field(examples=["N D F AA R"])
    weight: float = Field(description="From 0 to 1, relative to the topic's first reason.", examples=[0.8])
    count: int = Field(description="Its occurrences in the examples that were read.", examples=[14])
    elsewhere: list[TopicPlace] = Field(description="A few more places where it was heard.")


class Topic(BaseModel):
    name: str = Field(examples=["energy"])
    examples: list[str] = Field(description="The recordings labelled with it.", examples=[["call1", "call2", "call3"]])
    reasons: list[TopicReason] = Field(description="The most telling first.")


class _Model(BaseModel):
    name: str = Field(examples=["sectors"])
    method: Method
    options: dict[str, Any] = Field(examples=[{"longest": 4}])
    languages: list[str] = Field(description="Recordings in other languages score 0.", examples=[["en"]])
    lexicon: int = Field(description="How many sequences it listens for.", examples=[4310])
    labelled: int = Field(description="How many of its labelled recordings are still in the archive.", examples=[6])


class TopicModelSummary(_Model):
    topics: list[str] = Field(examples=[["energy", "retail"]])


class TopicModelDetail(_Model):
    topics: list[Topic]
    background: list[str] = Field(description="The recordings labelled as about none of the topics.")


def to_reason(reason: reasons.Reason) -> TopicReason:
    return TopicReason(
        **reason.places[0]._asdict(),
        phonemes=reason.phonemes,
        weight=round(reason.weight, 3),
        count=reason.occurrences,
        elsewhere=[TopicPlace(**place._asdict()) for place in reason.places[1:]],
    )
