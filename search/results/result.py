"""A page of a query's hits, best first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import starmap
from typing import Any

import orjson

from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.indexer.model.recipe import UNITS, Unit
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.parallel import batched
from saidwhen.search.blocks import Block, BlockSet
from saidwhen.search.blocks.block import UNIT_SHIFT
from saidwhen.search.blocks.context import contexts
from saidwhen.search.query import Query
from saidwhen.search.ranking.places import KINDS, HitKind, Places
from saidwhen.search.results.explanation import Explanation
from saidwhen.search.results.spellings import MOST_NEAR_MISSES, MOST_SPELLINGS, Spelling, bare, commonest_spellings
from saidwhen.search.results.timeline import Timeline

HITS_AT_ONCE = 1000


@dataclass(slots=True)  # a frozen one takes twice as long to make
class Hit:
    recording: str
    start: Seconds
    """From the start of the recording."""
    end: Seconds
    score: float
    """The probability that it was spoken here, or 1 - distance."""
    accepted: bool
    distance: float
    """Edits to the nearest path, divided by the query's length."""
    unit: Unit
    channel: str
    timed: bool
    """False where no recognizer gave times, so that they are estimated."""
    context: str
    match: tuple[int, int]
    """The code points of the context that matched."""
    kind: HitKind
    """Whether `heard` is the term, a form of it, or something that sounds like it."""
    heard: str
    """The words that matched, as they are written."""
    explanation: Explanation | None = None


HIT_FIELDS = [it.name for it in fields(Hit)]


@dataclass(frozen=True, eq=False)
class Result:
    query: Query
    corrected: str | None
    """What was searched for too, since the query seems mistyped."""
    total: int
    """The hits on all pages."""
    total_exact: bool
    """False where the search stopped early, so that `total` is an estimate."""
    timeline: list[Timeline] | None
    _blocks: BlockSet = field(repr=False)
    _page: Places = field(repr=False)
    _spelled: Places = field(repr=False)
    _missed: Places = field(repr=False)
    _explain: Callable[[str, str, Seconds, Seconds], Explanation] | None = field(repr=False)

    @cached_property
    def hits(self) -> list[Hit]:
        return list(self.iter_hits())

    @cached_property
    def spellings(self) -> list[Spelling]:
        """How the hits are most often written. Where `total` is an estimate, it counts only those that were ranked."""
        return commonest_spellings(self._blocks, self._spelled, MOST_SPELLINGS)

    @cached_property
    def near_misses(self) -> list[Spelling]:
        """The same for the places that came close."""
        return commonest_spellings(self._blocks, self._missed, MOST_NEAR_MISSES)

    def iter_hits(self) -> Iterator[Hit]:
        """Made as they are read, so that any number of them take little memory."""
        return starmap(Hit, self._rows())

    def iter_json(self) -> Iterator[bytes]:
        """One JSON object, in parts that are each quick to make."""
        readings = [
            {"language": code, "phonemes": " ".join(phonemes)} for code, phonemes in self.query.pronunciations()
        ]
        head = {
            "query": self.query.text,
            "corrected": self.corrected,
            "pronunciations": readings,
            "total": self.total,
            "total_exact": self.total_exact,
            "spellings": self.spellings,
            "near_misses": self.near_misses,
        }
        yield orjson.dumps(head | ({} if self.timeline is None else {"timeline": self.timeline}))[:-1] + b',"hits":['
        for position, rows in enumerate(batched(self._rows(), HITS_AT_ONCE)):
            yield b"," * bool(position) + orjson.dumps([dict(zip(HIT_FIELDS, row, strict=False)) for row in rows])[1:-1]
        yield b"]}"

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        """Each hit's fields, ending before the explanation unless that was asked for."""
        for offset in range(0, len(self._page.firsts), HITS_AT_ONCE):
            places = self._page.take(slice(offset, offset + HITS_AT_ONCE))
            rows: dict[int, tuple[Any, ...]] = {}
            for block, origin, here in self._blocks.by_block(places.firsts):
                rows.update(zip(here.tolist(), _rows_in(block, origin, places.take(here)), strict=True))
            for position in range(len(rows)):
                row = rows[position]
                if self._explain:
                    hit = Hit(*row)
                    row += (self._explain(hit.recording, hit.channel, hit.start, hit.end),)
                yield row


def _rows_in(block: Block, origin: int, places: Places) -> Iterator[tuple[Any, ...]]:
    firsts, lasts = places.firsts - origin, places.lasts - origin
    members = [block.members[network] for network in block.networks_of(firsts).tolist()]
    (starts, ends), texts = block.ticks(firsts, lasts), contexts(block, firsts, lasts)
    return zip(
        [member.recording for member in members],
        (starts / TICKS_PER_SECOND).tolist(),
        (ends / TICKS_PER_SECOND).tolist(),
        places.scores.round(6).tolist(),
        places.accepted.tolist(),
        places.distances.round(4).tolist(),
        [UNITS[unit] for unit in (block.track.flags[firsts] >> UNIT_SHIFT).tolist()],
        [member.channel for member in members],
        [member.timed for member in members],
        *zip(*texts, strict=True),
        [KINDS[kind] for kind in places.kinds.tolist()],
        [bare(text[start:end]) for text, (start, end) in texts],
        strict=True,
    )
