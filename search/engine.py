"""A search from start to end: retrieve candidates, score them, decide which are hits, combine, order and page."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import ceil
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.parallel import Map
from saidwhen.search.blocks import BlockSet, Scope
from saidwhen.search.combining import Combination, Listing
from saidwhen.search.marks import NO_MARKS, Marks, term_key
from saidwhen.search.marks.teaching import Teacher
from saidwhen.search.metadata import Catalog
from saidwhen.search.metadata.catalog import Shown
from saidwhen.search.options import NO_FILTER, SCORE, TIME, Filter, Ranking, SearchOptions
from saidwhen.search.query import Expression, Query
from saidwhen.search.query.syntax import Operation, PlainTerm, Prefix, to_text
from saidwhen.search.ranking import Ranker, load_ranker
from saidwhen.search.ranking.acceptance import is_listed, is_near_miss
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.distance import rank_by_distance
from saidwhen.search.ranking.places import NOWHERE, Places
from saidwhen.search.ranking.prefixes import find_prefix
from saidwhen.search.ranking.unranked import CHEAP_ENDS, expected_unranked, find_unranked
from saidwhen.search.ranking.waves import is_sure, plan_waves
from saidwhen.search.ranking.wordings import Scorer, best_of_wordings, plan_wordings
from saidwhen.search.results import Explanation, Hit, Result
from saidwhen.search.results.explanation import explain
from saidwhen.search.results.hits import HitMaker


class Outcome(NamedTuple):
    places: Places
    """Those that are listed."""
    near_misses: Places = NOWHERE
    unseen: int = 0
    """About how many more lie past where the search stopped."""
    corrected: str | None = None
    tiers: Sequence[Ints] = ()
    """What comes before the score in the order of pages."""
    ranked: Sequence[Places] = ()
    """All the candidates, wave by wave."""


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

    @cached_property
    def blocks(self) -> BlockSet:
        return BlockSet(self.scopes)

    def search(
        self,
        query: Query | Expression,
        options: SearchOptions,
        filter: Filter = NO_FILTER,
        map_blocks: Map = map,
        catalog: Catalog | None = None,
        marks: Marks = NO_MARKS,
    ) -> Result:
        """`map_blocks` is given scopes, and a function that can be pickled and holds no block."""
        expression = Expression.from_query(query) if isinstance(query, Query) else query
        catalog, teacher = catalog or Catalog(self.blocks), Teacher(self.blocks, marks)
        if isinstance(expression.clause, PlainTerm):
            found = self._find(expression, expression.clause, options, catalog.shown(filter), teacher, map_blocks)
            listing = Listing.from_places(found.places)
        else:
            listing, found = self._combine(expression, options, catalog.shown(filter), teacher, map_blocks)
        order = self._order(listing.places, options.sort, catalog, found.tiers)
        listing, page = listing.take(order), listing.take(order[options.page])
        explain_hit = partial(self._explain_hit, expression) if options.explain else None
        captions = catalog.captions(page.places.firsts)
        return Result(
            expression,
            corrected=found.corrected,
            total=len(order) + found.unseen,
            total_exact=not found.unseen,
            _options=options,
            _blocks=self.blocks,
            _catalog=catalog,
            _listed=listing.places,
            _missed=found.near_misses,
            _ranked=found.ranked,
            _marks=() if isinstance(term := expression.clause, Operation) else marks.get(term_key(term.text), ()),
            _page=HitMaker(self.blocks, expression, page, captions, options.page_url, teacher.bound),
            _explain=explain_hit,
        )

    def explain(self, query: Query, recording: str, channel: str, start: Seconds, end: Seconds) -> Explanation:
        block, network = self.blocks.locate(recording, channel, start)
        confusions, _ = (self.ranker or load_ranker()).costs.of(block.language)
        return explain(block, network, query, start, end, confusions)

    def _find(
        self,
        expression: Expression,
        term: PlainTerm,
        options: SearchOptions,
        shown: Shown,
        teacher: Teacher,
        map_blocks: Map,
    ) -> Outcome:
        query, options = expression.queries[term.text], replace(options, forms=False) if term.is_quoted else options
        shown = shown._replace(networks=shown.networks & self.blocks.select(query.readings))
        if not shown.networks.any():
            return Outcome(NOWHERE)
        if options.ranking == Ranking.MODEL:
            return self._rank_by_model(query, options, shown, partial(teacher.teach, term.text), map_blocks)
        places = self.blocks.gather(partial(rank_by_distance, query, options.lists_weaker), shown.networks, map_blocks)
        places = teacher.teach(term.text, places, shown.networks)
        return Outcome(self._spoken(places.take(is_listed(places, options)), shown))

    def _rank_by_model(
        self,
        query: Query,
        options: SearchOptions,
        shown: Shown,
        teach: Callable[[Places, Bools], Places],
        map_blocks: Map,
    ) -> Outcome:
        blocks, ranker, searched = self.blocks, self.ranker or load_ranker(), self.blocks.select(query.readings)
        wordings = plan_wordings(query, options.forms, self._budgets, ranker)
        sample, waves = plan_waves(blocks, self._budgets, searched, shown.networks, wordings, bool(options.limit))
        scorers = [Scorer(it, blocks, sample, ranker, map_blocks) for it in wordings]
        needed = options.page.stop if waves.can_stop and not options.needs_all else None
        seen, parts, misses, sure, done, corrected = [], [], [], 0, 0, None
        while done < len(waves) and (needed is None or sure < needed):
            start, done = done, waves.next_stop(done, sure, needed)
            networks = waves.between(start, done)
            ranked = [scorer.rank(networks) for scorer in scorers]
            if wordings[-1].is_correction and ranked[-1].accepted.any():
                corrected = wordings[-1].query.text
            places = self._spoken(teach(best_of_wordings(ranked), networks), shown)
            listed = is_listed(places, options)
            seen.append(places)
            parts.append(places.take(listed))
            misses.append(places.take(is_near_miss(places) & (options.all | ~listed)))
            sure += int(is_sure(parts[-1]).sum())
        places = Places.joined(parts)
        unseen = waves.unseen(done, len(places.firsts))

        if options.all and options.min_score is None:
            is_page_full = (
                not options.needs_all and options.limit is not None and len(places.firsts) >= options.page.stop
            )
            ends = expected_unranked(query, self._budgets, blocks.bins_in(shown.networks)) if is_page_full else 0
            if done < len(waves) or ends > CHEAP_ENDS:
                unseen = max(unseen, ends / 2, 1)
            else:
                unranked = self._spoken(blocks.gather(partial(find_unranked, query), shown.networks, map_blocks), shown)
                places = Places.joined([places, unranked])
                places = places.apart(-places.scores)
        tiers = waves.tiers(places, blocks.networks_of(places.firsts))
        return Outcome(places, Places.joined(misses), ceil(unseen), corrected, tiers, seen)

    def _combine(
        self, expression: Expression, options: SearchOptions, shown: Shown, teacher: Teacher, map_blocks: Map
    ) -> tuple[Listing, Outcome]:
        """Each term's hits are found in full. The speakers are those of the hits that are left."""
        whole, corrections = replace(options, offset=0, limit=None), dict[str, str]()

        def find(term: PlainTerm | Prefix, within: Bools) -> Places:
            if isinstance(term, Prefix):
                places = self.blocks.gather(partial(find_prefix, term.text), within, map_blocks)
                return places.take(is_listed(places, options))
            found = self._find(expression, term, whole, Shown(within, None), teacher, map_blocks)
            corrections.update({term.text: found.corrected} if found.corrected else {})
            return found.places

        def teach(text: str, places: Places, within: Bools) -> Places:
            taught = teacher.teach(text, places, within)
            return places if taught is places else taught.take(is_listed(taught, options))

        needs_acceptance = options.all and options.min_score is None
        listing = Combination(expression, self.blocks, find, teach, needs_acceptance).hits(
            expression.clause, shown.networks
        )
        listing = listing.take(self._is_spoken(listing.places, shown))
        corrected = to_text(expression.clause, lambda it: corrections.get(it.text, it.text)) if corrections else None
        return listing, Outcome(listing.places, corrected=corrected)

    def _spoken(self, places: Places, shown: Shown) -> Places:
        return places if shown.speakers is None else places.take(self._is_spoken(places, shown))

    def _is_spoken(self, places: Places, shown: Shown) -> Bools:
        """By one of the speakers that are shown."""
        if shown.speakers is None:
            return np.ones(len(places.firsts), np.bool_)
        return shown.speakers[self.blocks.speakers_at(places.firsts, places.lasts)]

    def _order(self, places: Places, sort: str, catalog: Catalog, tiers: Sequence[Ints]) -> Ints:
        """Equal hits go by recording, channel and time, whichever blocks the recordings fell into."""
        blocks, networks = self.blocks, self.blocks.networks_of(places.firsts)
        if sort == SCORE:
            ranks = blocks.ranks[networks] if len(networks) > 1 else networks
            return np.lexsort([places.lasts, places.firsts, ranks, -places.scores, *tiers])
        (starts, ends), recordings = blocks.ticks(places.firsts, places.lasts), blocks.recordings[networks]
        by_field = [] if sort == TIME else [catalog.fields.ranks(sort)[recordings]]
        return np.lexsort([ends, blocks.ranks[networks], starts, recordings, *by_field])

    def _explain_hit(self, expression: Expression, hit: Hit) -> Explanation:
        """A prefix has no pronunciation, so the word that it found stands for it."""
        query = expression.queries.get(hit.matched) or Query.from_text(hit.heard, self.languages)
        return self.explain(query, hit.recording, hit.channel, hit.start, hit.end)

    @cached_property
    def _budgets(self) -> dict[str, Budget]:
        return {code: Budget([it for it in self.scopes if it.block.language == code]) for code in self.languages}
