"""The log, on standard error: one line for each record, and no secret in any."""

import logging
import re
from collections.abc import Iterable
from urllib.parse import quote

from saidwhen.app.settings import Settings
from saidwhen.app.store.engines import to_url

# Whatever would end a line, steer a terminal or turn the text's direction.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Hiding a shorter one would blot out ordinary words, and so give it away.
LEAST_HIDDEN_CHARACTERS = 12


class OneLine(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")
        long = [secret for secret in secrets if len(secret) >= LEAST_HIDDEN_CHARACTERS]
        self._secrets = sorted({*long, *map(quote, long)}, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "***")
        return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], line)


def configure_logs(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine([*settings.keys, to_url(settings.db).password or ""]))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("saidwhen").handlers.clear()  # the command line's, which would hide no secret
    logging.getLogger("saidwhen").setLevel(settings.log_level.upper())
