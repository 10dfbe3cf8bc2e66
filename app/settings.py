"""Settings, from `SAIDWHEN_*` environment variables. docs/settings.md describes each."""

import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, PositiveInt, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.recipe import Thresholds
from saidwhen.indexer.recognizers import DEFAULT_CTC_MODEL, DEFAULT_DEVICE, DEFAULT_WHISPER_MODEL
from saidwhen.indexer.recognizers.registry import RecognizerChoices

PREFIX = "SAIDWHEN_"
MIB = 1024 * 1024
LEAST_KEY_CHARACTERS = 16
MAKING_A_KEY = "Make one with: python3 -c 'import secrets; print(secrets.token_hex(24))'"
# As the Standard Webhooks specification has them.
SECRET_PREFIX, SECRET_BYTES = "whsec_", range(24, 65)
MAKING_A_SECRET = "Make one with: echo whsec_$(openssl rand -base64 32)"

Share = Annotated[float | None, Field(ge=0, le=1)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True)

    db: str = Field("saidwhen.db", repr=False)
    data: Path | None = None
    model: Path | None = None
    ray: str | None = None
    page_url: Annotated[str, Field(pattern=r"^https?://[^\s?#]+$")] | None = None
    api_key: SecretStr | None = None
    read_key: SecretStr | None = None
    webhook_url: SecretStr | None = None
    webhook_secret: SecretStr | None = None
    max_body_bytes: PositiveInt = 256 * MIB
    max_json_bytes: PositiveInt = 8 * MIB
    max_media_bytes: PositiveInt = 8 * 1024 * MIB
    max_batch_terms: PositiveInt = 10_000
    max_reads: PositiveInt = 64
    max_writes: PositiveInt = 32
    index_workers: int = Field(2, ge=0)
    recognizers: str | None = None
    whisper_models: str = DEFAULT_WHISPER_MODEL
    ctc_models: str = DEFAULT_CTC_MODEL
    device: str = DEFAULT_DEVICE
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    # Where one of these is not set, a recording keeps the value that it was built with.
    arc_share: Share = None
    unit_threshold: Share = None
    auto_unit_threshold: Share = None
    auto_arc_threshold: Share = None

    @property
    def for_archive(self) -> dict[str, Any]:
        """The arguments of an Archive."""
        thresholds = self.model_dump(include={it.name for it in fields(Thresholds)}, exclude_none=True)
        return {
            "db": self.db,
            "data": self.data,
            "model": self.model,
            "thresholds": thresholds,
            "page_url": self.page_url,
        }

    @property
    def listeners(self) -> dict[str, list[str]]:
        """What a request may choose for audio. The first model of each kind is the default."""
        models = {"whisper_model": self.whisper_models, "ctc_model": self.ctc_models}
        named = {choice: [it.strip() for it in names.split(",")] for choice, names in models.items()}
        return {"recognizers": RecognizerChoices(self.recognizers).names} | named

    @property
    def keys(self) -> list[str]:
        return [key.get_secret_value() for key in (self.api_key, self.read_key) if key]

    @property
    def webhook(self) -> tuple[str, bytes] | None:
        """Its URL, and the key that signs."""
        url, secret = self.webhook_url, self.webhook_secret
        return (url.get_secret_value(), _signing_key(secret)) if url and secret else None

    @field_validator("webhook_url")
    @classmethod
    def _check_webhook_url(cls, url: SecretStr | None) -> SecretStr | None:
        if url is None:
            return None
        with suppress(ValueError):  # its message would quote the URL
            parts = urlsplit(text := url.get_secret_value())
            if re.fullmatch("https?://[!-~]+", text) and parts.hostname and parts.port != 0 and "@" not in parts.netloc:
                return url
        raise ValueError("it is an http:// or https:// URL in ASCII, with no user name or password.")

    @field_validator("webhook_secret")
    @classmethod
    def _check_webhook_secret(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if secret is None and info.data.get("webhook_url"):
            raise ValueError(f"a webhook needs it, to sign what is sent. {MAKING_A_SECRET}")
        if secret and len(_signing_key(secret)) not in SECRET_BYTES:
            raise ValueError(f"it is {SECRET_PREFIX} and then 24 to 64 bytes in base64. {MAKING_A_SECRET}")
        return secret

    @field_validator("recognizers", "device")
    @classmethod
    def _check_choice(cls, value: Any, info: ValidationInfo) -> Any:
        try:
            RecognizerChoices(**{str(info.field_name): value})
        except InputError as error:
            raise ValueError(error) from None
        return value

    @field_validator("api_key", "read_key")
    @classmethod
    def _check_key(cls, key: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if key is None:
            return None
        if not re.fullmatch(f"[!-~]{{{LEAST_KEY_CHARACTERS},}}", key.get_secret_value()):
            raise ValueError(f"a key is {LEAST_KEY_CHARACTERS} or more ASCII characters, with no space. {MAKING_A_KEY}")
        if key == info.data.get("api_key"):
            raise ValueError(f"it must differ from {PREFIX}API_KEY, or it could write too.")
        return key


def _signing_key(secret: SecretStr) -> bytes:
    """Empty if it is not base64."""
    with suppress(ValueError):
        return b64decode(secret.get_secret_value().removeprefix(SECRET_PREFIX), validate=True)
    return b""


def load_settings(**options: object) -> Settings:
    """The environment's settings, overridden by those command-line options that were given."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{PREFIX}{str(first['loc'][0]).upper()}: {cause}") from error
