"""Settings, from `SAIDWHEN_*` environment variables. docs/settings.md describes each."""

from pathlib import Path

from pydantic import PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from indexer.errors import InputError

PREFIX = "SAIDWHEN_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    db: str = "saidwhen.db"
    model: Path | None = None
    max_body_bytes: PositiveInt = 256 * 1024 * 1024
    max_batch_terms: PositiveInt = 10_000


def load_settings(**options: object) -> Settings:
    """The environment's settings, overridden by those command-line options that were given."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{PREFIX}{str(first['loc'][0]).upper()}: {first['msg']}") from error
