"""A search from start to end: retrieve candidates, score them, decide which are hits, order them and cut a page."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import ceil
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.parallel import Map
from saidwhen.search.blocks import BlockSet, Scope
from saidwhen.search.options import NO_FILTER, Filter, Ranking, SearchOptions
from saidwhen.search.query import Query
from saidwhen.search.ranking import Ranker, load_ranker
from saidwhen.search.ranking.acceptance import is_listed, is_near_miss
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.distance import rank_by_distance
from saidwhen.search.ranking.places import NOWHERE, Places
from saidwhen.search.ranking.unranked import CHEAP_ENDS, expected_unranked, find_unranked
from saidwhen.search.ranking.waves import is_sure, page_tiers, split_into_waves
from saidwhen.search.ranking.wordings import best_of_wordings, plan_wordings, rank
from saidwhen.search.results import Explanation, Result
from saidwhen.search.results.explanation import explain
from saidwhen.search.results.timeline import timelines


class Outcome(NamedTuple):
    places: Places
    """Those that are listed, in order."""
    near_misses: Places = NOWHERE
    unseen: int = 0
    """About how many more lie past where the search stopped."""
    corrected: str | None = None


@dataclass(frozen=True, eq=False)
class Engine:
    """A fixed view of an archive. It is safe to share between threads."""

    scopes: Sequence[Scope]
    ranker: Ranker | None = None
    """By default the shipped one."""

    @cached_property
    def languages(self) -> Collection[str]:
        return sorted({scope.block.language for scope in self.scopes})

    @cached_property
    def bins(self) -> int:
        return sum(scope.block.bins for scope in self.scopes)

    def search(self, query: Query, options: SearchOptions, filter: Filter = NO_FILTER, map_blocks: Map = map) -> Result:
        """`map_blocks` is given scopes, and a function that can be pickled and holds no block."""
        shown = self._networks(tuple(query.readings), filter)
        if not shown.any():
            found = Outcome(NOWHERE)
        elif options.ranking == Ranking.MODEL:
            found = self._rank_by_model(query, options, shown, map_blocks)
        else:
            places = self._blocks.gather(partial(rank_by_distance, query, options.lists_weaker), shown, map_blocks)
            found = Outcome(self._best_first(places.take(is_listed(places, options))))
        places, misses, unseen, corrected = found
        return Result(
            query,
            corrected=corrected,
            total=len(places.firsts) + unseen,
            total_exact=not unseen,
            timeline=timelines(self._blocks, places) if options.timeline else None,
            _blocks=self._blocks,
            _page=places.take(np.arange(len(places.firsts))[options.page]),  # a copy, so that the rest is freed
            _spelled=places.take(places.accepted) if options.all else places,
            _missed=misses,
            _explain=partial(self.explain, query) if options.explain else None,
        )

    def explain(self, query: Query, recording: str, channel: str, start: Seconds, end: Seconds) -> Explanation:
        block, network = self._blocks.locate(recording, channel)
        confusions, _ = (self.ranker or load_ranker()).costs.of(block.language)
        return explain(block, network, query, start, end, confusions)

    def _rank_by_model(self, query: Query, options: SearchOptions, shown: Bools, map_blocks: Map) -> Outcome:
        blocks, ranker, needed = self._blocks, self.ranker or load_ranker(), options.page.stop
        wordings = plan_wordings(query, options.forms, self._budgets, ranker)
        # A wave is scored whole, whichever of its networks are shown, so that no filter changes a score.
        searched = self._networks(tuple(query.readings), NO_FILTER)
        waves = split_into_waves(blocks, searched, max(it.expected for it in wordings))
        parts, misses, sure, done_bins, corrected = [], [], 0, 0, None
        due = [waves == number for number in np.unique(waves[shown])]
        for wave in due:
            ranked = [rank(wording, blocks, wave, ranker, map_blocks) for wording in wordings]
            ranked = [places.take(shown[blocks.networks_of(places.firsts)]) for places in ranked]
            if wordings[-1].is_correction and ranked[-1].accepted.any():
                corrected = wordings[-1].query.text
            places = best_of_wordings(ranked)
            listed = is_listed(places, options)
            parts.append(places.take(listed))
            misses.append(places.take(is_near_miss(places) & (options.all | ~listed)))
            sure, done_bins = sure + int(is_sure(parts[-1]).sum()), done_bins + blocks.bins_in(wave)
            if needed is not None and sure >= needed:
                break
        places = Places.joined(parts)
        unseen = len(places.firsts) * sum(map(blocks.bins_in, due[len(parts) :])) / done_bins

        if options.all and options.min_score is None:
            is_page_full = needed is not None and len(places.firsts) >= needed
            ends = expected_unranked(query, self._budgets, blocks.bins_in(shown)) if is_page_full else 0
            if len(parts) < len(due) or ends > CHEAP_ENDS:
                unseen = max(unseen, ends / 2, 1)
            else:
                places = Places.joined([places, blocks.gather(partial(find_unranked, query), shown, map_blocks)])
                places = places.apart(-places.scores)
        is_paged = needed is not None and waves.max() > 0
        tiers = [page_tiers(places, waves[blocks.networks_of(places.firsts)])] if is_paged else []
        return Outcome(self._best_first(places, *tiers), Places.joined(misses), ceil(unseen), corrected)

    def _best_first(self, places: Places, *tiers: Ints) -> Places:
        """Equal hits go by recording, channel and time, whichever blocks the recordings fell into."""
        if len(places.firsts) < 2:
            return places
        ranks = self._blocks.ranks[self._blocks.networks_of(places.firsts)]
        return places.take(np.lexsort([places.firsts, ranks, -places.scores, *tiers]))

    @cached_property
    def _blocks(self) -> BlockSet:
        return BlockSet(self.scopes)

    @cached_property
    def _budgets(self) -> dict[str, Budget]:
        return {code: Budget([it for it in self.scopes if it.block.language == code]) for code in self.languages}

    @cached_property
    def _networks(self) -> Callable[[tuple[str, ...], Filter], Bools]:
        """Remembered, since all the queries of a batch have the same filter."""
        return lru_cache(maxsize=16)(self._blocks.select)
