"""Fitting the default ranking to recognizers' outputs and their references."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Example
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.query import Query
from saidwhen.search.ranking import Ranker
from saidwhen.search.ranking.costs import Confusions
from saidwhen.search.training.conditions import Condition, index_condition, plan_conditions
from saidwhen.search.training.confusions import fit_confusions
from saidwhen.search.training.fitting import fit_first, fit_second
from saidwhen.search.training.labelling import LabelledCandidates, Term, label_candidates
from saidwhen.search.training.references import Reference
from saidwhen.search.training.terms import draw_terms

DRAWN_TERMS = 12_000
DRAWN_IN_A_CONDITION = 1900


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
    """All the examples are in one language."""
    chance, language = random.Random(0), get_language(corpora[0].examples[0].language)
    steps = sum(len(corpus.conditions) for corpus in corpora) + 3
    on_progress(0, steps)
    references = [[Reference.from_example(example) for example in corpus.examples] for corpus in corpora]
    confusions = fit_confusions(list(chain(*references)), language)
    labelled = chain.from_iterable(_label(*pair, confusions, chance) for pair in zip(corpora, references, strict=True))
    searches: list[LabelledCandidates] = []
    for done, own in enumerate(labelled, 1):
        searches += own
        on_progress(done, steps)
    first = fit_first(searches)
    on_progress(steps - 1, steps)
    return Ranker(confusions, first, fit_second(searches, first))


def _label(
    corpus: Corpus, references: Sequence[Reference], confusions: Confusions, chance: random.Random
) -> Iterator[Iterable[LabelledCandidates]]:
    """Each condition's searches."""
    language = get_language(confusions.language)
    timed = [
        replace(it, outputs=tuple(map(reference.with_times, it.outputs)))
        for it, reference in zip(corpus.examples, references, strict=True)
    ]

    def to_term(query: Query, is_listed: bool) -> Term:
        found = {number: it.occurrences(query.readings[language.code]) for number, it in enumerate(references)}
        return Term(query, {number: spans for number, spans in found.items() if spans}, is_listed)

    own = [to_term(query, True) for query in corpus.listed]
    texts = draw_terms(references, language, DRAWN_TERMS, chance)
    drawn = [to_term(Query.from_text(text, [language.code]), False) for text in texts]
    for condition in corpus.conditions:
        indexed = index_condition(condition, timed)
        terms = [*own, *chance.sample(drawn, min(len(drawn), DRAWN_IN_A_CONDITION))]
        costs = confusions if condition.knows_phonemes else replace(confusions, language="")
        yield label_candidates(*indexed, terms, costs, chance) if indexed else ()
