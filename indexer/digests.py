"""Short names for contents."""

from hashlib import sha256

DIGITS = 16


def short_digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:DIGITS]
