"""The native JSON, described for OpenAPI. indexer.formats.native reads it, and much faster than these models would."""

from pydantic import BaseModel, Field

from saidwhen.indexer.model.transcript import Kind


class JsonAlternative(BaseModel):
    text: str
    confidence: float | None = None
    phonemes: list[str] | None = None


class JsonToken(JsonAlternative):
    """A word, a subword or a whole sentence."""

    start: float | None = None
    end: float | None = None
    acoustic_score: float | None = None
    lm_score: float | None = None
    speaker: str | None = None
    posteriors: str | None = None
    looped: bool | None = None
    alternatives: list[JsonAlternative] = []


class JsonOutput(BaseModel):
    recognizer: str | None = None
    kind: Kind | None = None
    rank: int = Field(1, ge=1, description="Its place in an n-best list.")
    channel: str | None = None
    tokens: list[JsonToken]


class NativeJson(BaseModel):
    recording: str
    language: str | None = None
    metadata: dict[str, str | None] = {}
    outputs: list[JsonOutput] = Field(min_length=1)


EXAMPLE = {
    "recording": "bulletin",
    "language": "en",
    "outputs": [
        {"recognizer": "alder", "tokens": [{"text": "the road to took toy act took", "start": 0.4, "end": 2.9}]},
        {"recognizer": "birch", "tokens": [{"text": "The road to Tuck Toyak talk."}]},
    ],
}
