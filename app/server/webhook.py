"""Posting watchlists' hits to the operator's URL, signed as the Standard Webhooks specification has it."""

import hmac
import logging
import time
from base64 import b64encode
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

import orjson

from saidwhen.app.archive.watchlists.outbox import Delivery, Outbox

log = logging.getLogger(__name__)

EVENT = "watchlist.hits"
TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Webhook:
    url: str = field(repr=False)
    key: bytes = field(repr=False)

    def send_next(self, outbox: Outbox) -> bool:
        """Whether a message was accepted, so that the next may follow at once."""
        if (delivery := outbox.take()) is None:
            return False
        if cause := self._post(delivery):
            log.warning("The webhook failed (%s), and is tried again in %g s.", cause, outbox.failed(delivery))
        else:
            outbox.accepted(delivery)
        return not cause

    def _post(self, delivery: Delivery) -> str | None:
        """Why it failed, in words that hold nothing of the URL. http.client follows no redirect, and uses no proxy."""
        event = {"type": EVENT, "timestamp": delivery.hits[-1].found, "data": {"hits": delivery.hits}}
        body, now, url = orjson.dumps(event, option=orjson.OPT_UTC_Z), int(time.time()), urlsplit(self.url)
        headers = {
            "Content-Type": "application/json",
            "User-Agent": "saidwhen",
            "webhook-id": delivery.id,
            "webhook-timestamp": str(now),
            "webhook-signature": signature(self.key, delivery.id, now, body),
        }
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        try:
            with closing(connect(url.netloc, timeout=TIMEOUT_SECONDS)) as connection:
                connection.request("POST", (url.path or "/") + f"?{url.query}" * bool(url.query), body, headers)
                with connection.getresponse() as reply:
                    return None if 200 <= reply.status < 300 else f"status {reply.status}"
        except (OSError, HTTPException, UnicodeError) as error:
            return type(error).__name__


def signature(key: bytes, id: str, timestamp: int, body: bytes) -> str:
    return "v1," + b64encode(hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")).decode()
