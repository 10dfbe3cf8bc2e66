"""Hits, made from places as they are read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from saidwhen.indexer.model.network import TICKS_PER_SECOND, TIMINGS, Timing
from saidwhen.indexer.model.recipe import UNITS, Unit
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.blocks import Block, BlockSet
from saidwhen.search.blocks.block import NOBODY
from saidwhen.search.blocks.context import CONTEXT_BINS, contexts
from saidwhen.search.blocks.tables import UNIT_SHIFT
from saidwhen.search.combining import NO_TERM, Listing
from saidwhen.search.marks import Mark, Verdict, to_id
from saidwhen.search.metadata.catalog import NO_CAPTION, Caption
from saidwhen.search.query import Expression
from saidwhen.search.query.syntax import operands
from saidwhen.search.ranking.heard import bare
from saidwhen.search.ranking.places import KINDS, HitKind
from saidwhen.search.results.explanation import Explanation
from saidwhen.search.results.links import linker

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
    speaker: str | None
    """The name that was given, or else the recognizer's label."""
    title: str | None
    date: str | None
    link: str
    """It opens this moment."""
    id: str
    """It finds this hit again, whatever is rebuilt or added meanwhile."""
    timing: Timing
    """Whether its words have times of their own, are spread inside a cue, or have no times at all."""
    mark: Verdict | None
    matched: str
    """The term of the query that this is a hit of."""
    near: "Hit | None" = None
    """With NEAR, the nearest hit of its other side."""
    explanation: Explanation | None = None


HIT_FIELDS = [it.name for it in fields(Hit)]
Row = tuple[Any, ...]
"""A hit's fields, up to `near`."""


@dataclass(frozen=True)
class HitMaker:
    blocks: BlockSet
    expression: Expression
    listing: Listing
    captions: Mapping[str, Caption]
    page_url: str
    marks: Mapping[tuple[str, int], Mark]
    """By term and first bin."""

    def rows(self) -> Iterator[Row]:
        for offset in range(0, len(self.listing.terms), HITS_AT_ONCE):
            own = self.listing.take(slice(offset, offset + HITS_AT_ONCE))
            nears: list[Hit | None] = [None] * len(own.terms)
            if own.neighbours:
                theirs = zip(self._rows(Listing(own.neighbours, own.neighbour_terms)), own.neighbour_terms, strict=True)
                nears = [None if term == NO_TERM else Hit(*row) for row, term in theirs]
            yield from ((*row, near) for row, near in zip(self._rows(own), nears, strict=True))

    @cached_property
    def _terms(self) -> list[str]:
        return [it.text for it in operands(self.expression.clause)]

    def _rows(self, listing: Listing) -> list[Row]:
        rows: dict[int, Row] = {}
        for block, origin, here in self.blocks.by_block(listing.places.firsts):
            rows.update(zip(here.tolist(), self._rows_in(block, origin, listing.take(here)), strict=True))
        return [rows[position] for position in range(len(rows))]

    def _rows_in(self, block: Block, origin: int, listing: Listing) -> Iterator[Row]:
        places = listing.places
        firsts, lasts = places.firsts - origin, places.lasts - origin
        members = [block.members[network] for network in block.networks_of(firsts).tolist()]
        captions = [self.captions.get(member.recording, NO_CAPTION) for member in members]
        unpacked = block.around(firsts, lasts, CONTEXT_BINS)
        starts, ends = (np.divide(it, TICKS_PER_SECOND).tolist() for it in unpacked.ticks())
        texts, speakers = contexts(unpacked), block.speakers_at(firsts, lasts).tolist()
        labels = [None if it == NOBODY else member.speakers[it] for member, it in zip(members, speakers, strict=True)]
        terms = [self._terms[term] for term in listing.terms.tolist()]
        timings = [TIMINGS[it] for it in block.timings_at(firsts, lasts).tolist()]
        marks = list(map(self.marks.get, zip(terms, places.firsts.tolist(), strict=True)))
        return zip(
            [member.recording for member in members],
            starts,
            ends,
            places.scores.round(6).tolist(),
            places.accepted.tolist(),
            places.distances.round(4).tolist(),
            [UNITS[unit] for unit in (unpacked.track.flags[unpacked.spans[0]] >> UNIT_SHIFT).tolist()],
            [member.channel for member in members],
            [member.timed for member in members],
            *zip(*texts, strict=True),
            [KINDS[kind] for kind in places.kinds.tolist()],
            [bare(text[start:end]) for text, (start, end) in texts],
            [label and caption.speakers.get(label, label) for label, caption in zip(labels, captions, strict=True)],
            [caption.title for caption in captions],
            [caption.date for caption in captions],
            [
                linker(member.recording, member.channel, caption.url, self.page_url)(start, end)
                for member, caption, start, end in zip(members, captions, starts, ends, strict=True)
            ],
            [
                mark.id if mark else to_id(term, member.recording, member.channel, *when)
                for mark, term, member, *when in zip(marks, terms, members, starts, ends, timings, strict=True)
            ],
            timings,
            [mark and mark.verdict for mark in marks],
            terms,
            strict=True,
        )
