"""Made-up recordings that are sent to a service, and the check that it holds just what it acknowledged."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator
from hashlib import sha256
from itertools import count
from typing import Any

import httpx

PHRASE = "yellow submarine"
# Only the second recognizer hears it, so a network or block that is out of date lacks it.
LATER_PHRASE = "purple elephant"
WORDS = "harbor window garden thunder pencil market silver river coffee doctor island the of and with from"
MEDIA = b"RIFF\0\0\0\0WAVE" + bytes(2_000_000)
VARIANTS = 6

Request = tuple[str, str, dict[str, Any]]
"""The method, the path and httpx's arguments."""


def _outputs(variant: int, words: int) -> list[dict[str, Any]]:
    """Two recognizers' outputs, the same each time. PHRASE is spoken once."""
    chance = random.Random(variant)
    first = [*PHRASE.split(), *chance.choices(WORDS.split(), k=words)]
    second = [chance.choice(WORDS.split()) if position % 7 == 6 else word for position, word in enumerate(first)]
    second[20:22] = LATER_PHRASE.split()
    return [
        {
            "recognizer": name,
            "tokens": [{"text": it, "start": at / 2, "end": at / 2 + 0.5} for at, it in enumerate(text)],
        }
        for name, text in [("a", first), ("b", second)]
    ]


def _states(client: httpx.Client, recordings: Collection[str]) -> dict[str, Any]:
    """All that a client can learn of each recording but its id, and None for one of which there is no trace."""
    hits = defaultdict(list)
    for phrase in (PHRASE, LATER_PHRASE):
        asked = {"q": phrase, "ranking": "distance", "limit": 100_000}
        for hit in client.get("/search", params=asked).raise_for_status().json()["hits"]:
            hits[hit.pop("recording")].append({key: hit[key] for key in ("start", "end", "distance", "context")})
    states: dict[str, Any] = {}
    for recording in recordings:
        replies = [client.get(f"/{route}/{recording}") for route in ("recordings", "transcripts", "media")]
        assert {reply.status_code for reply in replies} <= {200, 404}, f"{recording} can't be read"
        described, transcripts, media = (reply if reply.is_success else None for reply in replies)
        parts = {
            "network": described and {key: described.json()[key] for key in ("seconds", "words", "arcs", "outputs")},
            "transcripts": transcripts and transcripts.json()["outputs"],
            "media": media and sha256(media.content).hexdigest(),
            "hits": hits[recording],
        }
        states[recording] = parts if any(parts.values()) else None
    return states


class Ledger:
    """Each recording gets one output and then another. With `every_write`, it then gets media, and some are deleted."""

    def __init__(self, words: int = 300, every_write: bool = False) -> None:
        self.words, self.every_write = words, every_write
        self.acknowledged: dict[str, int] = {}
        """How many of each recording's requests."""
        self._variants: dict[str, int] = {}
        self._numbers = count()

    def send(self, client: httpx.Client) -> Iterator[httpx.Response]:
        """A new recording's requests, until one fails."""
        number = next(self._numbers)
        self._variants[recording := f"call{number}"] = number % VARIANTS
        for position, (method, path, arguments) in enumerate(self._requests(recording, number % VARIANTS), 1):
            reply = client.request(method, path, **arguments)
            if reply.is_success:
                self.acknowledged[recording] = position
            yield reply
            if not reply.is_success:
                return

    def check(self, client: httpx.Client) -> int:
        """Each recording is as its last acknowledged request left it, or as the next would. Gives their number."""
        found = _states(client, self._variants)
        total = client.get("/recordings").json()["total"]
        assert total == sum(map(bool, found.values())), "the recordings that are listed are not those that can be read"
        histories = {variant: self._history(client, variant) for variant in set(self._variants.values())}
        for recording, variant in self._variants.items():
            done = self.acknowledged.get(recording, 0)
            assert found[recording] in histories[variant][done : done + 2], f"{recording} is lost or partial"
        return total

    def _requests(self, recording: str, variant: int) -> list[Request]:
        requests: list[Request] = [
            ("POST", "/index", {"json": {"recording": recording, "outputs": [output]}})
            for output in _outputs(variant, self.words)
        ]
        if self.every_write:
            requests.append(("PUT", f"/media/{recording}", {"content": MEDIA[: 200_000 + variant]}))
            requests += [("DELETE", f"/recordings/{recording}", {})] * (variant % 3 == 2)
        return requests

    def _history(self, client: httpx.Client, variant: int) -> list[Any]:
        """The states that a recording goes through when nothing disturbs it."""
        states = [None]
        for method, path, arguments in self._requests("twin", variant):
            client.request(method, path, **arguments).raise_for_status()
            states.append(_states(client, ["twin"])["twin"])
        client.delete("/recordings/twin")
        assert states[1]["hits"] and states[1]["hits"] != states[2]["hits"], "a search does not show each write"
        return states
