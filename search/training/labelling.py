"""Searching a condition's index for the training terms, and marking each candidate right or wrong."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools
from saidwhen.indexer.languages import Word
from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.search.blocks import Block, Scope
from saidwhen.search.query import Query
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.contradictions import contradicted
from saidwhen.search.ranking.costs import CostModel
from saidwhen.search.ranking.features.evidence import Whereabouts
from saidwhen.search.ranking.places import Candidates
from saidwhen.search.ranking.planning import make_plans
from saidwhen.search.ranking.retrieval import find_candidates
from saidwhen.search.training.references import judge

SMALL_ARCHIVE_SHARE = 0.35
PRONUNCIATION_SHARE = 0.1


@dataclass(frozen=True)
class Term:
    query: Query
    forms: bool
    occurrences: Mapping[int, Sequence[tuple[float, float]]]
    """By example."""
    is_listed: bool
    """Whether the user gave it, as a sample of what will be searched for."""


class LabelledCandidates(NamedTuple):
    """One term's candidates in one archive."""

    found: Candidates
    where: Whereabouts
    right: Bools
    is_listed: bool


def label_candidates(
    block: Block, examples: Sequence[int], terms: Sequence[Term], costs: CostModel, chance: random.Random
) -> Iterator[LabelledCandidates]:
    whole = Budget([Scope.whole(block)])
    budget_of = cache(lambda chosen: Budget([Scope(block, np.isin(examples, chosen))]))
    for term in terms:
        query, budget = term.query, whole
        if chance.random() < PRONUNCIATION_SHARE and not term.forms:
            phonemes = query.pronunciations()[0][1]
            query = replace(query, readings={block.language: [(Word("", phonemes),)]})
        if chance.random() < SMALL_ARCHIVE_SHARE:
            budget = budget_of(_a_few(examples, term, chance))
        plans, _ = make_plans(query, term.forms, {block.language: budget}, costs)
        found = find_candidates(plans, budget.scopes[0])
        # These are wrong by a rule, which the model need not learn from words that are spelled right.
        spelled = np.flatnonzero((found.text_matches > 0) | (found.distances == 0))
        found = found.take(
            np.delete(np.arange(len(found.firsts)), spelled[contradicted(query, block, found.take(spelled))])
        )
        if len(found.firsts):
            networks, right = block.networks_of(found.firsts), _marks(block, examples, term, found)
            yield LabelledCandidates(found, Whereabouts.all_sampled(networks, budget.bins), right, term.is_listed)


def _a_few(examples: Sequence[int], term: Term, chance: random.Random) -> tuple[int, ...]:
    """People search a small archive as hopefully as a large one, so a term that is spoken at all is spoken in it."""
    first = chance.choice(
        [it for it, example in enumerate(examples) if example in term.occurrences] or range(len(examples))
    )
    return tuple(examples[(first + step) % len(examples)] for step in range(chance.choice([1, 1, 2, 4])))


def _marks(block: Block, examples: Sequence[int], term: Term, found: Candidates) -> Bools:
    middles = np.mean(block.ticks(found.firsts, found.lasts), axis=0) / TICKS_PER_SECOND
    costs = found.feature("cost") - 1000 * found.text_matches
    networks = block.networks_of(found.firsts)
    right = np.zeros(len(middles), np.bool_)
    for network, example in enumerate(examples):
        if example in term.occurrences:
            here = networks == network
            right[here] = judge(term.occurrences[example], middles[here], costs[here])
    return right
