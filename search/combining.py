"""The operators. Each works on all the hits of its two sides, recording by recording."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.search.blocks import BlockSet
from saidwhen.search.query import Expression
from saidwhen.search.query.syntax import Clause, Operand, Operation, Operator, PlainTerm, Prefix, operands, parts_of
from saidwhen.search.ranking.places import NOWHERE, Places
from saidwhen.search.ranking.text_matches import LONGEST_PAUSE_TICKS

NO_TERM = -1
# One clock for all recordings, on which each has a stretch that no NEAR reaches across.
RECORDING_TICKS = 1 << 40


class Listing(NamedTuple):
    """Hits, each with the term that it is of, and the hit that it lies near."""

    places: Places
    terms: Ints
    """Positions among the query's operands."""
    neighbours: Places | None = None
    neighbour_terms: Ints = np.empty(0, np.int64)
    """NO_TERM for a hit that needed no neighbour."""

    @classmethod
    def from_places(cls, places: Places, term: int = 0) -> "Listing":
        return cls(places, np.full(len(places.firsts), term))

    @classmethod
    def joined(cls, parts: Sequence["Listing"]) -> "Listing":
        whole = cls(Places.joined([it.places for it in parts]), np.concatenate([it.terms for it in parts]))
        if not any(it.neighbours for it in parts):
            return whole
        terms = [it.neighbour_terms if it.neighbours else np.full_like(it.terms, NO_TERM) for it in parts]
        return cls(*whole[:2], Places.joined([it.neighbours or it.places for it in parts]), np.concatenate(terms))

    def take(self, chosen: Ints | Bools | slice) -> "Listing":
        own = self.places.take(chosen), self.terms[chosen]
        return (
            Listing(*own, self.neighbours.take(chosen), self.neighbour_terms[chosen])
            if self.neighbours
            else Listing(*own)
        )


