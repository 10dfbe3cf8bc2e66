"""The settings of index selection, from `SAIDWHEN_*` environment variables. docs/selection.md describes each."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from saidwhen.app.settings import PREFIX, load_settings
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.oov import Classifier

Share = Annotated[float | None, Field(ge=0, le=1)]


class SelectionSettings(BaseSettings):
    """Where one is not set, a recording keeps the value that it was built with."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    arc_share: Share = None
    unit_threshold: Share = None
    auto_unit_threshold: Share = None
    auto_arc_threshold: Share = None


def chosen_thresholds() -> dict[str, float]:
    try:
        return SelectionSettings().model_dump(exclude_none=True)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0]).upper()
        raise InputError(f"{PREFIX}{name}: it must be a number from 0 to 1, such as 0.05.") from error


def chosen_classifier(model: Path | None = None) -> Classifier | None:
    """The classifier in a file from `saidwhen train`, or else in SAIDWHEN_MODEL."""
    path = model or load_settings().model
    return _read(path, path.stat().st_mtime_ns if path.is_file() else 0) if path else None


@lru_cache(4)
def _read(path: Path, modified: int) -> Classifier:
    return Classifier.from_file(path)
