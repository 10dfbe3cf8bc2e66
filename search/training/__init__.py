"""Fitting the default ranking to recognizers' outputs and their references."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Example
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.query import Query
from saidwhen.search.ranking import Ranker
from saidwhen.search.ranking.costs import CostModel
from saidwhen.search.ranking.encoded_query import Slot
from saidwhen.search.ranking.planning import slots_of
from saidwhen.search.training.conditions import Condition, index_condition, plan_conditions
from saidwhen.search.training.confusions import fit_costs
from saidwhen.search.training.fitting import fit_first, fit_second, fit_third
from saidwhen.search.training.labelling import LabelledCandidates, Term, label_candidates
from saidwhen.search.training.references import Reference
from saidwhen.search.training.terms import draw_quotations, draw_terms

DRAWN_TERMS = 12_000
DRAWN_IN_A_CONDITION = 1900
QUOTATION_SHARE = 0.08
FORMS_SHARE = 0.4


class Corpus(NamedTuple):
    """Speech of one sort, and the ways in which it is indexed and searched."""

    examples: Sequence[Example]
    listed: Sequence[Query]
    """Real queries, spoken or not. There may be none."""
    conditions: Sequence[Condition]

    @classmethod
    def from_examples(cls, examples: Sequence[Example], listed: Sequence[Query]) -> "Corpus":
        return cls(examples, listed, list(plan_conditions(examples, random.Random(0))))


def fit_ranker(corpora: Sequence[Corpus], on_progress: Progress = no_progress) -> Ranker:
    """Each corpus is in one language."""
    chance, steps = random.Random(0), sum(len(corpus.conditions) for corpus in corpora) + 3
    on_progress(0, steps)
    references = [[Reference.from_example(example) for example in corpus.examples] for corpus in corpora]
    costs = fit_costs(list(chain(*references)))
    labelled = chain.from_iterable(_label(*pair, costs, chance) for pair in zip(corpora, references, strict=True))
    searches: list[LabelledCandidates] = []
    for done, own in enumerate(labelled, 1):
        searches += own
        on_progress(done, steps)
    first = fit_first(searches)
    on_progress(steps - 1, steps)
    ranker = Ranker(costs, first, fit_second(searches, first))
    return replace(ranker, third=fit_third(searches, ranker))


def _label(
    corpus: Corpus, references: Sequence[Reference], costs: CostModel, chance: random.Random
) -> Iterator[Iterable[LabelledCandidates]]:
    """Each condition's searches."""
    language = references[0].language
    timed = [
        replace(it, outputs=tuple(map(reference.with_times, it.outputs)))
        for it, reference in zip(corpus.examples, references, strict=True)
    ]

    def to_term(query: Query, is_listed: bool) -> Term:
        forms = chance.random() < FORMS_SHARE
        readings = [slots_of(query.text, reading, language) for reading in query.readings[language.code]]
        readings = readings if forms else [[Slot(slot.spelling, "") for slot in slots] for slots in readings]
        found = {number: it.occurrences(readings) for number, it in enumerate(references)}
        return Term(query, forms, {number: spans for number, spans in found.items() if spans}, is_listed)

    own, drawn = [to_term(query, True) for query in corpus.listed], []
    count = min(DRAWN_TERMS, DRAWN_IN_A_CONDITION * len(corpus.conditions))
    for text in draw_terms(references, language, count, chance):
        with suppress(InputError):
            drawn.append(to_term(Query.from_text(text, [language.code]), False))
    for text, number, words in draw_quotations(references, language, round(QUOTATION_SHARE * count), chance):
        with suppress(InputError):
            query, spoken = Query.from_text(text, [language.code]), {number: [references[number].times_of(words)]}
            drawn.append(Term(query, chance.random() < FORMS_SHARE, spoken, False))
    for condition in corpus.conditions:
        indexed = index_condition(condition, timed)
        terms = [*own, *chance.sample(drawn, min(len(drawn), DRAWN_IN_A_CONDITION))]
        known = costs if condition.knows_phonemes else _without(language.code, costs)
        yield label_candidates(*indexed, terms, known, chance) if indexed else ()


def _without(code: str, costs: CostModel) -> CostModel:
    """As for a language that has no tables of its own."""
    phonemes, letters = (
        [replace(it, language="") if it.language == code else it for it in tables]
        for tables in (costs.phonemes, costs.letters)
    )
    return CostModel(phonemes, letters)