@dataclass(frozen=True)
class Combination:
    """The side of an operator that is searched second is searched only where the first has hits."""

    expression: Expression
    blocks: BlockSet
    find: Callable[[PlainTerm | Prefix, Bools], Places]
    """All that is listed in these networks."""
    teach: Callable[[str, Places, Bools], Places]
    """The same under the marks of an operand that is more than one plain term."""
    needs_acceptance: bool
    """Whether only accepted hits meet a condition, though weaker ones are listed."""

    def hits(self, clause: Clause, within: Bools) -> Listing:
        if not isinstance(clause, Operation):
            term = list(operands(self.expression.clause)).index(clause)
            places = self._phrase(clause, within)
            is_taught = isinstance(clause, PlainTerm) or not within.any()
            return Listing.from_places(places if is_taught else self.teach(clause.text, places, within), term)
        if clause.operator is Operator.OR:
            return self._united(self.hits(clause.left, within), self.hits(clause.right, within))
        if clause.operator is not Operator.NOT and self._commonness(clause.right) < self._commonness(clause.left):
            right = self.hits(clause.right, within)
            left = self.hits(clause.left, within & self._where(self._sure(right).places))
        else:
            left = self.hits(clause.left, within)
            right = self.hits(clause.right, within & self._where(left.places))
        if clause.operator is Operator.NEAR:
            return self._near(left, self._sure(right), round(clause.seconds * TICKS_PER_SECOND))
        has_right = self._where(self._sure(right).places)
        if clause.operator is Operator.NOT:
            return self._inside(left, ~has_right)
        return self._inside(self._united(left, right), has_right & self._where(self._sure(left).places))

    def _phrase(self, operand: Operand, within: Bools) -> Places:
        found: dict[PlainTerm | Prefix, Places] = {}
        for part in sorted(dict.fromkeys(parts_of(operand)), key=self._commonness):
            within = within & self._where(*found.values()) if found else within
            found[part] = self.find(part, within) if within.any() else NOWHERE
        return reduce(self._followed, map(found.__getitem__, parts_of(operand)))

    def _followed(self, first: Places, second: Places) -> Places:
        """Where the second begins with the word after the first."""
        if not (len(first.firsts) and len(second.firsts)):
            return NOWHERE
        second = second.take(second.firsts.argsort())
        second = second.take(second.firsts.searchsorted(first.lasts, "right").clip(max=len(second.firsts) - 1))
        blocks, (_, ends), (starts, _) = self.blocks, *(self.blocks.ticks(*it[:2]) for it in (first, second))
        is_next = (second.firsts > first.lasts) & (second.firsts <= blocks.next_words(first.lasts))
        is_next &= blocks.networks_of(first.firsts) == blocks.networks_of(second.firsts)
        scores, accepted = np.minimum(first.scores, second.scores), first.accepted & second.accepted
        distances, kinds = np.maximum(first.distances, second.distances), np.maximum(first.kinds, second.kinds)
        both = Places(first.firsts, second.lasts, scores, accepted, distances, kinds)
        return both.take(is_next & (starts - ends <= LONGEST_PAUSE_TICKS))

    def _united(self, left: Listing, right: Listing) -> Listing:
        """A place that both have is listed once, with its better score."""
        both = Listing.joined([left, right])
        places = both.places
        keys = np.vstack([self.blocks.ticks(places.firsts, places.lasts), self.blocks.networks_of(places.firsts)])
        is_alone = [both.neighbour_terms == NO_TERM] if both.neighbours else []
        order = np.lexsort([*is_alone, places.kinds, -places.scores, ~places.accepted, *keys])
        return both.take(order[np.diff(keys[:, order], prepend=-1).any(axis=0)])

    def _near(self, left: Listing, right: Listing, ticks: int) -> Listing:
        """Each with the nearest, from the end of one to the start of the other."""
        if not len(right.terms):
            return right
        (starts, ends), (their_starts, their_ends) = self._times(left.places), self._times(right.places)
        order = np.lexsort([their_ends, their_starts])
        their_starts, their_ends = their_starts[order], their_ends[order]
        last_to_end = np.maximum.accumulate(np.arange(len(order)) * (their_ends == np.maximum.accumulate(their_ends)))
        begun = their_starts.searchsorted(ends, "right")
        sides = np.stack([last_to_end[np.maximum(begun - 1, 0)], np.minimum(begun, len(order) - 1)])
        gaps = np.maximum(their_starts[sides] - ends, starts - their_ends[sides])
        nearest = right.take(order[np.where(gaps[0] <= gaps[1], *sides)])
        return Listing(left.places, left.terms, nearest.places, nearest.terms).take(gaps.min(axis=0) <= ticks)

    def _times(self, places: Places) -> Ints:
        return (
            self.blocks.ticks(places.firsts, places.lasts) + self.blocks.recordings_of(places.firsts) * RECORDING_TICKS
        )

    def _sure(self, listing: Listing) -> Listing:
        return listing.take(listing.places.accepted) if self.needs_acceptance else listing

    def _where(self, *found: Places) -> Bools:
        """The networks of the recordings that have some of each."""
        blocks = self.blocks
        return reduce(np.logical_and, (np.isin(blocks.recordings, blocks.recordings_of(it.firsts)) for it in found))

    def _inside(self, listing: Listing, networks: Bools) -> Listing:
        return listing.take(networks[self.blocks.networks_of(listing.places.firsts)])

    def _commonness(self, clause: Clause) -> float:
        """A guess in Zipf units, which settles only the order of the work."""
        if isinstance(clause, Operation):
            sides = self._commonness(clause.left), self._commonness(clause.right)
            return (
                sides[0] if clause.operator is Operator.NOT else (max if clause.operator is Operator.OR else min)(sides)
            )
        if isinstance(clause, PlainTerm):
            query = self.expression.queries[clause.text]
            code = min(query.readings)
            return min(map(get_language(code).commonness, query.spoken_words(code)[0]))
        return 9 - len(clause.text) if isinstance(clause, Prefix) else min(map(self._commonness, clause.parts))
