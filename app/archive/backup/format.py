"""The backup: a ZIP file of these entries, numbered from 1. docs/service.md describes it."""

from typing import Annotated, Any
from uuid import UUID

from pydantic import BaseModel, Field, JsonValue

from saidwhen.app.archive.preparing import MAX_NAME_CHARACTERS
from saidwhen.app.archive.watchlists import MAX_CURSOR
from saidwhen.app.archive.watchlists.recorded import KeptHit
from saidwhen.search.marks import Verdict
from saidwhen.search.topics.options import Method

FORMAT = "saidwhen backup"
# Every later release must import every earlier version.
VERSION = 2

MANIFEST = "manifest.json"
LEXICON = "lexicon.json"
MARKS = "marks.json"
CURSORS = "cursors.json"
WATCHLIST = "watchlists/{}.json"
CLASSIFIER = "classifiers/{}.json"
RECORDING = "recordings/{}.json"
MEDIA = "media/{}"
TOPIC_MODEL = "topics/{}.json"
TOPIC_ARRAYS = "topics/{}.npz"

# Media is streamed. Any other entry is read whole, and may unpack to this much.
MAX_ENTRY_BYTES = 1024**3

Text = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
Name = Annotated[Text, Field(min_length=1, max_length=MAX_NAME_CHARACTERS)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Cursor = Annotated[int, Field(ge=0, lt=MAX_CURSOR)]
UnixTime = Annotated[float, Field(ge=0, lt=2**36)]


class BackupContents(BaseModel):
    recordings: Count = 0
    media: Count = 0
    pronunciations: Count = 0
    marks: Count = 0
    watchlists: Count = 0
    classifiers: Count = 0
    topic_models: Count = 0


class Manifest(BaseModel):
    format: str
    version: int
    contents: BackupContents = Field(default_factory=BackupContents)


class SavedClassifier(BaseModel):
    digest: Name
    classifier: dict[str, JsonValue]


class SavedRecording(BaseModel):
    """The native JSON, with more keys."""

    recording: Name
    language: Name
    recipe: dict[str, JsonValue]
    media_type: str | None
    outputs: Any
    metadata: dict[str, str] = {}
    fields_from_files: list[str] = []
    speakers: dict[str, str] = {}


class SavedTerm(BaseModel):
    language: str
    term: str
    pronunciations: list[str]


class SavedLexicon(BaseModel):
    entries: list[SavedTerm]


class SavedMark(BaseModel):
    id: str
    heard: str
    verdict: Verdict


class SavedMarks(BaseModel):
    marks: list[SavedMark]


class SavedCursors(BaseModel):
    last: Cursor
    delivered: Cursor


class SavedWatchlist(BaseModel):
    name: Name
    stamp: UUID
    entries: list[tuple[Text, bool, Count]]
    """Text, whether it is a plain term, and the edition that added it."""
    filters: dict[str, JsonValue]
    edition: Count
    printed: Cursor
    read: Cursor
    recordings: list[tuple[str, bool, Text, Count | None]]
    """Id, whether it is searched as it is now, what the filters left of it, and the first edition after it."""
    hits: list[tuple[Cursor, str, Text, UnixTime, KeptHit]]
    """Cursor, recording, query, when it was found, and the hit."""


class SavedTopicModel(BaseModel):
    name: Name
    format: Count
    method: Method
    options: dict[str, JsonValue]
    topics: list[Text]
    languages: list[Name]
    lexicon: Count
    labels: list[tuple[str, Text]]
    """Recording and topic."""
    quotations: list[tuple[str, Count, Text]]
    """Recording, position and phonemes."""
