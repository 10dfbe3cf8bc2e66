"""A common query is ranked in waves, a part of the archive at a time, so that its first page need not wait."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints, to_offsets
from saidwhen.search.blocks import BlockSet
from saidwhen.search.blocks.postings import count_by_network
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.places import SOUND, Places
from saidwhen.search.ranking.planning import LARGE_BINS, Plan
from saidwhen.search.ranking.word_matches import find_kin
from saidwhen.search.ranking.wordings import Wording

# A wave has at most so many candidates, or LARGE_BINS. The second bounds the memory of waves that are ranked together.
WAVE_CANDIDATES, MOST_CANDIDATES = 3000, 60_000
# A query that promises fewer hits is ranked whole, so that its total is exact and its best hits come first.
LEAST_PROMISE = 100
# The hits that each candidate promises, beside those that the postings do.
CANDIDATE_PROMISE = 0.005
# A step is meant to give this many times the hits that are still needed, so that another is seldom due.
SURPLUS = 1.3
# Hits from this score up are as good as each other, and a page lists them as their waves come.
SURE = 0.9


@dataclass(frozen=True)
class Waves:
    numbers: Ints
    """Each network's wave, counted from 0, or -1."""
    promises: Floats
    """About how many hits lie before each wave, and then in all."""
    can_stop: bool
    most_at_once: int = 1

    def __len__(self) -> int:
        return len(self.promises) - 1

    def next_stop(self, done: int, sure: int, needed: int | None) -> int:
        """How far the next step goes, when so many waves have given so many sure hits."""
        rate = (sure + 1) / (self.promises[done] + 1)
        enough = np.inf if needed is None else self.promises[done] + SURPLUS * (needed - sure) / rate
        return min(max(done + 1, int(self.promises.searchsorted(enough))), done + self.most_at_once, len(self))

    def between(self, start: int, stop: int) -> Bools:
        return (self.numbers >= start) & (self.numbers < stop)

    def unseen(self, done: int, listed: int) -> float:
        """At least 1, unless all are done."""
        return max(done < len(self), float(listed * (self.promises[-1] / self.promises[done] - 1)))

    def tiers(self, places: Places, networks: Ints) -> list[Ints]:
        """An order that later waves can't disturb, so that pages neither skip nor repeat a hit."""
        return [np.where(is_sure(places), self.numbers[networks], len(self))] if self.can_stop else []


def plan_waves(
    blocks: BlockSet,
    budgets: Mapping[str, Budget],
    searched: Bools,
    shown: Bools,
    wordings: Sequence[Wording],
    is_paged: bool,
) -> tuple[Bools, Waves]:
    """The sample, beside whose candidates all others are weighed, is the first wave of all that is searched."""
    density = max(1, *(it.expected for it in wordings)) / blocks.bins_in(searched)
    size, most = min(LARGE_BINS, ceil(WAVE_CANDIDATES / density)), ceil(MOST_CANDIDATES / density)
    sample = (numbers := _split(blocks, searched, size)) == 0
    if is_paged and blocks.bins_in(shown) > size:
        promises = blocks.sizes * (density * CANDIDATE_PROMISE)
        for wording in wordings:
            for code, plan in wording.plans.items():
                promises += _promises(blocks, code, plan, budgets[code])
        if promises @ shown >= LEAST_PROMISE:
            numbers = numbers if np.array_equal(shown, searched) else _split(blocks, shown, size)
            sums = np.bincount(numbers[shown], promises[shown]).cumsum().round(6).clip(min=1e-6)
            return sample, Waves(numbers, np.append(0, sums), True, max(1, most // size))
    numbers = _split(blocks, shown, most)
    return sample, Waves(numbers, np.arange(numbers.max() + 2.0), False)


def is_sure(places: Places) -> Bools:
    """The model is never very sure of a word as short as `the`, so it is enough that the pivot spells it."""
    return (places.scores >= SURE) | (places.accepted & (places.kinds != SOUND))


def _split(blocks: BlockSet, networks: Bools, bins: int) -> Ints:
    """The waves go by recording, however the networks are stored."""
    if blocks.bins_in(networks) <= bins:
        return networks - 1
    sizes = np.empty_like(blocks.sizes)
    sizes[blocks.ranks] = blocks.sizes * networks
    waves = to_offsets(sizes)[:-1] // bins
    # A long recording may fill several.
    waves = to_offsets(waves[1:] != waves[:-1])
    return np.where(networks, waves[blocks.ranks], -1)


def _promises(blocks: BlockSet, code: str, plan: Plan, budget: Budget) -> Floats | float:
    """Each network's uses of the query's rarest word. A phrase has no more in all than the scan's sample suggests."""
    slot = plan.slots[plan.rarest]
    most = np.inf if len(plan.slots) == 1 else max(budget.expected_ends(it, 0) for it in plan.readings)
    if not most:
        return 0
    uses = [
        count_by_network(it.chunks, it.postings, it.vocabulary.spellings[find_kin(it, [slot]).of(plan.query).keys])
        if it.language == code
        else np.zeros(len(it.members))
        for it in blocks.blocks
    ]
    own = np.concatenate(uses) * blocks.wanted
    return np.asarray(own * min(1, most / max(1, own.sum())))
