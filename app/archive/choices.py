"""The choices in indexing. They have the same names on the command line, over HTTP and in Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, Field, InstanceOf, ValidationError

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.text import check_encoding
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.metadata import to_metadata
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.oov import Classifier
from saidwhen.indexer.recognizers.registry import RecognizerChoices


class IndexChoices(BaseModel, extra="forbid"):
    """Where nothing is chosen, the recording keeps what it has."""

    recording: str | None = Field(default=None, description="The recording's id. Needed unless the files name it.")
    language: str | None = Field(default=None, description="By default the recording's, the file's or `en`.")
    encoding: str | None = Field(default=None, description="Of the files, where it is not detected right.")
    selection: Selection | None = Field(default=None, description="By default the recording's or `auto`.")
    unit: Unit | None = Field(default=None, description="Force one unit throughout.")
    kind: list[str] = Field(default=[], description="`NAME=KIND`, for a recognizer that does not write words.")
    replace: bool = Field(default=False, description="Let other speech replace a stored recording.")
    metadata: dict[str, str] = Field(default={}, description="Fields to set, such as `title`, `date` and `url`.")

    @classmethod
    def checked(cls, /, **choices: Any) -> Self:
        if "metadata" in choices:
            choices["metadata"] = {} if choices["metadata"] is None else to_metadata(choices["metadata"])
        try:
            chosen = cls(**choices)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{first['loc'][0]}: {first['msg']}") from error
        if chosen.language:
            chosen.language = get_language(chosen.language).code
        chosen.kinds()
        if chosen.encoding is not None:
            check_encoding(chosen.encoding)
        return chosen

    def kinds(self) -> dict[str, Kind]:
        kinds = {}
        for pair in self.kind:
            name, _, kind = pair.rpartition("=")
            if not name or kind.lower() not in list(Kind):
                raise InputError(f"A kind is given as NAME=KIND, not {quoted(pair)}. The kinds are {', '.join(Kind)}.")
            kinds[name] = Kind(kind.lower())
        return kinds


class IndexOptions(IndexChoices):
    """The user's choices, and what the archive adds to them."""

    classifier: InstanceOf[Classifier] | None = None
    thresholds: Mapping[str, float] = {}
    reset: bool = False
    """Start from the shipped classifier and thresholds, and not from the recording's."""
    without: str | None = None
    """A recognizer whose outputs are to go."""
    is_same_run: bool = False
    """The recording was stored a moment ago, so what is sent counts as sent together with what it holds."""
    is_one_audio: bool = False
    """What is sent was all heard in one file, so it is the same speech however it differs."""
    is_addition: bool = False
    """What is sent was heard for a stored recording's sake, and never makes or replaces one."""


@dataclass(frozen=True)
class AudioChoices(RecognizerChoices):
    """Apart from the rest, since a request over HTTP may make only some of them."""

    track: int | None = None
    link_media: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.track is not None and self.track < 1:
            raise InputError("Audio tracks are counted from 1.")
