"""A page of a query's hits, and what is known of all of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap
from typing import Any

import orjson

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.parallel import batched
from saidwhen.search.blocks import BlockSet
from saidwhen.search.combining import Listing
from saidwhen.search.marks import Mark, SpellingId, to_id
from saidwhen.search.metadata import Catalog
from saidwhen.search.options import SearchOptions
from saidwhen.search.query import Expression
from saidwhen.search.query.syntax import Operation, to_text
from saidwhen.search.ranking.heard import heard_key
from saidwhen.search.ranking.places import NOWHERE, Places
from saidwhen.search.results.counts import Count, count
from saidwhen.search.results.doubts import doubts
from saidwhen.search.results.explanation import Explanation
from saidwhen.search.results.hits import HIT_FIELDS, HITS_AT_ONCE, Hit, HitMaker, Row
from saidwhen.search.results.spellings import MOST_NEAR_MISSES, MOST_SPELLINGS, Spelling, commonest_spellings
from saidwhen.search.results.timeline import Timeline, timelines


@dataclass(frozen=True, eq=False)
class Result:
    query: Expression
    corrected: str | None
    """What was searched for too, since the query seems mistyped."""
    total: int
    """The hits on all pages."""
    total_exact: bool
    """False where the search stopped early, so that `total` is an estimate."""
    _options: SearchOptions = field(repr=False)
    _blocks: BlockSet = field(repr=False)
    _catalog: Catalog = field(repr=False)
    _listed: Places = field(repr=False)
    _missed: Places = field(repr=False)
    _ranked: Sequence[Places] = field(repr=False)
    _marks: Sequence[Mark] = field(repr=False)
    """Those of a query that is one term."""
    _page: HitMaker = field(repr=False)
    _explain: Callable[[Hit], Explanation] | None = field(repr=False)

    @property
    def understood(self) -> str:
        """The query, with the order of its operators made plain."""
        return to_text(self.query.clause)

    @cached_property
    def hits(self) -> list[Hit]:
        return list(self.iter_hits())

    @cached_property
    def spellings(self) -> list[Spelling]:
        """How the hits are most often written. Where `total` is an estimate, it counts only those that were ranked."""
        places = self._listed.take(self._listed.accepted) if self._options.all else self._listed
        return self._markable(commonest_spellings(self._blocks, places, MOST_SPELLINGS))

    @cached_property
    def near_misses(self) -> list[Spelling]:
        """The same for the places that came close."""
        return self._markable(commonest_spellings(self._blocks, self._missed, MOST_NEAR_MISSES))

    @cached_property
    def doubts(self) -> list[Hit]:
        """The candidates whose marks would teach most. Only one term that the model ranks has any."""
        places = Places.joined([NOWHERE, *self._ranked])
        chosen = places.take(doubts(self._blocks, places, {heard_key(it.heard) for it in self._marks}))
        captions = self._catalog.captions(chosen.firsts)
        return list(starmap(Hit, replace(self._page, listing=Listing.from_places(chosen), captions=captions).rows()))

    @cached_property
    def counts(self) -> list[Count] | None:
        """With `count_by`."""
        return None if self._options.count_by is None else self.count_by(self._options.count_by)

    @cached_property
    def timeline(self) -> list[Timeline] | None:
        return timelines(self._blocks, self._listed) if self._options.timeline else None

    def count_by(self, field: str) -> list[Count]:
        """The hits of all pages, by `speaker` or a field."""
        if not self.total_exact:
            raise InputError("The search stopped at its page, so it can't be counted. Search with `count_by`.")
        return count(self._blocks, self._catalog, self._listed, field)

    def iter_hits(self) -> Iterator[Hit]:
        """Made as they are read, so that any number of them take little memory."""
        return starmap(Hit, self._rows())

    def iter_json(self) -> Iterator[bytes]:
        """One JSON object, in parts that are each quick to make."""
        readings = [
            {"language": code, "phonemes": " ".join(phonemes), "term": term}
            for term, query in self.query.queries.items()
            for code, phonemes in query.pronunciations()
        ]
        head: dict[str, Any] = {
            "query": self.query.text,
            "understood": self.understood,
            "corrected": self.corrected,
            "pronunciations": readings,
            "total": self.total,
            "total_exact": self.total_exact,
            "spellings": self.spellings,
            "near_misses": self.near_misses,
        }
        head |= {name: it for name, it in (("timeline", self.timeline), ("counts", self.counts)) if it is not None}
        head |= {"doubts": self.doubts} if self._options.doubts else {}
        yield orjson.dumps(head)[:-1] + b',"hits":['
        for position, rows in enumerate(batched(self._rows(), HITS_AT_ONCE)):
            yield b"," * bool(position) + orjson.dumps([dict(zip(HIT_FIELDS, row, strict=False)) for row in rows])[1:-1]
        yield b"]}"

    def _markable(self, spellings: list[Spelling]) -> list[Spelling]:
        if not isinstance(term := self.query.clause, Operation):
            verdicts = {heard_key(it.heard): it.verdict for it in self._marks if isinstance(it.subject, SpellingId)}
            for it in spellings:
                it.id, it.mark = to_id(term.text, it.heard), verdicts.get(heard_key(it.heard))
        return spellings

    def _rows(self) -> Iterator[Row]:
        """They end before the explanation unless that was asked for."""
        rows, explain = self._page.rows(), self._explain
        return ((*row, explain(Hit(*row))) for row in rows) if explain else rows
