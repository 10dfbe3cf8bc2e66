"""Made-up recordings that are sent to a service, and the check that it has each one that it acknowledged."""

import random
from collections.abc import Iterator
from contextlib import closing
from itertools import count

import httpx
from sqlalchemy import select

from saidwhen.app.indexing.preparing import IndexOptions, prepare
from saidwhen.app.searching import Page, Searcher
from saidwhen.app.store import recordings, schema
from saidwhen.app.store.database import Database
from saidwhen.app.store.shelf import Shelf
from saidwhen.indexer.formats import native
from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from saidwhen.search.options import Ranking, SearchOptions

PHRASE = "yellow submarine"
WORDS = "harbor window garden thunder pencil market silver river coffee doctor island the of and with from"


def outputs(recording: str, words: int) -> list[Transcript]:
    """Two recognizers' outputs, the same each time. PHRASE is spoken once."""
    chance = random.Random(recording)
    heard = [*PHRASE.split(), *chance.choices(WORDS.split(), k=words)]
    misheard = [chance.choice(WORDS.split()) if position % 7 == 6 else word for position, word in enumerate(heard)]
    return [
        Transcript(tuple(Token(word, at / 2, (at + 1) / 2) for at, word in enumerate(text)), name, Kind.WORD)
        for name, text in [("a", heard), ("b", misheard)]
    ]


class Ledger:
    def __init__(self, words: int = 300) -> None:
        self.words = words
        self.acknowledged: dict[str, int] = {}
        """How many of each recording's outputs."""
        self._numbers = count()

    def send(self, client: httpx.Client) -> Iterator[httpx.Response]:
        """A new recording's first output, and then its second."""
        recording = f"call{next(self._numbers)}"
        for position, output in enumerate(outputs(recording, self.words), 1):
            reply = client.post("/index", params={"recording": recording}, json=native.to_json([output]))
            if reply.is_success:
                self.acknowledged[recording] = position
            yield reply
            if not reply.is_success:
                return

    def check(self, db: str) -> int:
        """Whatever is stored is whole and is found, and all that was acknowledged is stored. Gives their number."""
        with closing(Database(db)) as database, database.read() as connection:
            keys = dict(connection.execute(select(schema.recordings.c.id, schema.recordings.c.key)).all())
            assert keys.keys() >= self.acknowledged.keys(), "an acknowledged recording is lost"
            for recording, key in keys.items():
                stored = recordings.read_transcripts(connection, key)
                sent = outputs(recording, self.words)[: max(len(stored), self.acknowledged.get(recording, 1))]
                assert stored == sent, f"{recording} has partial transcripts"
                rows = prepare(recording, sent, None, IndexOptions()).rows
                arcs = connection.scalars(select(schema.networks.c.arcs).where(schema.networks.c.recording == key))
                assert rows and list(arcs) == [it["arcs"] for it in rows.networks], f"{recording} has a stale network"
            if database.file:
                assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            searcher = Searcher.open(database, Shelf(database))
            hits = searcher.search(searcher.pronounce(PHRASE), SearchOptions(Ranking.DISTANCE), Page()).hits
            assert sorted(hit.recording for hit in hits) == sorted(keys), "the hits are not those of the recordings"
        return len(keys)
