"""What the transcripts get wrong again and again, and giving it its right spelling."""

import threading
from collections.abc import Sequence

from saidwhen.app.archive.lexicon import to_entry
from saidwhen.app.archive.searching import read_choices
from saidwhen.app.store import lexicon
from saidwhen.app.store.database import Database
from saidwhen.app.store.lexicon import LexiconEntry
from saidwhen.app.store.snapshots import Snapshots
from saidwhen.indexer.arrays import Bools
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.blocks import BlockSet
from saidwhen.search.query import MAX_READINGS
from saidwhen.search.unknown_words.finding import GroupFinder
from saidwhen.search.unknown_words.grouping import Group
from saidwhen.search.unknown_words.listing import UnknownWord, describe, main_pronunciations, read_id


class UnknownWords:
    def __init__(self, database: Database, snapshots: Snapshots, page_url: str) -> None:
        self._database, self._snapshots, self._page_url = database, snapshots, page_url
        self._finder, self._lock = GroupFinder(), threading.Lock()
        self._last: tuple[BlockSet, bytes, list[Group]] | None = None

    def find(
        self,
        *,
        where: str | Sequence[str] = (),
        recording: str | Sequence[str] | None = None,
        offset: int = 0,
        limit: int | None = 50,
        places: int | None = 5,
        page_url: str | None = None,
    ) -> list[UnknownWord]:
        """The recurring ones, from the most worth mending on, each with so many of its places. None means all."""
        if min(offset, limit or 0, places or 0) < 0:
            raise InputError("`offset`, `limit` and `places` can't be negative.")
        snapshot = self._snapshots.current()
        blocks, catalog = snapshot.engine.blocks, snapshot.catalog
        _, filter = read_choices({"where": where, "recording": recording}, catalog, lambda _: frozenset())
        groups = self._groups(blocks, catalog.shown(filter).networks)[offset:][:limit]
        with self._database.read() as connection:
            entries = lexicon.read_entries(connection)
        terms = {(entry.language, said): entry.term for entry in entries for said in entry.pronunciations}
        spelled = [terms.get((group.language, main_pronunciations(group)[0])) for group in groups]
        return [
            describe(group, blocks, catalog, term, places, page_url or self._page_url)
            for group, term in zip(groups, spelled, strict=True)
        ]

    def spell(self, id: str, spelling: str) -> LexiconEntry:
        """Add its pronunciations to those that the lexicon has for this spelling, as many as there is room for."""
        language, said = read_id(id)
        new = to_entry(spelling, said, language)
        with self._database.write() as connection:
            stored = next((it.pronunciations for it in lexicon.read_entries(connection) if it[:2] == new[:2]), [])
            entry = new._replace(pronunciations=list(dict.fromkeys(stored + new.pronunciations))[:MAX_READINGS])
            if new.pronunciations[0] not in entry.pronunciations:
                raise InputError(
                    f"The lexicon has {MAX_READINGS} pronunciations of {quoted(spelling)}. Forget one first."
                )
            lexicon.write_entries(connection, [entry])
        return entry

    def _groups(self, blocks: BlockSet, networks: Bools) -> list[Group]:
        """The last are remembered, since a page asks again after each spelling. Threads wait for one's work."""
        with self._lock:
            if not self._last or self._last[:2] != (blocks, networks.tobytes()):
                self._last = blocks, networks.tobytes(), self._finder.find(blocks, networks)
            return self._last[2]
